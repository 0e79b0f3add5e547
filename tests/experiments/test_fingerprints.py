"""The ledger notices a change in behaviour, and --check notices a figure that has moved."""

import json
from dataclasses import replace

import pytest
import torch

from gainer_cli.artifacts import code
from gainer_cli.datasets.readers import example
from gainer_cli.experiments.ledger import fingerprints, probe
from gainer_cli.models.texts.tfidf_svm import TfidfSVM
from gainer_cli.reports.hardware import WITH_GPU
from gainer_cli.sparse.graph import Graph

GCN = {"name": "GCN", "overrides": ["model=gcn", "dataset=tag-example", "train.epochs=30"]}
SVM = {"name": "SVM", "overrides": ["model=tfidf-svm", "dataset=stc-example", "pieces=false"]}


@pytest.fixture
def reproduce(add, gainer_json, tmp_path):
    """Both rows have been recorded."""
    add(title="Mine", seeds=1, columns=[{"name": "Example"}], rows=[GCN, SVM])

    def reproduce(options, status=0):
        return gainer_json(f"reproduce mine {options} --ledger", tmp_path / "ledger", status=status)

    reproduce("--record")
    return reproduce


@pytest.fixture
def stale_after_an_edit(reproduce, monkeypatch):
    def stale_after_an_edit():
        monkeypatch.setattr(
            fingerprints, "code_of", lambda names: replace(code.code_of(names), digest="edited")
        )
        cells = reproduce("--recorded")["reports"][0]["cells"]
        return [cell["row"] for cell in cells if cell["remark"] == "stale"]

    return stale_after_an_edit


def test_an_edit_that_changes_no_behaviour_leaves_every_cell_current(stale_after_an_edit):
    assert stale_after_an_edit() == []


def test_a_gcn_that_no_longer_propagates_is_stale_and_fails_the_check(
    reproduce, stale_after_an_edit, monkeypatch
):
    assert [each["difference"] < 1e-4 for each in reproduce("--check")["checked"]] == [True, True]
    monkeypatch.setattr(Graph, "propagate", lambda self, x: x)
    assert stale_after_an_edit() == ["GCN"]
    checked = reproduce("--check", status=1)["checked"]
    assert [each["cell"] for each in checked if not each["agrees"]] == ["mine, GCN / Example"]


def test_a_run_from_a_gpu_is_checked_only_on_a_gpu(reproduce, tmp_path, monkeypatch):
    file = tmp_path / "ledger/mine.jsonl"
    lines = [json.loads(line) for line in file.read_text().splitlines()]
    moved = [r | {"hardware": f"Some {WITH_GPU} a CPU"} if r["row"] == "GCN" else r for r in lines]
    file.write_text("".join(json.dumps(record) + "\n" for record in moved))
    assert [each["cell"] for each in reproduce("--check")["checked"]] == ["mine, SVM / Example"]
    monkeypatch.setattr(torch.cuda, "device_count", lambda: 0)
    errors = {c["cell"]: c["error"] for c in reproduce("--check --gpu", status=1)["checked"]}
    assert "no such GPU" in errors["mine, GCN / Example"]
    assert errors["mine, SVM / Example"] == ""


def test_another_scoring_rule_is_stale(stale_after_an_edit, monkeypatch):
    monkeypatch.setattr(TfidfSVM, "is_scored_as_shipped", True)
    assert stale_after_an_edit() == ["SVM"]


def test_a_reader_that_gives_other_rows_is_stale(stale_after_an_edit, monkeypatch):
    def read_example(file, **options):
        dataset = probe.read_example(file, **options)
        return replace(dataset, texts=[*dataset.texts[:-1], "x"]) if "tickets" in file else dataset

    monkeypatch.setattr(example, "read_example", read_example)
    assert stale_after_an_edit() == ["SVM"]


def test_unchanged_code_needs_no_tiny_run(reproduce, monkeypatch):
    monkeypatch.delattr(probe, "probe_scores")
    assert [cell["remark"] for cell in reproduce("--recorded")["reports"][0]["cells"]] == ["", ""]


def test_each_record_and_the_table_name_the_engine(reproduce, tmp_path):
    lines = map(json.loads, (tmp_path / "ledger/mine.jsonl").read_text().splitlines())
    assert {line["row"]: line["engine"] for line in lines} == {"GCN": "torch", "SVM": "none"}
    assert "Sparse engine: torch (GCN)." in reproduce("--recorded")["reports"][0]["notes"]
