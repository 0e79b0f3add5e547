"""Writes CSV and TSV, with the cells that a spreadsheet would run as formulas escaped."""

import codecs
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from operator import itemgetter
from pathlib import Path
from typing import Any, BinaryIO

from gainer_cli.errors import InputError
from gainer_cli.progress import printable
from gainer_cli.runtime.rows import as_text
from gainer_cli.tables.formulas import DOUBTFUL, escaped
from gainer_cli.tables.specs import TableFormat
from gainer_cli.tables.table import Batch

FIRST = itemgetter(slice(1))


def write_csv(path: Path, columns: list[str], rows: Batch) -> None:
    """Write a whole file at once, into a folder that is not yet in its place."""
    with path.open("wb") as stream, delimited_writer(stream, columns, TableFormat()) as write:
        write(rows)


@contextmanager
def delimited_writer(
    stream: BinaryIO, columns: list[str], layout: TableFormat, raw_cells: bool = False
) -> Iterator[Callable[[Batch], None]]:
    shown = printable if stream.isatty() else str
    encode = codecs.getincrementalencoder(layout.encoding)().encode
    separator, quote = layout.sep or ",", layout.quote if len(layout.quote) == 1 else '"'
    special, escape = f"{separator}{quote}\r\n", layout.escape
    needs_quotes = re.compile(f"[{re.escape(special)}]").search

    def cell(value: Any) -> str:
        return as_text(value) if raw_cells else escaped(as_text(value))

    def as_written(column: Sequence[Any]) -> Sequence[str]:
        """Return the cells as text. Most columns need no change, which is checked in bulk."""
        kinds = set(map(type, column))
        if kinds <= {int, float}:
            column = list(map(str, column))
        elif kinds != {str} or not DOUBTFUL.isdisjoint(map(FIRST, column)):
            column = [cell(c) if _needs_care(c) else str(c) for c in column]
        column = [c.replace(escape, 2 * escape) for c in column] if escape else column
        if not any(map("".join(column).__contains__, special)):
            return column
        return [
            f"{quote}{c.replace(quote, (escape or quote) + quote)}{quote}" if needs_quotes(c) else c
            for c in column
        ]

    def write(rows: Batch) -> None:
        """Write as csv.writer does, but several times faster. An empty row is quoted."""
        written = zip(*map(as_written, zip(*rows, strict=True)), strict=True)
        lines = [line or 2 * quote for line in map(separator.join, written)]
        try:
            stream.write(encode(layout.line_end.join([*map(shown, lines), ""])))
        except UnicodeEncodeError as error:
            raise InputError(
                f"{layout.encoding}, the input's encoding, has no {error.object[error.start]!r}. "
                "Write an .xlsx file instead, or save the input as UTF-8."
            ) from None
        stream.flush()

    if layout.byte_order_mark and codecs.lookup(layout.encoding).name == "utf-8":
        stream.write(codecs.BOM_UTF8)
    write([columns] if layout.header else [])
    yield write


def _needs_care(cell: object) -> bool:
    return cell is None or type(cell) is list or (isinstance(cell, str) and cell[:1] in DOUBTFUL)
