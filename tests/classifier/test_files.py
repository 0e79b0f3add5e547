"""Every kind of file gives the same rows, the same model and the same predictions."""

import csv
import io
import json
from pathlib import Path

import openpyxl
import pandas as pd
import pytest

ROWS = [
    ["sweet crème, with apple", "NA"],
    ['a "sweet" pear', "NA"],
    ["fast car;\nvery fast", "007"],
    ["=fast bus", "007"],
    ["loud storm", "7"],
]
TABLE = [["text", "label"], *ROWS]
COLUMNS = ["--text", "text", "--label", "label"]


def delimited(table=TABLE, before="", encoding="utf-8", **dialect):
    text = io.StringIO()
    csv.writer(text, **{"lineterminator": "\n"} | dialect).writerows(table)
    return (before + text.getvalue()).encode(encoding)


def workbook(table):
    book, content = openpyxl.Workbook(), io.BytesIO()
    for row in table:
        book.active.append(row)
        for cell in book.active[book.active.max_row]:
            cell.data_type = "s"
    book.save(content)
    return content.getvalue()


FRAME = pd.DataFrame(ROWS, columns=TABLE[0])
KINDS = {
    "plain.csv": (delimited(), ""),
    "semicolons.csv": (delimited(delimiter=";"), ""),
    "tabs.tsv": (delimited(delimiter="\t"), ""),
    "bars.txt": (delimited(delimiter="|"), "--sep |"),
    "apostrophes.csv": (delimited(quotechar="'"), "--quote '"),
    "marked.csv": (delimited(encoding="utf-8-sig"), ""),
    "crlf.csv": (delimited().replace(b"\n", b"\r\n"), ""),
    "western.csv": (delimited(encoding="cp1252"), "--encoding cp1252"),
    "wide.tsv": (delimited(encoding="utf-16", delimiter="\t"), "--encoding utf-16"),
    "gaps.csv": (delimited([*TABLE[:2], [], ["", ""], *TABLE[2:], []]), ""),
    "unnamed.csv": (delimited([["", *row, "", ""] for row in TABLE]), ""),
    "titled.csv": (delimited(before="Export of May\n\n"), ""),
    "declared.csv": (delimited(before="sep=;\n", delimiter=";"), ""),
    "CAPITALS.CSV": (delimited([["TEXT", " Label"], *ROWS]), ""),
    "lines.jsonl": (FRAME.to_json(orient="records", lines=True).encode(), ""),
    "columns.parquet": (FRAME.to_parquet(), ""),
    "sheet.xlsx": (workbook([["Export of May"], *TABLE]), ""),
    "a b, c=d (é).csv": (delimited(), ""),
}


@pytest.mark.parametrize("name", KINDS)
def test_fit_and_predict_read_each_kind_alike(command, fit, predict, name):
    content, options = KINDS[name]
    Path(name).write_bytes(content)
    folder = f"model of {name}"
    typed = [name, *COLUMNS, *options.split(), "-o", folder, "model=tfidf-svm", "--json"]
    result = json.loads(command("fit", *typed).out)
    assert (result["rows"], result["labels"]) == (5, ["007", "7", "NA"])
    fit(ROWS)
    found, expected = predict(folder, name, *options.split()), predict("model", "data.csv")
    assert found.labels == [label for _, label in ROWS]
    assert [r["confidence"] for r in found.rows] == [r["confidence"] for r in expected.rows]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", delimited(encoding="cp1252"), "--encoding"),
        ("a.csv", b"body,team\nx,y\n", "Columns found: 'body', 'team'"),
        ("a.csv", b"", "is empty"),
        ("a.csv", b"text,label\none, two,a\nthree,b\nfour,b\n", "line 2: 3 cells"),
        ("a.jsonl", b'{"text": "x", "label": "y"}\n[1]\n', "line 2"),
        ("a.parquet", b"text,label\n", "not a Parquet file"),
        ("a.xlsx", b"text,label\n", "not an xlsx workbook"),
    ],
)
def test_both_commands_name_what_is_wrong_with_a_file(command, model, name, content, message):
    Path(name).write_bytes(content)
    for typed in (["fit", name, *COLUMNS, "-o", "m", "encoder=none"], ["predict", model, name]):
        result = command(*typed)
        assert (result.status, result.out) == (2, "") and message in result.err


@pytest.mark.parametrize("suffix", ["csv", "tsv", "jsonl", "json", "parquet", "xlsx"])
def test_an_output_can_be_predicted_again(fit, predict, suffix):
    fit(ROWS)
    assert predict("model", "data.csv", "-o", f"new, é/out=1.{suffix}").out == ""
    rows = predict("model", f"new, é/out=1.{suffix}", "--raw-cells").rows
    assert [[row["text"], row["input_predicted"]] for row in rows] == ROWS
    assert all(float(row["confidence"]) == float(row["input_confidence"]) for row in rows)


def test_neither_text_nor_label_becomes_a_formula(fit, predict):
    fit([("=SUM(A1) apple", "=1+1"), ("fast car", "b")])
    predict("model", "data.csv", "-o", "out.xlsx")
    cells = openpyxl.load_workbook("out.xlsx").active[2]
    assert [cell.data_type for cell in cells] == ["s", "s", "s", "n"]
    assert cells[2].value == "=1+1"
