"""Opening a user's file with the reader that its suffix calls for."""

import codecs
import io
import re
from collections.abc import Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path
from typing import Any, BinaryIO, cast

from gainer_cli.errors import InputError
from gainer_cli.tables.cells import Cells
from gainer_cli.tables.class_folders import read_class_folders
from gainer_cli.tables.decoding import decoded_lines
from gainer_cli.tables.delimited import head_of, read_delimited
from gainer_cli.tables.excel import read_excel
from gainer_cli.tables.extra_headers import without_extra_headers
from gainer_cli.tables.fasttext_lines import is_fasttext, read_fasttext
from gainer_cli.tables.formulas import without_escapes
from gainer_cli.tables.json_files import read_json
from gainer_cli.tables.nested import with_nested_fields
from gainer_cli.tables.packed import Source
from gainer_cli.tables.parquet import read_parquet
from gainer_cli.tables.specs import EXCEL, JSON, PARQUET, UNREADABLE, TableFormat
from gainer_cli.tables.table import Contents, Table, folded


@dataclass(frozen=True)
class Columns:
    values: list[list[str]]  # one list for each wanted column
    lines: list[int]


def open_table(
    path: Path, wanted: Sequence[str], fmt: TableFormat, only_wanted: bool = False
) -> Table:
    """Open a table. `wanted` helps to find its header, and `Table.position` reports a missing one.

    With `only_wanted`, the cells of the other columns may be left empty.
    """
    if path.is_dir():
        return Table(str(path), *read_class_folders(path, fmt.encoding), io.BytesIO())
    source = Source.of(path).checked()
    with ExitStack() as on_failure:
        stream = on_failure.enter_context(source.open())
        has_mark = cast(io.BufferedReader, stream).peek(3).startswith(codecs.BOM_UTF8)
        contents, schema, found = _contents(stream, source, wanted, fmt, only_wanted)
        if fmt.header and source.suffix not in (*JSON, *PARQUET):
            contents = without_extra_headers(contents, str(path))
        columns, records = with_nested_fields(contents, wanted, str(path))
        if not columns:
            raise InputError(f"{path} is empty. Name a file that holds a table.")
        on_failure.pop_all()
    return Table(
        str(path), columns, records, stream, schema, replace(found, byte_order_mark=has_mark)
    )


def _contents(
    stream: BinaryIO, source: Source, wanted: Sequence[str], fmt: TableFormat, only_wanted: bool
) -> tuple[Contents, Any, TableFormat]:
    """Return the rows, their schema if the format has one, and the layout that was found."""
    name, suffix = str(source.path), source.suffix
    if suffix in JSON:
        return read_json(stream, source, wanted, fmt.encoding), None, TableFormat()
    if suffix in UNREADABLE:
        raise InputError(f"Cannot read {suffix} files. Save {name} as .xlsx or CSV.")
    if suffix not in (*PARQUET, *EXCEL):
        contents, found = _text_contents(stream, name, wanted, fmt)
        return contents, None, found
    seekable = io.BytesIO(stream.read()) if source.packed else stream
    size = source.path.stat().st_size
    if suffix in PARQUET:
        return *read_parquet(seekable, size, name, wanted if only_wanted else None), TableFormat()
    return without_escapes(read_excel(seekable, size, name, wanted, fmt)), None, TableFormat()


def _text_contents(
    stream: BinaryIO, name: str, wanted: Sequence[str], fmt: TableFormat, piped: bool = False
) -> tuple[Contents, TableFormat]:
    lines = decoded_lines(stream, fmt.encoding, name)
    head = head_of(lines, wanted, fmt) if piped else head_of(lines)
    if fmt.header and not fmt.sep and is_fasttext(head):
        return read_fasttext(chain(head, lines)), fmt
    contents, found = read_delimited(head, lines, name, wanted, fmt)
    return without_escapes(contents), found


def read_columns(path: Path, wanted: Sequence[str], fmt: TableFormat) -> Columns:
    with open_table(path, wanted, fmt, only_wanted=True) as table:
        cells = Cells.of(table, wanted)
    return Columns([cells.columns[name] for name in wanted], cells.lines)


def open_piped_table(stream: BinaryIO, wanted: Sequence[str], fmt: TableFormat) -> Table:
    """Read CSV or TSV from a pipe, each row as it arrives. The table takes over the stream."""
    name = "Standard input"
    contents = _text_contents(stream, name, wanted, fmt, piped=True)[0]
    contents = without_extra_headers(contents, name, piped=True) if fmt.header else contents
    columns, records = with_nested_fields(contents, wanted, name)
    if not columns:
        raise InputError(f"{name} is empty. Pipe a table in, or name a file.")
    return Table(name, columns, records, stream)


def holds_lines(path: Path, encoding: str = "utf-8") -> bool:
    """Whether it is a .txt file, compressed or not, that has no fastText labels."""
    if not path.is_file() or (source := Source.of(path)).suffix != ".txt":
        return False
    with closing(decoded_lines(source.checked().open(), encoding, str(path))) as lines:
        return not is_fasttext(head_of(lines))


def starts_with_header(
    path: Path, wanted: Sequence[str], label: str | None, fmt: TableFormat
) -> bool:
    """Whether a .txt file is a table of those columns. A text may have such a word and a comma."""
    with closing(decoded_lines(Source.of(path).open(), fmt.encoding, str(path))) as lines:
        first = next((line for line in lines if line.strip()), "")
    cells = {folded(cell.strip().strip(fmt.quote)) for cell in re.split("[\t;,]", first)}
    is_plain = "\t" in first or " " not in first or folded(label or "") in cells
    return fmt.header and len(cells) > 1 and is_plain and cells >= set(map(folded, wanted))


def open_lines(stream: BinaryIO, encoding: str = "utf-8", name: str | None = None) -> Table:
    """Read each line, even an empty one, into a column `text`. The table takes over the stream."""
    name = name or str(getattr(stream, "name", "<stdin>")).replace("<stdin>", "Standard input")
    rows = ([line.rstrip("\r\n")] for line in decoded_lines(stream, encoding, name))
    return Table(name, ["text"], enumerate(rows, 1), stream)
