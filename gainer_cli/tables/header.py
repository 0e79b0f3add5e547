"""Finding the header among the first rows of a CSV file or a worksheet."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import mode

from gainer_cli.tables.table import folded

HEAD_ROWS = 100  # far more than any title or preamble above a header takes


@dataclass(frozen=True)
class Header:
    columns: list[str]
    rows_before_data: int
    names_found: int


def is_blank(row: list[str]) -> bool:
    return not "".join(row).strip()


def filled_width(row: list[str]) -> int:
    return max((number for number, cell in enumerate(row, 1) if cell.strip()), default=0)


def wanted_names(wanted: Sequence[str]) -> set[str]:
    """Return the wanted names without the column numbers, which could match a row of data."""
    return {folded(name) for name in wanted if not name.isdecimal()}


def _count(names: set[str], cells: set[str]) -> int:
    """Count the names that the cells have. `data.text` may be a field of the column `data`."""
    return sum(name in cells or (name.partition(".")[0] or name) in cells for name in names)


def find_header(head: list[list[str]], wanted: Sequence[str], has_header: bool) -> Header | None:
    """Return the first row with the most wanted names that is no title, if any has a cell."""
    rows = {index: row for index, row in enumerate(head) if not is_blank(row)}
    if not rows:
        return None
    if not has_header:
        return _numbered(list(rows.values()), wanted)
    names = wanted_names(wanted)
    found = {index: _count(names, set(map(folded, row))) for index, row in rows.items()}
    widths = {index: filled_width(row) for index, row in rows.items()}
    # Ties go to the lower rows, which are not titles.
    several_columns = mode(reversed(widths.values())) > 1
    best = max(rows, key=lambda index: (found[index], several_columns and widths[index] > 1))
    return Header(rows[best], best + 1, found[best])


def _numbered(rows: list[list[str]], wanted: Sequence[str]) -> Header:
    """Number as many columns as most rows have, so that a row with a stray separator stands out."""
    needed = max((int(name) for name in wanted if name.isdecimal()), default=1)
    widths = [len(row) for row in rows]
    width = mode([width for width in widths if width >= needed] or widths)
    return Header([str(number) for number in range(1, width + 1)], 0, 0)
