"""Keeping a spreadsheet from running a text of a CSV file as a formula."""

import re
from collections.abc import Iterator

from gainer_cli.tables.table import Contents, Record, TypedRow

# Only gainer writes these columns. In another file, a text may well start with '@ or '-.
OWN_COLUMNS = {"predicted", "suggested"}

_STARTS = frozenset("=+-@\t\r\n＝＋－＠")
DOUBTFUL = _STARTS | {"'"}
_NUMBER = re.compile(r"[+-](\d+\.?\d*|\.\d+)([eE][+-]?\d+)?", re.ASCII)


def looks_like_formula(text: str) -> bool:
    return text[:1] in _STARTS and not _NUMBER.fullmatch(text)


def escaped(text: str) -> str:
    """Put an apostrophe before a formula, and before a text that looks escaped already."""
    return f"'{text}" if looks_like_formula(text.lstrip("'")) else text


def unescaped(text: str) -> str:
    return text[1:] if text.startswith("'") and looks_like_formula(text.lstrip("'")) else text


def without_escapes(contents: Contents) -> Contents:
    columns, records = contents
    if OWN_COLUMNS.isdisjoint(columns):
        return contents
    plain: Iterator[Record] = ((line, _unescaped_row(row)) for line, row in records)
    return list(map(unescaped, columns)), plain


def _unescaped_row(row: list[str]) -> list[str]:
    if not isinstance(row, TypedRow):
        return list(map(unescaped, row))
    values = [unescaped(value) if isinstance(value, str) else value for value in row.values]
    return TypedRow(map(unescaped, row), values)
