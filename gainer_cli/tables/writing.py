"""Writing a table as it is produced, without harming an older file if that fails."""

import json
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass, replace
from itertools import compress, repeat
from operator import is_not
from pathlib import Path
from typing import Any, BinaryIO

from gainer_cli.errors import InputError
from gainer_cli.runtime.rows import as_text
from gainer_cli.tables.delimited_writing import delimited_writer
from gainer_cli.tables.destination import destination
from gainer_cli.tables.excel_writing import excel_writer
from gainer_cli.tables.packed import PACKED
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
    """

    file: Path | None = None
    raw_cells: bool = False
    stamp: Stamp | None = None

    @property
    def suffix(self) -> str:
        return self.file.suffix.lower() if self.file else ""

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

    A CSV file is laid out `like` another, for when the two will be read with the same options.
    A Parquet file takes the types of its first columns from `schema`.
    """
    output = Output(output) if isinstance(output, Path) else output
    file = destination(output.file, output.stamp) if output.file else nullcontext(sys.stdout.buffer)
    with file as stream, _writer(stream, output, columns, like, schema) as write:
        yield write


def _writer(
    stream: BinaryIO, output: Output, columns: list[str], like: TableFormat, schema: Any
) -> AbstractContextManager[Write]:
    if (suffix := output.suffix) in JSON:
        return _json_lines_writer(stream, _distinct(columns))
    if suffix in PARQUET:
        from gainer_cli.tables.parquet_writing import parquet_writer

        return parquet_writer(stream, _distinct(columns), schema)
    if suffix == ".xlsx":
        return excel_writer(stream, columns)
    if suffix in UNWRITABLE:
        raise InputError(f"Cannot write {suffix} files. Use .csv, .tsv, .jsonl, .parquet or .xlsx.")
    separator = like.sep if len(like.sep or "") == 1 else "\t" if suffix == ".tsv" else ","
    return delimited_writer(stream, columns, replace(like, sep=separator), output.raw_cells)


@contextmanager
def _json_lines_writer(stream: BinaryIO, columns: list[str]) -> Iterator[Write]:
    encode = json.JSONEncoder(ensure_ascii=False, default=_for_json).encode

    def line(row: Sequence[Any]) -> bytes:
        pairs = compress(zip(columns, row, strict=True), map(is_not, row, repeat(ABSENT)))
        # Half a surrogate pair comes out as the escape that it was read from.
        return f"{encode(dict(pairs))}\n".encode(errors="backslashreplace")

    yield lambda rows: stream.writelines(map(line, rows))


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
