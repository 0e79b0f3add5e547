"""Writing a table as it is produced, without harming an older file if that fails."""

import codecs
import json
import re
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager
from dataclasses import replace
from operator import itemgetter
from pathlib import Path
from typing import Any, BinaryIO

from gainer_cli.config.user_data import TableFormat
from gainer_cli.datasets.tables.cells import as_text
from gainer_cli.datasets.tables.destination import destination
from gainer_cli.datasets.tables.excel_writing import excel_writer
from gainer_cli.datasets.tables.formulas import DOUBTFUL, escaped, looks_like_formula
from gainer_cli.datasets.tables.packed import PACKED
from gainer_cli.datasets.tables.parquet import parquet_writer
from gainer_cli.datasets.tables.table import Cell, Rows
from gainer_cli.errors import InputError
from gainer_cli.progress import printable, warn

Write = Callable[[Rows], None]

UNWRITABLE = (".xls", ".xlsm", ".xlsb", ".ods", ".numbers", *PACKED)
SHOWN_CHARACTERS = 30
PLAIN = TableFormat()
FIRST = itemgetter(slice(1))


@contextmanager
def write_table(
    path: Path | None,
    columns: list[str],
    safe_cells: bool | None = None,
    like: TableFormat = PLAIN,
) -> Iterator[Write]:
    """Yield `write(rows)`. The suffix sets the format, and no path means CSV on stdout.

    `safe_cells` says what becomes of a CSV or TSV cell that a spreadsheet would run as a formula:
    True escapes it, False warns of it, and None, for files that gainer itself reads, does neither.
    Such a file is laid out `like` another, for when the two will be read with the same options.
    """
    with ExitStack() as stack:
        stream = stack.enter_context(destination(path)) if path else sys.stdout.buffer
        suffix = path.suffix.lower() if path else ""
        yield stack.enter_context(_writer(stream, suffix, columns, safe_cells, like))


def _writer(
    stream: BinaryIO, suffix: str, columns: list[str], safe_cells: bool | None, like: TableFormat
) -> AbstractContextManager[Write]:
    match suffix:
        case ".jsonl" | ".ndjson" | ".json":
            return _json_lines_writer(stream, _distinct(columns))
        case ".parquet" | ".pq":
            return parquet_writer(stream, _distinct(columns))
        case ".xlsx":
            return excel_writer(stream, columns)
        case _ if suffix in UNWRITABLE:
            raise InputError(
                f"Cannot write {suffix} files. Use .csv, .tsv, .jsonl, .parquet or .xlsx."
            )
    separator = like.sep if len(like.sep or "") == 1 else "\t" if suffix == ".tsv" else ","
    return _delimited_writer(stream, columns, replace(like, sep=separator), safe_cells)


@contextmanager
def _delimited_writer(
    stream: BinaryIO, columns: list[str], layout: TableFormat, safe_cells: bool | None
) -> Iterator[Write]:
    shown = printable if stream.isatty() else str
    encode = codecs.getincrementalencoder(layout.encoding)().encode
    separator, quote = layout.sep or ",", layout.quote if len(layout.quote) == 1 else '"'
    special = f"{separator}{quote}\r\n"
    needs_quotes = re.compile(f"[{re.escape(special)}]").search
    watching = safe_cells is False and not stream.isatty()

    def cell(value: Cell) -> str:
        nonlocal watching
        text = as_text(value)
        if watching and looks_like_formula(text):
            watching = False
            warn(
                f"A spreadsheet would run the cell {text[:SHOWN_CHARACTERS]!r}, and any like it, "
                "as a formula. If the output is for one, add --safe-cells or write an .xlsx file."
            )
        return escaped(text) if safe_cells else text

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
    encode = json.JSONEncoder(ensure_ascii=False).encode
    yield lambda rows: stream.writelines(
        f"{encode(dict(zip(columns, row, strict=True)))}\n".encode() for row in rows
    )


def _needs_care(cell: object) -> bool:
    return cell is None or type(cell) is list or (isinstance(cell, str) and cell[:1] in DOUBTFUL)


def _distinct(columns: list[str]) -> list[str]:
    """Keys must differ: a repeated name gets its column's number, as in `note_3`."""
    names: list[str] = []
    for number, name in enumerate(columns, 1):
        while name in names:
            name = f"{name}_{number}"
        names.append(name)
    return names
