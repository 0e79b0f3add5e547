"""Settles what each of a table's other columns holds, and how its numbers and dates are written."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from itertools import islice

from gainer_cli.errors import InputError
from gainer_cli.runtime import columns as kinds
from gainer_cli.runtime.columns import Column
from gainer_cli.runtime.dates import DAY_FIRST, MONTH_FIRST, readings
from gainer_cli.runtime.lists import list_in
from gainer_cli.runtime.numbers import (
    NO_VALUE,
    decimal_mark,
    digits_of,
    is_in_doubt,
    number_in,
    plain_numbers,
)
from gainer_cli.runtime.rows import Exact
from gainer_cli.tables.cells import Cells
from gainer_cli.tables.specs import Forms

MOSTLY = 0.8  # a column with fewer numbers than this is taken for codes, not for typing errors
CELLS_TRIED = 2000  # spread over the column, they put that share within two points


def settled(cells: Cells, forms: Forms) -> list[Column]:
    """Return each column's kind and form. A column that shows no form takes that of the others."""
    columns = [_of_kind(name, each) for name, each in cells.columns.items()]
    for kind, given in ((kinds.NUMBERS, forms.decimal), (kinds.DATES, forms.dates)):
        of_file = _only(column.form for column in columns if column.kind == kind)
        columns = [
            replace(c, form=given or c.form or of_file) if c.kind == kind else c for c in columns
        ]
    for column in columns:
        if column.kind in (kinds.NUMBERS, kinds.DATES) and not column.form:
            _require_no_doubt(column, cells)
    return columns


def storable(cells: Sequence[str]) -> list[str]:
    """Spell a typed 2.125 as 2.1250, which keeps its meaning in a file of texts."""
    return [
        f"{cell}0" if isinstance(cell, Exact) and is_in_doubt(cell[:]) else cell for cell in cells
    ]


def _of_kind(name: str, cells: list[str]) -> Column:
    tried = [c for c in cells[:: len(cells) // CELLS_TRIED + 1] if _is_filled(c)]
    tried = tried or list(islice(filter(_is_filled, cells), CELLS_TRIED))

    def mostly(holds: Callable[[str], object]) -> bool:
        return bool(tried) and sum(map(bool, map(holds, tried))) >= MOSTLY * len(tried)

    are_plain = tried and plain_numbers(tried) is not None
    if are_plain or mostly(lambda cell: number_in(cell) is not None):
        return Column(name, [], kind=kinds.NUMBERS, form=_decimal_mark(cells))
    if tried and {c.strip().lower() for c in set(cells)} <= kinds.YES | kinds.NO | NO_VALUE:
        return Column(name, [], kind=kinds.YES_OR_NO)
    if mostly(readings):
        dates = list(map(readings, set(cells)))
        clock = any(each.hour or each.minute for found in dates for each in found.values())
        order = _only(order for found in dates if len(found) == 1 for order in found)
        return Column(name, [], kind=kinds.DATES, form=order, clock=clock)
    if mostly(lambda cell: list_in(cell) is not None):
        lists = [list_in(cell) or [] for cell in tried]
        are_vectors = len(set(map(len, lists))) == 1 and any(map(_holds_amounts, lists))
        width = len(lists[0]) * are_vectors
        return Column(name, kind=kinds.VECTORS if are_vectors else kinds.LISTS, width=width)
    return Column(name, kind=kinds.CATEGORIES)


def _is_filled(cell: str) -> bool:
    return cell.strip().lower() not in NO_VALUE


def _holds_amounts(items: list[object]) -> bool:
    """Ids are whole numbers, and no list of them has one twice."""
    numbers = [each for each in items if isinstance(each, int | float)]
    return len(numbers) == len(items) and (
        len(set(numbers)) < len(numbers) or any(n % 1 for n in numbers)
    )


def _only(forms: Iterable[str]) -> str:
    return found.pop() if len(found := set(forms) - {""}) == 1 else ""


def _decimal_mark(cells: list[str]) -> str:
    """Return the mark that some cell proves, or that the cells prove together."""
    marked = (cell for cell in cells if "." in cell or "," in cell)
    proofs = list(islice(filter(None, map(decimal_mark, marked)), CELLS_TRIED // 20))
    if proofs:
        return _only(proofs)
    numbers = set(filter(None, map(digits_of, set(cells))))
    in_doubt = set(filter(is_in_doubt, numbers))
    # Whoever writes 850 without decimals does not write 2.500 for two and a half.
    # A bare number of the same size, as 3 is, may only have been typed in haste.
    smallest = min((int(each[:-4]) for each in in_doubt), default=0)
    bare = (int(each) for each in numbers - in_doubt if len(each) <= 3)
    has_bare = any(each >= min(10 * smallest, 100) for each in bare)
    if has_bare and any(each.endswith("0") for each in in_doubt):
        return _only({".": ",", ",": "."}[each[-4]] for each in in_doubt)
    return ""


def _require_no_doubt(column: Column, cells: Cells) -> None:
    own = cells.columns[column.name]
    is_number = column.kind == kinds.NUMBERS
    doubtful = {
        c for c in set(own) if (is_in_doubt(c) if is_number else len(set(readings(c).values())) > 1)
    }
    for row in islice((row for row, cell in enumerate(own) if cell in doubtful), 1):
        question = (
            "holds thousands or decimals. Name the decimal mark with --decimal . or --decimal ,"
            if is_number
            else f"starts with day or month. Add --dates {DAY_FIRST} or --dates {MONTH_FIRST}"
        )
        raise InputError(
            f"{cells.place(row)}: nothing shows whether '{own[row]}' in column '{column.name}' "
            f"{question} (in Python, convert the column first)."
        )
