"""Reads the label cells that hold a list or an object, as labelling tools and databases export."""

from typing import Any

from gainer_cli.datasets.spellings import some_of
from gainer_cli.errors import InputError
from gainer_cli.runtime.lists import bare_list, structure_in
from gainer_cli.runtime.rows import as_text
from gainer_cli.tables.cells import Cells

NULLS = ("", "\\N", "NULL", "null", "nan", "NaN", "None")
TRUTHS = {"t": 1, "true": 1, "1": 1, "f": 0, "false": 0, "0": 0}


def structured_labels(cells: Cells, name: str) -> tuple[dict[str, list[str] | None], bool]:
    """Return the labels of each distinct cell that is a structure, and whether they are marks.

    Marks say yes or no to every label, so a cell without a yes has no tag.
    """
    column = cells.columns[name]
    distinct = [cell for cell in dict.fromkeys(column) if cell.strip() not in NULLS]
    found = {cell: value for cell in distinct if (value := structure_in(cell)) is not None}
    bare = {c: items for c in distinct if c not in found and (items := bare_list(c)) is not None}
    # [bug] is a name, unless other cells show that this column writes lists so.
    are_lists = found or any(
        cell.strip()[0] == "{" or items[1:] or _as_marks(items) != items
        for cell, items in bare.items()
    )
    if are_lists and len(found) + len(bare) == len(distinct):
        found |= {cell: [] if value == {} else value for cell, value in found.items()}
        found |= {cell: _as_marks(items) for cell, items in bare.items()}
    lists = [value for value in found.values() if isinstance(value, list)]
    is_multi_hot = len(lists) == len(distinct) and _are_marks(list(filter(None, lists)))
    # Among structures, the word for a missing value is no label.
    labels: dict[str, list[str] | None] = dict.fromkeys(
        NULLS if len(found) == len(distinct) > 0 else ()
    )
    are_marks = is_multi_hot
    for cell, value in found.items():
        marks = dict(enumerate(value)) if is_multi_hot else value
        are_marks |= isinstance(marks, dict) and bool(marks) and "choices" not in marks
        if (names := _names(marks)) is None:
            raise _unclear(cells.place(column.index(cell)), cell, name, value)
        labels[cell] = names
    return labels, are_marks


def _as_marks(items: list[str]) -> list[Any]:
    """Return 1 and 0 for {t,f} or [True False], and any other items as they are."""
    words = " ".join(items).lower().split()
    return [TRUTHS[w] for w in words] if words[1:] and set(words) <= set(TRUTHS) else list(items)


def _is_mark(value: Any) -> bool:
    return isinstance(value, int | float) and value in (0, 1)


def _are_marks(lists: list[list[Any]]) -> bool:
    sizes = set(map(len, lists))
    return len(sizes) == 1 and min(sizes) > 1 and all(_is_mark(m) for each in lists for m in each)


def _names(value: list[Any] | dict[Any, Any]) -> list[str] | None:
    if isinstance(value, dict):
        if list(value) == ["choices"] and isinstance(value["choices"], list):
            return _names(value["choices"])
        are_marks = all(map(_is_mark, value.values()))
        return [as_text(key) for key, mark in value.items() if mark] if are_marks else None
    is_score = any(isinstance(item, float) and item % 1 for item in value)
    is_nested = any(isinstance(item, list | tuple | dict) for item in value)
    return None if is_score or is_nested else list(map(as_text, value))


def _unclear(place: str, cell: str, column: str, value: Any) -> InputError:
    inner = next((item for item in value if isinstance(item, dict)), value)
    inner = value if isinstance(value, dict) else inner
    keys = (
        [key for key, field in inner.items() if not isinstance(field, float)]
        if isinstance(inner, dict)
        else []
    )
    options = " or ".join(f"--label {column}.{key}" for key in keys[:5])
    remedy = (
        f"Name the field that does, as in {options}."
        if keys
        else "Give each row its labels' names, or 0 and 1."
    )
    return InputError(
        f"{place}: {some_of([cell])} in column '{column}' does not plainly name labels. {remedy}"
    )
