"""Reads each row's tags from a cell, or from a column for each tag.

None is a row that is not labelled yet, and an empty list one that has no tag.
"""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from itertools import chain

from gainer_cli.datasets.label_structures import structured_labels
from gainer_cli.datasets.spellings import ERROR_VALUES
from gainer_cli.datasets.ticked_options import split_options
from gainer_cli.errors import InputError
from gainer_cli.progress import note, warn
from gainer_cli.runtime.rows import NO_TAG
from gainer_cli.tables.cells import Cells

Tags = list[str] | None

YES, NO = {"1", "1.0", "true", "yes", "y", "x"}, {"", "0", "0.0", "false", "no", "n"}
USUAL_SEPARATORS = (";", "|", ",", "+", "/", " ")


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
        tags, are_marks = tags_of(cells, names, separator)
        if tags is None:
            column = cells.columns[names[0]] if names else [""] * len(cells.lines)
            return cls([[cell] if cell.strip() else None for cell in column])
        are_tags = bool(separator or names[1:] or any(each and each[1:] for each in tags))
        are_tags |= are_marks and [] in tags
        if not are_tags and (empty := tags.count([])):
            note(f"{empty:,} empty list(s) are read as no label. With --tags, they mean no tag.")
        return cls(tags, are_tags, tuple(names) if names[1:] and are_marks else ())


def without_error_tags(tags: Tags) -> Tags:
    """A row whose only tags are a spreadsheet's error values is not labelled."""
    kept = tags and [tag for tag in tags if tag.upper() not in ERROR_VALUES]
    return kept if kept or not tags else None


def tags_of(
    cells: Cells, names: Sequence[str], separator: str | None, known: Collection[str] = ()
) -> tuple[list[Tags] | None, bool]:
    """Return each row's tags, or None for plain labels, and whether the cells are marks of 0 and 1.

    A cell that is one of the `known` labels is never taken apart.
    """
    if not names:
        return None if separator is None else [None] * len(cells.lines), False
    if names[1:] and _hold_marks(cells, names):
        return _of_columns(cells, names), True
    columns, are_marks = [], False
    for name in names:
        column = cells.columns[name]
        split, are_marks = structured_labels(cells, name)
        if separator:
            plain = [cell for cell in column if cell not in split]
            split |= (
                split_options(plain, known)
                if separator == ","
                else {c: c.split(separator) for c in set(plain)}
            )
        elif not (split or names[1:]):
            return None, False
        split |= {cell: [] for cell in split if cell.strip() == NO_TAG}
        split |= {cell: [cell] for cell in known}
        columns.append([split.get(cell, [cell]) if cell.strip() else None for cell in column])
    rows = ([each for each in row if each is not None] for row in zip(*columns, strict=True))
    return [_distinct(chain(*row)) if row else None for row in rows], are_marks and not names[1:]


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


def _hold_marks(cells: Cells, names: Sequence[str]) -> bool:
    """Whether at least half of the filled cells say yes or no, and do not name a tag."""
    written = Counter(cell.strip().lower() for name in names for cell in cells.columns[name])
    marks = sum(written[mark] for mark in (YES | NO) - {""})
    return 2 * marks >= written.total() - written[""]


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
