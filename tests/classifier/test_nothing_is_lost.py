import json
import os
import shutil
import subprocess
import sys
from datetime import UTC, date, datetime
from decimal import Decimal
from pathlib import Path

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from gainer_cli import GainerClassifier
from gainer_cli.artifacts import atomic
from gainer_cli.fitting import fit as fitting
from gainer_cli.tables import table

ROWS = [("red apple", "a"), ("green apple", "a"), ("fast car", "b"), ("slow car", "b")]
OWN = ["--text", "text", "encoder=none"]


@pytest.fixture
def writers(model, tickets, write_csv):
    write_csv("data.csv", "text,label", tickets[::3])
    return {
        "suggest": ["suggest", "data.csv", *OWN, "-n", 3, "-o"],
        "audit": ["audit", "data.csv", *OWN, "--label", "label", "model=tfidf-svm", "-n", 3, "-o"],
        "predict": ["predict", model, "data.csv", "-o"],
        "report": ["eval", "--model-dir", model, "--file", "data.csv", "--seen", "--report"],
    }


@pytest.mark.parametrize("name", ["suggest", "audit", "predict", "report"])
def test_only_an_empty_file_or_untouched_output_is_replaced(command, writers, name):
    typed, out = [*writers[name], "out.csv"], Path("out.csv")
    out.touch()
    assert [command(*typed).status for _ in range(2)] == [0, 0]
    out.write_text(edited := out.read_text().replace("e", "E", 1))
    refused = command(*typed)
    assert (refused.status, out.read_text()) == (2, edited) and "--force" in refused.err
    assert command(*typed, "--force").status == 0 and out.read_text() != edited
    other = writers["suggest" if name == "predict" else "predict"]
    assert command(*other, "out.csv").status == 2


@pytest.mark.parametrize("mounted", [False, True])
def test_a_file_that_is_added_during_a_save_stays(fit, predict, monkeypatch, mounted):
    fit(ROWS)
    flush = atomic.flush

    def add_then_flush(*paths):
        if not Path("model/mine").exists() and paths[-1].name == "new":
            Path("model/mine").mkdir()
            Path("model/mine/notes.txt").write_text("mine")
        flush(*paths)

    monkeypatch.setattr(atomic, "flush", add_then_flush)
    monkeypatch.setattr(os.path, "ismount", lambda path: mounted and Path(path).name == "model")
    fit([("red apple", "x"), ("fast car", "y")])
    assert Path("model/mine/notes.txt").read_text() == "mine"
    assert predict("model", stdin="apple").labels == ["x"]


def test_a_model_is_on_the_disk_before_it_replaces_the_old_one(model, monkeypatch):
    classifier, flushed, swap = GainerClassifier.load(model), set(), atomic.swap_folders
    classifier.save("model")

    def swap_if_flushed(scratch, target):
        assert {path.stat().st_ino for path in (scratch / "new").rglob("*")} <= flushed
        return swap(scratch, target)

    monkeypatch.setattr(os, "fsync", lambda descriptor: flushed.add(os.fstat(descriptor).st_ino))
    monkeypatch.setattr(atomic, "swap_folders", swap_if_flushed)
    classifier.save("model")
    assert Path().stat().st_ino in flushed


@pytest.mark.parametrize("damage", [lambda path: path.write_text('{"form'), Path.unlink])
def test_fit_replaces_a_model_whose_manifest_is_damaged(fit, predict, command, model, damage):
    damage(shutil.copytree(model, Path("model")) / "manifest.json")
    assert "`gainer fit` again" in predict("model", status=2).err
    Path("model/notes.json").write_text("mine")
    typed = ["fit", "data.csv", *OWN, "--label", "label", "-o", "model"]
    assert "holds notes.json" in command(*typed).err
    Path("model/notes.json").unlink()
    fit(ROWS)
    assert predict("model", stdin="apple").labels == ["a"]


def test_clean_leaves_the_inputs_of_a_running_fit(fit, command, monkeypatch):
    cleaned, save = [], fitting.packed

    def clean_then_save(*arguments):
        typed = [sys.executable, "-m", "gainer_cli", "clean", "--all"]
        cleaned.append(subprocess.run(typed, capture_output=True, text=True, check=False))
        return save(*arguments)

    monkeypatch.setattr(fitting, "packed", clean_then_save)
    fit(ROWS)
    assert cleaned[0].returncode == 1 and "nothing was removed" in cleaned[0].stderr
    assert json.loads(command("clean", "--all", "--json").out)["removed"]


