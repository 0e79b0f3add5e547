"""A file past a limit gets the message for that limit, without the memory that it asks for."""

import gzip
import io
import json
import subprocess
import sys
import zipfile

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from gainer_cli.errors import InputError
from gainer_cli.tables import bounds
from gainer_cli.tables.reading import open_lines, read_columns
from gainer_cli.tables.specs import TableFormat

MEGABYTE = "a" * 2**20


def read(path, content):
    path.write_text(content)
    return read_columns(path, ["text"], TableFormat()).values


@pytest.mark.parametrize("name", ["a.jsonl", "a.json"])
@pytest.mark.parametrize("depth", [bounds.DEEPEST_NESTING + 1, 990, 100_000])
def test_deep_nesting(tmp_path, name, depth):
    value = "[" * depth + "]" * depth
    for content in (f'{{"text": {value}}}\n{{"text": "a"}}', f'[{{"text": {value}}}]', "[" * 1000):
        with pytest.raises(InputError, match="nested more than 100 levels"):
            read(tmp_path / name, content)


def test_nesting_within_the_limit_is_read(tmp_path):
    value = "[" * 99 + "]" * 99
    assert read(tmp_path / "a.jsonl", f'{{"text": {value}}}') == [[value]]


def test_a_key_for_every_row(tmp_path):
    lines = (json.dumps({f"text{n}": "a"}) for n in range(bounds.MOST_KEYS + 1))
    with pytest.raises(InputError, match="more than 10,000 different keys"):
        read(tmp_path / "a.jsonl", "\n".join(lines))


@pytest.mark.parametrize(
    ("layout", "line"), [("text,label\na,x\n{},y\n", 3), ('text\n"{}"\n', 2), ("{}", 1)]
)
def test_a_huge_cell_is_not_blamed_on_a_quote(tmp_path, layout, line):
    with pytest.raises(InputError, match=f"line {line}: a cell has more than 16,777,216") as error:
        read(tmp_path / "a.csv", layout.format(MEGABYTE * 17))
    assert "quote" not in str(error.value).replace(str(tmp_path), "")


def test_a_line_that_never_ends():
    class Endless(io.RawIOBase):
        def readable(self):
            return True

        def readinto(self, buffer):
            buffer[:] = b"a" * len(buffer)
            return len(buffer)

    with pytest.raises(InputError, match="line 1: the line has more than 33,554,432"):
        next(open_lines(io.BufferedReader(Endless())).records)


def repeated(count):
    return pa.DictionaryArray.from_arrays(pa.repeat(pa.scalar(0, "int32"), count), [MEGABYTE])


def test_small_files_that_expand_to_gigabytes(tmp_path):
    small = {"compression": "zstd", "store_schema": False, "write_statistics": False}
    in_one_list = pa.ListArray.from_arrays([0, 4000], repeated(4000))
    for name, column in {
        "repeated": repeated(4000),
        "listed": in_one_list,
        "rows": pa.nulls(5_000_000),
    }.items():
        pq.write_table(pa.table({"text": column}), tmp_path / f"{name}.parquet", **small)
    (tmp_path / "cell.csv.gz").write_bytes(gzip.compress(MEGABYTE.encode()) * 4000)
    (tmp_path / "rows.csv.gz").write_bytes(gzip.compress(b"text\n" * 200_000) * 100)
    (tmp_path / "rows.json.gz").write_bytes(gzip.compress(b"[" + b"{}," * 5_000_000))
    with (
        zipfile.ZipFile(tmp_path / "a.xlsx", "w", zipfile.ZIP_DEFLATED) as archive,
        archive.open("xl/sharedStrings.xml", "w") as part,
    ):
        part.writelines([MEGABYTE.encode()] * 260)
    script = f"""
from pathlib import Path
from gainer_cli.artifacts.store import peak_memory_bytes
from gainer_cli.tables.specs import TableFormat
from gainer_cli.tables.reading import read_columns
for path in Path({str(tmp_path)!r}).iterdir():
    try:
        read_columns(path, ["text"], TableFormat())
    except ValueError as error:
        print(error)
print(peak_memory_bytes())
"""
    *messages, peak = subprocess.check_output(
        [sys.executable, "-c", script], text=True
    ).splitlines()
    assert [("expands to more than 256 MB" in message) for message in messages] == [True] * 7
    assert int(peak) < 2**30
