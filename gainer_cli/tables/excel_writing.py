"""Writing an Excel workbook, a row at a time."""

import math
import re
import tempfile
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from datetime import date, time, timedelta
from decimal import Decimal
from itertools import count
from typing import Any, BinaryIO

from gainer_cli.artifacts.atomic import temporary_folder
from gainer_cli.errors import InputError
from gainer_cli.runtime.rows import as_text
from gainer_cli.runtime.tokenizer import whole_characters
from gainer_cli.tables.parquet import python_cell
from gainer_cli.tables.table import Batch

# Excel's own limits for a sheet and for a cell.
MOST_ROWS = 1_048_576
LONGEST_CELL = 32_767
# Excel spells a character that XML cannot hold as _xHHHH_, and so the underscore of a look-alike.
NEEDS_ESCAPE = re.compile("[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4})")


@contextmanager
def excel_writer(stream: BinaryIO, columns: list[str]) -> Iterator[Callable[[Batch], None]]:
    import openpyxl

    workbook = openpyxl.Workbook(write_only=True)
    sheet = workbook.create_sheet()
    row_numbers = count(1)

    def text_cell(text: str, row_number: int) -> Any:
        text = NEEDS_ESCAPE.sub(lambda match: f"_x{ord(match[0]):04X}_", whole_characters(text))
        if len(text) > LONGEST_CELL:
            raise _too_large(
                f"{LONGEST_CELL:,} characters in a cell, and row {row_number} has more"
            )
        cell = openpyxl.cell.WriteOnlyCell(sheet, text)
        cell.data_type = "s"  # or "=1+1" would be a formula, and "#N/A" an error
        return cell

    def write(rows: Batch) -> None:
        for row, number in zip(rows, row_numbers, strict=False):
            if number > MOST_ROWS:
                raise _too_large(f"{MOST_ROWS:,} rows")
            values = map(python_cell, row)
            sheet.append([v if _has_a_type(v) else text_cell(as_text(v), number) for v in values])

    # openpyxl collects the rows in a temporary file, which it opens for the first row.
    with temporary_folder() as folder:
        with closing(sheet):
            usual, tempfile.tempdir = tempfile.tempdir, str(folder)
            try:
                write([columns])
            finally:
                tempfile.tempdir = usual
            yield write
        workbook.save(stream)


def _has_a_type(value: Any) -> bool:
    """Whether a cell holds it exactly. Excel keeps 15 digits, and knows no time zones."""
    if isinstance(value, int):
        return abs(value) < 10**15
    if isinstance(value, float):
        return math.isfinite(value)
    if isinstance(value, Decimal):
        return len(value.as_tuple().digits) <= 15
    is_time = isinstance(value, date | time | timedelta) and not getattr(value, "tzinfo", None)
    return value is None or (is_time and getattr(value, "year", 1900) >= 1900)


def _too_large(limit: str) -> InputError:
    return InputError(f"An xlsx file holds at most {limit}. Write to a .csv file instead.")