@pytest.mark.parametrize("suffix", ["csv", "xlsx"])
def test_a_blank_row_of_a_single_column_keeps_its_place(model, predict, suffix):
    texts = ["my parcel is late", "", " ", "reset my password"]
    Path("new.csv").write_text("\n".join(["text", *texts, ""]))
    book = openpyxl.Workbook()
    for text in ("text", *texts):
        book.active.append([text or None])
    book.save("new.xlsx")
    assert predict(model, f"new.{suffix}").labels == ["delivery", "", "", "account"]


def without_answers(row):
    return {key: value for key, value in row.items() if key not in ("predicted", "confidence")}


OBJECTS = [
    {"text": "late parcel", "n": 1, "x": None, "mixed": 1, "more": {"a": [1]}},
    {"text": "", "n": 2**60, "x": 7.0, "mixed": "one", "ok": True, "more": {"a": []}},
]


def test_json_values_come_back_unchanged(model, predict):
    Path("new.jsonl").write_text("\n".join(map(json.dumps, OBJECTS)))
    predict(model, "new.jsonl", "-o", "out.jsonl")
    rows = list(map(json.loads, Path("out.jsonl").read_text().splitlines()))
    exact = [json.dumps(row, sort_keys=True) for row in map(without_answers, rows)]
    assert exact == [json.dumps(row, sort_keys=True) for row in OBJECTS]
    assert (rows[1]["predicted"], rows[1]["confidence"]) == ("", None)


def test_json_gets_parquet_types_that_hold_all_its_rows(model, predict, monkeypatch):
    monkeypatch.setattr(table, "CELLS_AT_ONCE", 1)
    Path("new.jsonl").write_text("\n".join(map(json.dumps, OBJECTS[::-1])))
    predict(model, "new.jsonl", "-o", "out.parquet")
    last, first = map(without_answers, pq.read_table("out.parquet").to_pylist())
    assert (first, last) == (OBJECTS[0] | {"mixed": "1", "ok": None}, OBJECTS[1])
    assert pq.read_schema("out.parquet").field("confidence").type == "double"


def test_parquet_columns_keep_their_types(model, predict):
    columns = {
        "text": pa.array(["late parcel", None]),
        "small": pa.array([1, None], pa.int8()),
        "single": pa.array([0.1, None], pa.float32()),
        "money": pa.array([Decimal("1.50"), None]),
        "day": pa.array([date(2024, 1, 2), None]),
        "far": pa.array([2**60, None], pa.timestamp("ms")),
        "moment": pa.array([1_700_000_000_123_456_789, None], pa.timestamp("ns", "Europe/Paris")),
        "kind": pa.DictionaryArray.from_arrays([1, None], ["low", "high"], ordered=True),
        "id": pa.array([b"0" * 16, None], pa.uuid()),
        "tags": pa.array([["a"], []]),
        "nested": pa.array([{"a": [datetime(2024, 1, 2, tzinfo=UTC)]}, None]),
        "pairs": pa.array([[("k", 1)], None], pa.map_(pa.string(), pa.int32())),
        "bytes": pa.array([b"\xff", None]),
    }
    pq.write_table(pa.table(columns), "new.parquet")
    for suffix in ("parquet", "jsonl", "xlsx"):
        predict(model, "new.parquet", "-o", f"out.{suffix}")
    assert pq.read_table("out.parquet", columns=list(columns)).equals(pq.read_table("new.parquet"))
    row = json.loads(Path("out.jsonl").read_text().splitlines()[0])
    assert [row[key] for key in ("small", "single", "day", "tags")] == [1, 0.1, "2024-01-02", ["a"]]


def test_a_workbooks_numbers_and_dates_stay_numbers_and_dates(model, predict):
    book, row = openpyxl.Workbook(), ("late parcel", 3, 2.5, True, datetime(2024, 1, 2), None, "07")
    book.active.append(["text", *"abcdef"])
    book.active.append(row)
    book.save("new.xlsx")
    predict(model, "new.xlsx", "-o", "out.xlsx")
    assert list(openpyxl.load_workbook("out.xlsx").active.values)[1][: len(row)] == row


def test_a_table_of_many_columns_is_read_in_shorter_chunks():
    wide = table.Table("a", [""] * 10_000, ((n, []) for n in range(1000)), None)
    assert max(len(chunk.rows) for chunk in wide.chunks(8192)) * 10_000 <= table.CELLS_AT_ONCE
