"""Writing a table as it is produced, without harming an older file if that fails."""

import codecs
import json
import re
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass, replace
from itertools import compress, repeat
from operator import is_not, itemgetter
from pathlib import Path
from typing import Any, BinaryIO

from gainer_cli.config.user_data import TableFormat
from gainer_cli.datasets.tables.destination import destination
from gainer_cli.datasets.tables.excel_writing import excel_writer
from gainer_cli.datasets.tables.formulas import DOUBTFUL, escaped
from gainer_cli.datasets.tables.packed import PACKED
from gainer_cli.datasets.tables.parquet import python_cell
from gainer_cli.datasets.tables.reading import JSON, PARQUET
from gainer_cli.datasets.tables.stamps import Stamp
from gainer_cli.datasets.tables.table import ABSENT, Rows, values_of
from gainer_cli.errors import InputError
from gainer_cli.progress import printable
from gainer_cli.runtime.cells import as_text

Write = Callable[[Rows], None]

UNWRITABLE = (".xls", ".xlsm", ".xlsb", ".ods", ".numbers", *PACKED)
PLAIN = TableFormat()
FIRST = itemgetter(slice(1))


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
        from gainer_cli.datasets.tables.parquet_writing import parquet_writer

        return parquet_writer(stream, _distinct(columns), schema)
    if suffix == ".xlsx":
        return excel_writer(stream, columns)
    if suffix in UNWRITABLE:
        raise InputError(f"Cannot write {suffix} files. Use .csv, .tsv, .jsonl, .parquet or .xlsx.")
    separator = like.sep if len(like.sep or "") == 1 else "\t" if suffix == ".tsv" else ","
    return _delimited_writer(stream, columns, replace(like, sep=separator), output.raw_cells)


@contextmanager
def _delimited_writer(
    stream: BinaryIO, columns: list[str], layout: TableFormat, raw_cells: bool
) -> Iterator[Write]:
    shown = printable if stream.isatty() else str
    encode = codecs.getincrementalencoder(layout.encoding)().encode
    separator, quote = layout.sep or ",", layout.quote if len(layout.quote) == 1 else '"'
    special = f"{separator}{quote}\r\n"
    needs_quotes = re.compile(f"[{re.escape(special)}]").search

    def cell(value: Any) -> str:
        return as_text(value) if raw_cells else escaped(as_text(value))

    def as_written(column: Sequence[Any]) -> Sequence[str]:
        """Most columns need no change, which is found without a Python step for each cell."""
        kinds = set(map(type, column))
        if kinds <= {int, float}:
            column = list(map(str, column))
        elif kinds != {str} or not DOUBTFUL.isdisjoint(map(FIRST, column)):
            column = [cell(c) if _needs_care(c) else str(c) for c in column]
        if not any(map("".join(column).__contains__, special)):
            return column
        return [
            f"{quote}{c.replace(quote, 2 * quote)}{quote}" if needs_quotes(c) else c for c in column
        ]

    def write(rows: Rows) -> None:
        """As csv.writer would, which is several times slower. A blank line would be no row."""
        written = zip(*map(as_written, zip(*rows, strict=True)), strict=True)
        lines = [line or 2 * quote for line in map(separator.join, written)]
        stream.write(encode("\n".join([*map(shown, lines), ""])))
        stream.flush()

    write([columns] if layout.header else [])
    yield write


@contextmanager
def _json_lines_writer(stream: BinaryIO, columns: list[str]) -> Iterator[Write]:
    encode = json.JSONEncoder(ensure_ascii=False, default=_for_json).encode

    def line(row: Sequence[Any]) -> bytes:
        pairs = compress(zip(columns, row, strict=True), map(is_not, row, repeat(ABSENT)))
        # Half a surrogate pair comes out as the escape that it was read from.
        return f"{encode(dict(pairs))}\n".encode(errors="backslashreplace")

    yield lambda rows: stream.writelines(map(line, rows))


def _for_json(value: Any) -> Any:
    """JSON has no dates or bytes, so those are written as text."""
    return python_cell(value) if hasattr(value, "as_py") else as_text(value)


def _needs_care(cell: object) -> bool:
    return cell is None or type(cell) is list or (isinstance(cell, str) and cell[:1] in DOUBTFUL)


def _distinct(columns: list[str]) -> list[str]:
    """Keys must differ: a repeated name gets its column's number, as in `note_3`."""
    names: dict[str, None] = {}
    for number, name in enumerate(columns, 1):
        while name in names:
            name = f"{name}_{number}"
        names[name] = None
    return list(names)
