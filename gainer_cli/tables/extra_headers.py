"""Skips the rows that only repeat or describe the header, as surveys and joined files have."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain, islice

from gainer_cli.progress import note
from gainer_cli.runtime.dates import readings
from gainer_cli.runtime.numbers import NO_VALUE, number_in
from gainer_cli.tables.table import Contents, Record

ROWS_COMPARED, FEWEST_COMPARED = 12, 5  # the first rows, which show what a column holds
MOST_EXTRA_ROWS = 2  # Qualtrics writes the questions, and then their ids
TYPE_NAMES = re.compile(
    r"str(ing)?|text|(var)?char(\(\d+\))?|(big)?int(eger)?\d*|float\d*|double|numeric|number|"
    r"bool(ean)?|date(time)?|timestamp|object|category|categorical|discrete|continuous"
)


def without_extra_headers(contents: Contents, name: str, piped: bool = False) -> Contents:
    """A pipe is never waited on, so there each row is judged by itself alone."""
    columns, records = contents

    def kept() -> Iterator[Record]:
        first = list(islice(records, 1 if piped else ROWS_COMPARED))
        rows, names = [row for _, row in first], list(map(_key, columns))
        extra = 0
        while extra < min(len(rows), MOST_EXTRA_ROWS) and _describes(names, rows[extra:]):
            extra += 1
        skipped = [line for line, _ in first[:extra]]
        place = max(range(len(names)), key=lambda place: (bool(names[place]), place))
        last = columns[place].casefold()
        for record in chain(first[len(skipped) :], records):
            row = record[1]
            repeats = row[place].casefold() == last and list(map(_key, row)) == names
            if repeats or (piped and _holds_import_ids(row)):
                skipped.append(record[0])
            else:
                yield record
        if skipped:
            note(
                f"Skipped {len(skipped):,} row(s) of {name} that repeat or describe its header. "
                f"The first is row {skipped[0]}."
            )

    # In a single column, the header's word may well be a text.
    return (columns, kept()) if sum(map(bool, columns)) > 1 else contents


def _key(cell: str) -> str:
    return re.sub(r"[\W_]", "", cell.casefold())


def _holds_import_ids(row: list[str]) -> bool:
    return all(cell.startswith('{"ImportId"') for cell in row)


def _describes(names: list[str], rows: list[list[str]]) -> bool:
    """Whether the first of the rows describes the columns, to judge by itself and by the others."""
    row, filled = rows[0], [cell.strip().lower() for cell in rows[0] if cell.strip()]
    if any(map(_holds_import_ids, rows[:MOST_EXTRA_ROWS])):
        return True
    if "open-ended response" in filled and not row[0].strip():
        return True
    # A value that comes again below, as a label does, belongs to the data.
    if any(cell.strip() and cell == later[i] for later in rows[1:] for i, cell in enumerate(row)):
        return False
    if sum(bool(name) and _key(cell) == name for name, cell in zip(names, row, strict=False)) > 1:
        return True
    if len(filled) == len(row) and all(map(TYPE_NAMES.fullmatch, filled)):
        return True
    # Different words above every column of numbers or dates are the titles of those columns.
    below = zip(*rows[1:], strict=True)
    above = [
        cell.strip().lower() for cell, column in zip(row, below, strict=False) if _is_typed(column)
    ]
    are_words = all(c not in NO_VALUE and not re.search(r"\d", c) for c in above)
    return are_words and len(set(above)) == len(above) > 1


def _is_typed(cells: Sequence[str]) -> bool:
    filled = [cell for cell in cells if cell.strip().lower() not in NO_VALUE]
    return len(filled) >= FEWEST_COMPARED and all(
        number_in(c) is not None or readings(c) for c in filled
    )
