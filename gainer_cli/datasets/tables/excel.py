"""Excel workbooks, a row at a time."""

import re
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from itertools import chain, count, islice
from types import ModuleType
from typing import Any, BinaryIO

from gainer_cli.datasets.tables.cells import as_text
from gainer_cli.datasets.tables.header import HEAD_ROWS, find_header, is_blank
from gainer_cli.datasets.tables.table import Contents, Rows
from gainer_cli.errors import InputError

MOST_ROWS = 1_048_576
LONGEST_CELL = 32_767
# Excel spells a character that XML cannot hold as _xHHHH_, and so the underscore of a look-alike.
NEEDS_ESCAPE = re.compile("[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4})")
ESCAPED = re.compile("_x(00[01][0-9A-Fa-f]|005F|FFF[EF])_")


def read_excel(stream: BinaryIO, name: str, wanted: Sequence[str], has_header: bool) -> Contents:
    """Read the first visible sheet among those with the most wanted columns."""
    openpyxl = _openpyxl()
    with _reporting_damage(name), warnings.catch_warnings(action="ignore"):
        workbook = openpyxl.load_workbook(stream, read_only=True, data_only=True)
    sheets = []
    for sheet in workbook.worksheets:
        rows = _rows(sheet, name)
        head = list(islice(rows, HEAD_ROWS))
        # Cells cannot shift in a sheet, so those beyond the header are just unnamed columns.
        width = max(map(len, head), default=0)
        header = find_header([_fitted(row, width) for row in head], wanted, has_header)
        if header and sheet.sheet_state == "visible":
            sheets.append((header, chain(head, rows)))
    if not sheets:
        return [], iter(())
    header, all_rows = max(sheets, key=lambda sheet: sheet[0].names_found)
    data = islice(enumerate(all_rows, 1), header.rows_before_data, None)
    width = len(header.columns)
    return header.columns, ((n, _fitted(row, width)) for n, row in data if not is_blank(row))


def _rows(sheet: Any, name: str) -> Iterator[list[str]]:
    sheet.reset_dimensions()  # some programs record a wrong size, which would cut rows off
    with _reporting_damage(name):
        for cells in sheet.iter_rows():
            row = [_text(cell) for cell in cells]
            while row and not row[-1]:
                row.pop()
            yield row


def _text(cell: Any) -> str:
    if isinstance(cell.value, int) and set(cell.number_format) == {"0"}:  # 7 shown as 007
        return str(cell.value).zfill(len(cell.number_format))
    return ESCAPED.sub(lambda match: chr(int(match[1], 16)), as_text(cell.value))


def _fitted(row: list[str], width: int) -> list[str]:
    return (row + [""] * width)[:width]


@contextmanager
def _reporting_damage(name: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # openpyxl passes on whatever zipfile, zlib or its parsers raise
        raise InputError(
            f"{name} is damaged, has a password, or is not an xlsx workbook. "
            "Save it again as .xlsx or CSV."
        ) from error


@contextmanager
def excel_writer(stream: BinaryIO, columns: list[str]) -> Iterator[Callable[[Rows], None]]:
    openpyxl = _openpyxl()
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
            sheet.append([text_cell(c, number) if isinstance(c, str) else c for c in row])

    with closing(sheet):
        write([columns])
        yield write
    workbook.save(stream)


def _too_large(limit: str) -> InputError:
    return InputError(f"An xlsx file holds at most {limit}. Write to a .csv file instead.")


def _openpyxl() -> ModuleType:
    try:
        import openpyxl
    except ImportError as error:
        raise InputError(
            'xlsx files need openpyxl. Run pip install ".[excel]", or use a CSV file.'
        ) from error
    return openpyxl
