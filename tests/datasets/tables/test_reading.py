import io
import sys
from datetime import datetime

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from gainer_cli.config.user_data import TableFormat
from gainer_cli.datasets.tables import Chunk, open_lines, open_table, read_columns
from gainer_cli.errors import InputError


def contents(path, wanted=(), **options):
    with open_table(path, wanted, TableFormat(**options)) as table:
        (chunk,) = table.chunks(100)
        return table.columns, chunk.rows, chunk.lines


def test_json_lines_have_a_column_for_every_key(tmp_path):
    path = tmp_path / "a.JSONL"
    path.write_bytes(
        b'\xef\xbb\xbf{"text": "007", "n": 7.0}\r\n\n{"n": true, "text": null}\n'
        b'{"text": "cut \\ud83d", "tags": ["a", 1]}'
    )
    rows = [["007", "7", ""], ["", "True", ""], ["cut ?", "", '["a", 1]']]
    assert contents(path) == (["text", "n", "tags"], rows, [1, 3, 4])


def test_parquet_values_become_their_natural_text(tmp_path):
    columns = {
        "text": pa.array(["NA", None]).dictionary_encode(),
        "id": [2**60 + 1, None],
        "label": [7.0, float("nan")],
        "share": pa.array([0.1, None], "float32"),
        "urgent": [True, None],
    }
    pq.write_table(pa.table(columns), tmp_path / "a.parquet")
    rows = [["NA", "1152921504606846977", "7", "0.1", "True"], [""] * 5]
    assert contents(tmp_path / "a.parquet") == (list(columns), rows, [1, 2])


def test_a_workbook_is_read_from_the_sheet_with_the_columns(tmp_path):
    workbook = openpyxl.Workbook()
    workbook.active.append(["Read me", "first"])
    sheet = workbook.create_sheet()
    day = datetime(2024, 5, 1)
    for row in [["Tickets"], [], ["Text", "label"], ["a", 7.0, "note"], [], [day, 7], [True]]:
        sheet.append(row)
    sheet["B6"].number_format = "000"
    workbook.save(tmp_path / "a.xlsx")
    rows = [["a", "7", "note"], ["2024-05-01", "007", ""], ["True", "", ""]]
    assert contents(tmp_path / "a.xlsx", ["text"]) == (["Text", "label", ""], rows, [4, 6, 7])
    assert contents(tmp_path / "a.xlsx", header=False) == (["1", "2"], [["Read me", "first"]], [1])


def test_lines_keep_empty_texts_and_quotes():
    with open_lines(io.BytesIO('\ufeffa, "b\r\n\nc\u2028d'.encode()), "utf-8") as table:
        assert table.columns == ["text"]
        assert list(table.chunks(2)) == [
            Chunk([['a, "b'], [""]], [1, 2]),
            Chunk([["c\u2028d"]], [3]),
        ]


def test_lines_in_another_encoding_name_the_option():
    with pytest.raises(InputError, match=r"Standard input .*--encoding"):
        list(open_lines(io.BytesIO(b"cr\xe8me\n"), "utf-8").chunks(1))


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("missing.csv", None, "No such file"),
        (".", None, "is a folder"),
        ("a.xls", b"x", "Save .* as .xlsx"),
        ("a.csv.gz", b"x", "Unpack"),
        ("a.xlsx", b"text,label\n", "damaged"),
        ("a.parquet", b"PAR1 cut short", "damaged"),
        ("a.jsonl", b"", "is empty"),
        ("a.jsonl", b'{"text": "a"}\n{"text": \n', "line 2: not a JSON object"),
        ("a.json", b'[{"text": "a"}]', "line 1: not a JSON object"),
        ("a.jsonl", b'{"text": "\xe8"}', "--encoding"),
    ],
)
def test_an_unreadable_file_gets_one_message(tmp_path, name, content, message):
    if content is not None:
        (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match=message):
        read_columns(tmp_path / name, ["text"], TableFormat())


def test_a_workbook_without_openpyxl_names_the_extra(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "openpyxl", None)
    (tmp_path / "a.xlsx").touch()
    with pytest.raises(InputError, match=r"\[excel\]"):
        contents(tmp_path / "a.xlsx")
