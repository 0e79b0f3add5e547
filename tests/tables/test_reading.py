import io
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from gainer_cli.errors import InputError
from gainer_cli.tables.reading import open_lines, open_piped_table, open_table, read_columns
from gainer_cli.tables.specs import TableFormat
from gainer_cli.tables.table import Chunk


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
        ("a.tar.gz", b"x", "an archive. Unpack"),
        ("a.xls", b"x", "Save .* as .xlsx"),
        ("a.csv.gz", b"x", "not a .gz file"),
        ("a.xlsx", b"text,label\n", "damaged"),
        ("a.parquet", b"PAR1 cut short", "damaged"),
        ("a.jsonl", b"", "is empty"),
        ("a.jsonl", b'{"text": "a"}\n{"text": \n', "line 2: not a JSON object"),
        ("a.json", b'[{"text": "a"}, "b"]', "row 2: not a JSON object"),
        ("a.json", b'[\n{"text": "a"},\n{"text" "b"}]', "not valid JSON.*line 3"),
        ("a.json", b"[]", "is empty"),
        ("a.jsonl", b'{"text": "\xe8"}', "--encoding"),
    ],
)
def test_an_unreadable_file_gets_one_message(tmp_path, name, content, message):
    if content is not None:
        (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match=message):
        read_columns(tmp_path / name, ["text"], TableFormat())


def test_a_piped_row_is_yielded_before_the_next_is_written():
    def first_row(opened, content):
        out, into = os.pipe()
        with os.fdopen(into, "wb", buffering=0) as writer, ThreadPoolExecutor(1) as thread:
            writer.write(content)
            waiting = thread.submit(lambda: next(opened(os.fdopen(out, "rb")).records))
            try:
                return waiting.result(timeout=10)[1]
            finally:
                writer.close()

    def table(**options):
        return lambda stream: open_piped_table(stream, ["text"], TableFormat(**options))

    assert first_row(open_lines, b"a\n") == ["a"]
    assert first_row(table(), b"text\na, b\n") == ["a, b"]
    assert first_row(table(), b"Text\nid;text\n1;a\n") == ["1", "a"]
    assert first_row(table(), b"__label__x a\n") == ["a", "x"]
    assert first_row(table(sep="|", header=False), b"1|a\n") == ["1", "a"]


def test_a_csv_file_is_read_and_written_without_the_heavy_packages(tmp_path):
    script = f"""
import sys
from pathlib import Path
import gainer_cli.cli.main
from gainer_cli.tables.specs import TableFormat
from gainer_cli.tables.reading import read_columns
from gainer_cli.tables.writing import write_table
path = Path({str(tmp_path / "a.csv")!r})
with write_table(path, ["text"]) as write:
    write([["a"]])
assert read_columns(path, ["text"], TableFormat()).values == [["a"]]
heavy = {{"pandas", "sklearn", "pyarrow", "pydantic", "hydra", "torch", "openpyxl"}}
assert not heavy & set(sys.modules), heavy & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", script], check=True)


def test_parquet_columns_that_are_not_wanted_are_not_read(tmp_path):
    path = tmp_path / "a.parquet"
    nested = [{"text": "b", "wide": "x" * 1000}]
    table = pa.table({"wide": ["y" * 1000], "text": ["a"], "data": nested, "label": [1]})
    pq.write_table(table, path, compression="none", write_statistics=False)
    content = path.read_bytes()
    for letter in (b"x", b"y"):  # a length that would be an error, if it were read
        content = content.replace(b"\xe8\x03\0\0" + letter, b"\xff\xff\xff\x0f" + letter)
    path.write_bytes(content)
    wanted = ["4", "TEXT", "data.text"]
    assert read_columns(path, wanted, TableFormat()).values == [["1"], ["a"], ["b"]]
    with pytest.raises(InputError, match="damaged"):
        contents(path)


def test_a_parquet_date_beyond_python_is_passed_on_as_text(tmp_path):
    days = pa.array([0, 3_000_000, None], "date32")
    stamps = pa.array([0, 2**38, None], pa.timestamp("s"))
    table = pa.table({"day": days, "at": stamps, "in": pa.StructArray.from_arrays([days], ["d"])})
    pq.write_table(table, tmp_path / "a.parquet")
    rows = contents(tmp_path / "a.parquet")[1]
    assert rows[0] == ["1970-01-01", "1970-01-01", '{"d": "1970-01-01"}']
    assert [rows[1][0], rows[1][1][:6], rows[1][2]] == [
        "10183-09-21",
        "10680-",
        '{"d": "10183-09-21"}',
    ]
