"""Writing an Excel workbook, a row at a time."""

import re
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from itertools import count
from typing import Any, BinaryIO

from gainer_cli.datasets.tables.cells import as_text
from gainer_cli.datasets.tables.table import Rows
from gainer_cli.errors import InputError

MOST_ROWS = 1_048_576
LONGEST_CELL = 32_767
# Excel spells a character that XML cannot hold as _xHHHH_, and so the underscore of a look-alike.
NEEDS_ESCAPE = re.compile("[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4})")


@contextmanager
def excel_writer(stream: BinaryIO, columns: list[str]) -> Iterator[Callable[[Rows], None]]:
    import openpyxl

    workbook = openpyxl.Workbook(write_only=True)
    sheet = workbook.create_sheet()
    row_numbers = count(1)

    def text_cell(text: str, row_number: int) -> Any:
        text = NEEDS_ESCAPE.sub(lambda match: f"_x{ord(match[0]):04X}_", text)
        if len(text) > LONGEST_CELL:
            raise _too_large(
                f"{LONGEST_CELL:,} characters in a cell, and row {row_number} has more"
            )
        cell = openpyxl.cell.WriteOnlyCell(sheet, text)
        cell.data_type = "s"  # or "=1+1" would be a formula, and "#N/A" an error
        return cell

    def write(rows: Rows) -> None:
        for row, number in zip(rows, row_numbers, strict=False):
            if number > MOST_ROWS:
                raise _too_large(f"{MOST_ROWS:,} rows")
            sheet.append(
                [text_cell(as_text(c), number) if isinstance(c, str | list) else c for c in row]
            )

    with closing(sheet):
        write([columns])
        yield write
    workbook.save(stream)


def _too_large(limit: str) -> InputError:
    return InputError(f"An xlsx file holds at most {limit}. Write to a .csv file instead.")
