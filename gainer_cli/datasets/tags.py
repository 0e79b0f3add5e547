"""Reads each row's tags from a cell, or from a column for each tag.

None is a row that is not labelled yet, and an empty list one that has no tag.
"""

import json
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass

from gainer_cli.datasets.spellings import ERROR_VALUES
from gainer_cli.errors import InputError
from gainer_cli.progress import note, warn
from gainer_cli.runtime.rows import DEFAULT_SEPARATOR, NO_TAG, as_text
from gainer_cli.tables.cells import Cells

Tags = list[str] | None

YES, NO = {"1", "1.0", "true", "yes", "y", "x"}, {"", "0", "0.0", "false", "no", "n"}
USUAL_SEPARATORS = (";", "|", ",", "+", "/", " ")

_ITEM = r"""'[^']*'|"[^"]*"|-?\d+"""
_PYTHON_LIST = re.compile(rf"\[\s*(?:(?:{_ITEM})(?:\s*,\s*|\s+|(?=\])))*\]")


@dataclass(frozen=True)
class Labels:
    """Each row's class in a list of one, or its tags. `columns` name the tags of 0/1 columns."""

    rows: list[Tags]
    are_tags: bool = False
    columns: tuple[str, ...] = ()

    @classmethod
    def of(cls, cells: Cells, separator: str | None = None) -> "Labels":
        """Read the label columns. Lists that never hold two items are classes, unless split."""
        names = list(cells.columns)
        if (tags := tags_of(cells, names, separator)) is None:
            column = cells.columns[names[0]] if names else [""] * len(cells.lines)
            return cls([[cell] if cell.strip() else None for cell in column])
        are_tags = bool(separator or names[1:] or any(each and each[1:] for each in tags))
        if not are_tags and (empty := tags.count([])):
            note(f"{empty:,} empty list(s) are read as no label. With --tags, they mean no tag.")
        return cls(tags, are_tags, tuple(names) if names[1:] else ())


def listed(cell: str) -> Tags:
    """Return the items of a cell that holds a list as JSON, Python or NumPy write one."""
    if not (cell := cell.strip()).startswith("["):
        return None
    with suppress(ValueError, RecursionError):
        return _distinct(map(as_text, json.loads(cell)))
    if _PYTHON_LIST.fullmatch(cell):
        return _distinct(
            item[1:-1] if item[0] in "'\"" else item for item in re.findall(_ITEM, cell)
        )
    return None


def split_tags(cell: str, separator: str) -> Tags:
    if not cell.strip():
        return None
    if (items := listed(cell)) is not None:
        return items
    return [] if cell.strip() == NO_TAG else _distinct(cell.split(separator))


def without_error_tags(tags: Tags) -> Tags:
    """A row whose only tags are a spreadsheet's error values is not labelled."""
    kept = tags and [tag for tag in tags if tag.upper() not in ERROR_VALUES]
    return kept if kept or not tags else None


def tags_of(cells: Cells, names: Sequence[str], separator: str | None) -> list[Tags] | None:
    """Return each row's tags, or None if the column holds plain labels."""
    if names[1:]:
        return _of_columns(cells, names)
    column = cells.columns[names[0]] if names else [""] * len(cells.lines)
    filled = {cell for cell in column if cell.strip()}
    if separator is None and not (filled and all(listed(cell) is not None for cell in filled)):
        return None
    return [split_tags(cell, separator or DEFAULT_SEPARATOR) for cell in column]


def separator_in(classes: Sequence[str]) -> str | None:
    """Return the separator, if some labels look like other labels joined by one."""
    for separator in USUAL_SEPARATORS:
        parts = [_distinct(name.split(separator)) for name in classes]
        alone = {each[0] for each in parts if len(each) == 1}
        joined = [each for each in parts if len(each) > 1]
        known = sum(alone.issuperset(each) for each in joined)
        if known > (separator == " ") or (separator in ";|" and joined):
            return separator
    return None


def _of_columns(cells: Cells, names: Sequence[str]) -> list[Tags]:
    tags = [_marked(cells, names, row) for row in range(len(cells.lines))]
    written = {cell.strip().lower() for name in names for cell in set(cells.columns[name])} - {""}
    if written and written <= YES and (empty := tags.count(None)):
        warn(
            f"{empty:,} row(s) are empty in every --label column, so they count as not labelled "
            "yet. If they have no tag, write 0 in one of those columns."
        )
    return tags


def _marked(cells: Cells, names: Sequence[str], row: int) -> Tags:
    marks = {name: cells.columns[name][row].strip().lower() for name in names}
    for name in (name for name, mark in marks.items() if mark not in YES | NO):
        raise InputError(
            f"{cells.place(row)}: '{cells.columns[name][row]}' in column '{name}' is neither 0 nor "
            "1. Several --label columns each say whether the row has that tag."
        )
    return [name for name in names if marks[name] in YES] if any(marks.values()) else None


def _distinct(items: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(filter(None, map(str.strip, items))))
