"""Writing a table as it is produced, without harming an older file if that fails."""

import json
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass, replace
from importlib import import_module
from itertools import chain, compress, repeat
from operator import is_not
from pathlib import Path
from typing import Any, BinaryIO

from gainer_cli.errors import InputError
from gainer_cli.runtime.rows import as_text
from gainer_cli.tables.delimited_writing import delimited_writer
from gainer_cli.tables.destination import destination
from gainer_cli.tables.excel_writing import Worksheet, excel_writer
from gainer_cli.tables.packed import CODECS, PACKED
from gainer_cli.tables.parquet import python_cell
from gainer_cli.tables.specs import JSON, PARQUET, TableFormat
from gainer_cli.tables.stamps import Stamp
from gainer_cli.tables.table import ABSENT, Batch, values_of

Write = Callable[[Batch], None]

UNWRITABLE = (".xls", ".xlsm", ".xlsb", ".ods", ".numbers", *PACKED)
PLAIN = TableFormat()


@dataclass(frozen=True)
class Output:
    """Where a table goes. The file's suffix sets the format, and no file means CSV on stdout.

    raw_cells   writes a CSV or TSV cell as it is, even if a spreadsheet would run it as a formula
    stamp       guards an existing file
    sheet       lays a workbook out for a person to fill in
    """

    file: Path | None = None
    raw_cells: bool = False
    stamp: Stamp | None = None
    sheet: Worksheet | None = None

    @property
    def suffix(self) -> str:
        """Return the suffix of the table, which may lie inside a compressed file."""
        name = Path(self.file.name.lower() if self.file else "")
        return Path(name.stem).suffix if name.suffix in CODECS else name.suffix

    @property
    def holds_lists(self) -> bool:
        return self.suffix in (*JSON, *PARQUET)

    def cells_of(self, row: list[str]) -> list[Any]:
        """Return a row that was read, with its types if this format has types."""
        return values_of(row) if self.holds_lists or self.suffix == ".xlsx" else row


@contextmanager
def write_table(
    output: Output | Path, columns: list[str], like: TableFormat = PLAIN, schema: Any = None
) -> Iterator[Write]:
    """Yield `write(rows)`.

    A CSV file is laid out `like` another, so that the same options read both.
    A Parquet file takes the types of its first columns from `schema`.
    """
    output = Output(output) if isinstance(output, Path) else output
    file = destination(output.file, output.stamp) if output.file else nullcontext(sys.stdout.buffer)
    with (
        file as raw,
        _packing(raw, output) as stream,
        _writer(stream, output, columns, like, schema) as write,
    ):
        yield write


def _packing(stream: BinaryIO, output: Output) -> AbstractContextManager[BinaryIO]:
    if not (codec := CODECS.get(output.file.suffix.lower() if output.file else "")):
        return nullcontext(stream)
    if output.suffix in (*PARQUET, ".xlsx"):
        raise InputError(f"A {output.suffix} file is compressed already. End its name there.")
    packed: BinaryIO = import_module(codec).open(stream, "wb")
    return packed


def _writer(
    stream: BinaryIO, output: Output, columns: list[str], like: TableFormat, schema: Any
) -> AbstractContextManager[Write]:
    if (suffix := output.suffix) in JSON:
        return _json_writer(stream, _distinct(columns), as_array=suffix == ".json")
    if suffix in PARQUET:
        from gainer_cli.tables.parquet_writing import parquet_writer

        return parquet_writer(stream, _distinct(columns), schema)
    if suffix == ".xlsx":
        return excel_writer(stream, columns, output.sheet)
    if suffix in UNWRITABLE:
        raise InputError(f"Cannot write {suffix} files. Use .csv, .tsv, .jsonl, .parquet or .xlsx.")
    # A tab that was only found gives way to the suffix. One that --sep named has to stay.
    separator = like.sep or ("\t" if suffix == ".tsv" else ",")
    if like.is_sep_found and (suffix == ".tsv" or (suffix, separator) == (".csv", "\t")):
        separator = "\t" if suffix == ".tsv" else ","
    return delimited_writer(stream, columns, replace(like, sep=separator), output.raw_cells)


@contextmanager
def _json_writer(stream: BinaryIO, columns: list[str], as_array: bool) -> Iterator[Write]:
    encode = json.JSONEncoder(ensure_ascii=False, default=_for_json).encode

    def line(row: Sequence[Any]) -> bytes:
        pairs = compress(zip(columns, row, strict=True), map(is_not, row, repeat(ABSENT)))
        # Half a surrogate pair comes out as the escape that it was read from.
        return f"{next(marks)}{encode(dict(pairs))}\n".encode(errors="backslashreplace")

    marks = chain([""], repeat("," if as_array else ""))
    stream.write(b"[\n" * as_array)
    yield lambda rows: stream.writelines(map(line, rows))
    stream.write(b"]\n" * as_array)


def _for_json(value: Any) -> Any:
    """Return a date or bytes as text, since JSON has neither."""
    return python_cell(value) if hasattr(value, "as_py") else as_text(value)


def _distinct(columns: list[str]) -> list[str]:
    """Make the names unique keys: a repeated name gets its column's number, as in `note_3`."""
    names: dict[str, None] = {}
    for number, name in enumerate(columns, 1):
        while name in names:
            name = f"{name}_{number}"
        names[name] = None
    return list(names)
