"""CSV and TSV files: choosing the separator, and rows that never shift or vanish unnoticed."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import chain, islice
from typing import Any, NamedTuple

from gainer_cli.errors import InputError
from gainer_cli.tables.bounds import LONGEST_CELL, LONGEST_LINE
from gainer_cli.tables.fasttext_lines import is_fasttext
from gainer_cli.tables.header import (
    HEAD_ROWS,
    Header,
    filled_width,
    find_header,
    is_blank,
    wanted_names,
)
from gainer_cli.tables.specs import TableFormat
from gainer_cli.tables.table import Contents, Record

# Decoded text never holds a lone surrogate, so this reads each line as one cell.
NO_SEPARATOR = "\ud800"
EXCEL_SEPARATOR_LINE = re.compile(r'"?sep=(.)"?[,;\t]*\s*', re.IGNORECASE)
QUOTE_REMEDY = "Correct the quote, or pass --quote none if quotes are ordinary text in this file."


class Layout(NamedTuple):
    separator: str
    header: Header
    regularity: float  # the share of rows as wide as the header; 0 for a single column

    @property
    def evidence(self) -> tuple[int, float]:
        return self.header.names_found, self.regularity


def head_of(
    lines: Iterator[str], wanted: Sequence[str] = (), piped: TableFormat | None = None
) -> list[str]:
    """Return the first lines, which show the layout. A pipe is read only until they settle it."""
    head: list[str] = []
    characters = 0
    for line in islice(lines, HEAD_ROWS):
        head.append(line)
        characters += len(line)
        if characters > LONGEST_LINE or (piped and _is_settled(head, wanted, piped)):
            break
    return head


def _is_settled(head: list[str], wanted: Sequence[str], fmt: TableFormat) -> bool:
    """Whether a row follows one that has all the wanted names."""
    if not fmt.header:
        return bool(fmt.sep and head[-1].strip())
    if is_fasttext(head):
        return True
    best = max(_layouts(head, wanted, fmt), key=lambda layout: layout.evidence, default=None)
    if best is None or not 0 < best.header.names_found == len(wanted_names(wanted)):
        return False
    return best.header.rows_before_data < len(head) and bool(head[-1].strip())


def read_delimited(
    head: list[str], lines: Iterator[str], name: str, wanted: Sequence[str], fmt: TableFormat
) -> tuple[Contents, TableFormat]:
    """Read a CSV or TSV table whose first lines are `head`, and whose others are `lines`.

    The format comes back with the separator and the line end that were found.
    """
    quote = _separator_and_quote(fmt)[1]
    if head and "\0" in head[0][:2]:
        raise InputError(f"{name} is not {fmt.encoding} text. Try --encoding utf-16-le.")
    layout = _best(_layouts(head, wanted, fmt), name)
    found = replace(
        fmt,
        sep=layout.separator if layout and layout.separator != NO_SEPARATOR else None,
        is_sep_found=not fmt.sep,
        line_end="\r\n" if head and head[0].endswith("\r\n") else "\n",
    )
    if head and EXCEL_SEPARATOR_LINE.fullmatch(head[0]):
        head = ["\n", *head[1:]]
    if layout is None and sum(map(len, head)) > LONGEST_CELL:
        raise _too_long(name, 1, one_line=True)
    if layout is None:
        return ([], iter(())), found
    columns = layout.header.columns
    # In a file typed as `text, label`, the space belongs to the separator.
    spaced = len(columns) > 1 and all(column.startswith(" ") for column in columns[1:])
    lines = chain(head, lines)
    reader = _reader(
        lines, layout.separator, quote, fmt.escape, strict=True, skipinitialspace=spaced
    )
    if spaced:
        columns = [column.strip().strip(quote) for column in columns]
    return (columns, _records(reader, layout.header, name, fmt.blank_rows)), found


def _separator_and_quote(fmt: TableFormat) -> tuple[str | None, str | None]:
    separator = "\t" if fmt.sep in ("\\t", "tab") else fmt.sep
    quote = None if fmt.quote.lower() in ("", "none") else fmt.quote
    for option, value, word in (("--sep", separator, "tab"), ("--quote", quote, "none")):
        if value is not None and (len(value) != 1 or value in "\r\n"):
            raise InputError(f"{option} takes one character or '{word}', not {value!r}.")
    if fmt.escape is not None and (
        len(fmt.escape) != 1 or fmt.escape in f"{quote or ''}{separator or ''},;\r\n\t"
    ):
        raise InputError(f"--escape takes one character such as \\, not {fmt.escape!r}.")
    if quote and quote == separator:
        raise InputError(f"--sep and --quote are both {quote!r}. Change one of them.")
    return separator, quote


def _reader(
    lines: Iterable[str], separator: str, quote: str | None, escape: str | None, **options: Any
) -> Any:
    if quote in (None, separator):
        quote, options["quoting"] = None, csv.QUOTE_NONE
    return csv.reader(lines, delimiter=separator, quotechar=quote, escapechar=escape, **options)


def _layouts(head: list[str], wanted: Sequence[str], fmt: TableFormat) -> list[Layout]:
    csv.field_size_limit(max(csv.field_size_limit(), LONGEST_CELL))
    separator, quote = _separator_and_quote(fmt)
    if head and (declared := EXCEL_SEPARATOR_LINE.fullmatch(head[0])):
        separator, head = separator or declared[1], ["\n", *head[1:]]
    candidates = [separator] if separator else [NO_SEPARATOR, "\t", ";", ","]
    layouts = (_layout(head, candidate, quote, wanted, fmt) for candidate in candidates)
    return [layout for layout in layouts if layout]


def _layout(
    head: list[str], separator: str, quote: str | None, wanted: Sequence[str], fmt: TableFormat
) -> Layout | None:
    rows: list[list[str]] = []
    with suppress(csv.Error):  # the strict reading reports it, with its line
        rows.extend(_reader(head, separator, quote, fmt.escape))
    header = find_header(rows, wanted, fmt.header)
    if header is None:
        return None
    width = len(header.columns)
    regular = [len(row) == width > 1 for row in rows if not is_blank(row)]
    return Layout(separator, header, sum(regular) / len(regular))


def _best(layouts: list[Layout], name: str) -> Layout | None:
    best = max(layouts, key=lambda layout: layout.evidence, default=None)
    tied = {layout.separator for layout in layouts if best and layout.evidence == best.evidence}
    if tied == {",", ";"}:
        raise InputError(f"Both commas and semicolons fit {name}. Pass --sep ',' or --sep ';'.")
    return best


def _records(reader: Any, header: Header, name: str, blank_rows: bool) -> Iterator[Record]:
    width, named_width = len(header.columns), filled_width(header.columns)
    tabbed = reader.dialect.delimiter == "\t"
    end = 0
    try:
        for _ in islice(reader, header.rows_before_data):
            end = reader.line_num
        for row in reader:
            line, end = end + 1, reader.line_num
            if tabbed and end > line and _joins_whole_rows(row, width):
                raise InputError(
                    f"{name}, line {line}: a quote joins this line and those up to line {end}, "
                    f"which look like separate rows. {QUOTE_REMEDY} "
                    "If they are one row, save the file as CSV."
                )
            # A blank line gives no cell, while a quoted "" gives one and is a text.
            has_no_text = not (row and row[0].strip()) and is_blank(row)
            if has_no_text and not (width == 1 and (blank_rows or len(row) == 1)):
                continue
            if len(row) != width:
                if len(row) > width and not is_blank(row[named_width:]):
                    raise InputError(
                        f"{name}, line {line}: {len(row)} cells, but the table has {width} "
                        f"columns. Put quotes around a text that holds "
                        f"{reader.dialect.delimiter!r}, or check --sep and --quote."
                    )
                row = (row + [""] * width)[:width]
            yield line, row
    except csv.Error as error:
        if "field limit" in str(error):
            raise _too_long(name, end + 1, one_line=reader.line_num == end + 1) from error
        raise InputError(
            f"{name}, line {end + 1}: a quote opens a cell and does not close at its end. "
            f"{QUOTE_REMEDY} If a backslash stands before them, as in \\\", pass --escape '\\'."
        ) from error


def _too_long(name: str, line: int, one_line: bool) -> InputError:
    unclosed = "" if one_line else " If it should be short, it has a quote that is never closed."
    return InputError(
        f"{name}, line {line}: a cell has more than {LONGEST_CELL:,} characters, which is the "
        f"limit. Shorten it or split it.{unclosed}"
    )


def _joins_whole_rows(row: list[str], width: int) -> bool:
    """Whether a cell of many lines is really several rows between two stray quotes."""
    first, *_, last = re.split("[\r\n]", "\t".join(row))
    return first.count("\t") == last.count("\t") == width - 1 > 0
