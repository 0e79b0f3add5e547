"""Writing an Excel workbook, a row at a time."""

import math
import re
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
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

CLASSES = "gainer_classes"  # the hidden sheet behind a drop-down list
# Excel's own limits for a sheet and for a cell.
MOST_ROWS = 1_048_576
LONGEST_CELL = 32_767
# Excel spells a character that XML cannot hold as _xHHHH_, and so the underscore of a look-alike.
NEEDS_ESCAPE = re.compile("[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4})")


TEXT_WIDTH, LABEL_WIDTH = 80, 24  # in characters


@dataclass(frozen=True)
class Worksheet:
    """The places of the columns of `texts`, and of the column that offers the `classes`."""

    texts: Sequence[int]
    label: int | None
    classes: Sequence[str]


@contextmanager
def excel_writer(
    stream: BinaryIO, columns: list[str], layout: Worksheet | None = None
) -> Iterator[Callable[[Batch], None]]:
    import openpyxl

    workbook = openpyxl.Workbook(write_only=True)
    sheet = workbook.create_sheet()
    row_numbers, wrapped = count(1), openpyxl.styles.Alignment(wrap_text=True, vertical="top")
    if layout:
        _lay_out(sheet, layout)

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
            cells = [v if _has_a_type(v) else text_cell(as_text(v), number) for v in values]
            for place in layout.texts if layout else ():
                if hasattr(cells[place], "alignment"):
                    cells[place].alignment = wrapped
            sheet.append(cells)

    # openpyxl collects the rows in a temporary file, which it opens for the first row.
    with temporary_folder() as folder:
        with closing(sheet):
            usual, tempfile.tempdir = tempfile.tempdir, str(folder)
            try:
                write([columns])
                if layout and layout.classes and layout.label is not None:
                    # A list written into the rule itself can hold no comma, and 255 characters.
                    (listed := workbook.create_sheet(CLASSES)).sheet_state = "hidden"
                    for name in layout.classes:
                        listed.append([text_cell(name, 1)])
            finally:
                tempfile.tempdir = usual
            yield write
        workbook.save(stream)


def _lay_out(sheet: Any, layout: Worksheet) -> None:
    from openpyxl.utils import get_column_letter
    from openpyxl.worksheet.datavalidation import DataValidation

    sheet.freeze_panes = "A2"
    for place in layout.texts:
        sheet.column_dimensions[get_column_letter(place + 1)].width = TEXT_WIDTH
    if layout.label is None or not layout.classes:
        return
    sheet.column_dimensions[letter := get_column_letter(layout.label + 1)].width = LABEL_WIDTH
    rule = DataValidation(
        "list",
        f"{CLASSES}!$A$1:$A${len(layout.classes)}",
        sqref=f"{letter}2:{letter}{MOST_ROWS}",
        allow_blank=True,
        showErrorMessage=True,
        errorStyle="warning",  # a new class, or several tags, may be meant
        error="This is none of the known classes. Keep it only if you mean it.",
    )
    sheet.data_validations.append(rule)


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
