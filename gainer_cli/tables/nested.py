"""Names such as `data.text` and `answers.0`, for the fields inside a column of JSON values."""

from collections.abc import Iterator, Sequence
from typing import Any

from gainer_cli.errors import InputError
from gainer_cli.runtime.lists import structure_in
from gainer_cli.runtime.rows import as_text
from gainer_cli.tables.table import (
    ABSENT,
    COLUMNS_LISTED,
    Contents,
    Record,
    TypedRow,
    folded,
    values_of,
)


def holder_of(name: str, columns: Sequence[str]) -> tuple[int, str] | None:
    """Return the column that a dotted name starts with, and the rest, or None if it is a column."""
    names = [folded(column) for column in columns]
    if "." not in name or folded(name) in names:
        return None
    for head, rest in _cuts(name):
        if folded(head) in names:
            return columns.index(head) if head in columns else names.index(folded(head)), rest
    return None


def with_nested_fields(contents: Contents, wanted: Sequence[str], name: str) -> Contents:
    """Add a column for each wanted field. A row that lacks the field gets an empty cell."""
    columns, records = contents
    fields = {each: holder for each in wanted if (holder := holder_of(each, columns))}

    def extended() -> Iterator[Record]:
        unseen: dict[str, Any] = {}
        for number, (line, row) in enumerate(records):
            values = {place: _parsed(row[place]) for place, _ in fields.values()}
            found = [_at(values[place], rest) for place, rest in fields.values()]
            if number == 0:
                unseen = {field: values[place] for field, (place, _) in fields.items()}
            for field, value in zip(fields, found, strict=True):
                if value is not ABSENT:
                    unseen.pop(field, None)
            texts = ["" if value is ABSENT else as_text(value) for value in found]
            yield line, TypedRow(row + texts, [*values_of(row), *texts])
        for field, first in unseen.items():
            column = columns[fields[field][0]]
            keys = (
                [k for k in first if k != "choices"][:COLUMNS_LISTED]
                if isinstance(first, dict)
                else []
            )
            listing = f" The first row has {', '.join(f'{column}.{key}' for key in keys)}."
            raise InputError(
                f"No row of {name} has the field '{field}'.{listing if keys else ''} "
                "Check its name."
            )

    return (columns + list(fields), extended()) if fields else contents


def _cuts(name: str) -> Iterator[tuple[str, str]]:
    """Yield each way to cut the name at a dot, longest key first, since a key may hold a dot."""
    for place in reversed(range(len(name))):
        if name[place] == ".":
            yield name[:place], name[place + 1 :]


def _parsed(cell: str) -> Any:
    """Return the cell's list or object. Label Studio writes a single choice as plain text."""
    if (found := structure_in(cell)) is not None:
        return found
    return {"choices": [cell]} if cell.strip() else ABSENT


def _at(value: Any, path: str) -> Any:
    if (found := _child(value, path)) is not ABSENT:
        return found
    for head, rest in _cuts(path):
        if (child := _child(value, head)) is not ABSENT:
            return _at(child, rest)
    return ABSENT


def _child(value: Any, key: str) -> Any:
    if isinstance(value, list) and not key.partition(".")[0].isdecimal():  # that field of each item
        fields = [_child(item, key) for item in value if isinstance(item, dict)]
        return fields if len(fields) == len(value) and ABSENT not in fields else ABSENT
    if isinstance(value, list):
        return value[int(key)] if key.isdecimal() and int(key) < len(value) else ABSENT
    if not isinstance(value, dict):
        return ABSENT
    if key in value:
        return value[key]
    return next((value[each] for each in value if folded(str(each)) == folded(key)), ABSENT)
