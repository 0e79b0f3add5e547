"""The rows of one worksheet, as the person who made it sees them."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice, repeat
from typing import Any

from gainer_cli.errors import InputError
from gainer_cli.progress import warn
from gainer_cli.runtime.rows import as_text
from gainer_cli.tables.header import HEAD_ROWS, Header, find_header, is_blank
from gainer_cli.tables.table import Record, TypedRow, places_of

ESCAPED = re.compile("_x(00[01][0-9A-Fa-f]|005F|FFF[EF])_")
FORMULA = re.compile(rb"<(?:\w+:)?f[ >/]")
MERGED = re.compile(rb"mergeCell\s+ref=[\"']([A-Z]+\d+:[A-Z]+\d+)")
# The blocks overlap by more than the longest match of the two patterns above.
BLOCK_BYTES, OVERLAP_BYTES = 2**20, 64


@dataclass(frozen=True, eq=False)
class Sheet:
    """A worksheet. `workbook(True)` reads the cells' values, and `workbook(False)` formulas."""

    workbook: Callable[[bool], Any]
    title: str
    file: str
    wanted: Sequence[str]
    header: Header

    @classmethod
    def open(
        cls,
        workbook: Callable[[bool], Any],
        title: str,
        file: str,
        wanted: Sequence[str],
        has_header: bool,
    ) -> "Sheet | None":
        """Return the sheet, or None if there is nothing in it."""
        rows = (list(map(_text, cells)) for cells in _cells(workbook(True).wb[title], file))
        head: list[list[str]] = []
        while (more := list(islice(rows, HEAD_ROWS))) and all(map(is_blank, more)):
            head += [[]] * len(more)
        head += more
        # Cells cannot shift in a sheet, so those beyond the header are just unnamed columns.
        width = max((n for row in head for n, text in enumerate(row, 1) if text), default=0)
        header = find_header([_fitted(row, width) for row in head], wanted, has_header)
        return cls(workbook, title, file, wanted, header) if header else None

    @property
    def visible(self) -> bool:
        return bool(self.workbook(True).wb[self.title].sheet_state == "visible")

    def records(self, blank_rows: bool = False) -> Iterator[Record]:
        """Yield the rows. With `blank_rows`, one column keeps the empty rows between its texts."""
        sheet, width = self.workbook(True).wb[self.title], len(self.header.columns)
        used = places_of(self.header.columns, self.wanted)
        has_formulas, merged = _outline(self.workbook(True), self.title, self.file)
        formulas = (
            _cells(self.workbook(False).wb[self.title], self.file) if has_formulas else repeat(())
        )
        rows = enumerate(zip(_cells(sheet, self.file), formulas, strict=False), 1)
        running: dict[int, tuple[int, str, Any]] = {}
        errors, first_error, last_filled = 0, "", self.header.rows_before_data
        for number, (cells, written) in islice(rows, self.header.rows_before_data, None):
            row = _fitted(list(map(_text, cells[:width])), width)
            values = [*map(_value, cells[:width], row), *[None] * (width - len(cells))]
            blank = is_blank(row)
            for place in used:
                if place < len(written) and _lacks_value(cells[place], written[place]):
                    raise InputError(
                        f"{self._at(written[place])} is a formula whose value was never stored. "
                        "Open the workbook in a spreadsheet and save it again."
                    )
                if place < len(cells) and cells[place].data_type == "e":
                    first_error = first_error or f"{row[place]} in {self._at(cells[place])}"
                    errors, row[place] = errors + 1, ""
            for place, last in merged.get(number, {}).items():
                if place < width:
                    running[place] = last, row[place], values[place]
            for place, (last, text, value) in running.items():
                if number <= last:
                    row[place], values[place] = text, value
            if not blank:
                if blank_rows and width == 1:
                    yield from ((skipped, [""]) for skipped in range(last_filled + 1, number))
                last_filled = number
                yield number, TypedRow(row, values)
        if errors:
            warn(f"Read {errors:,} error value(s) as empty cells. The first is {first_error}.")

    def _at(self, cell: Any) -> str:
        return f"{self.file}, sheet '{self.title}', cell {cell.coordinate}"


def _cells(sheet: Any, file: str) -> Iterator[Sequence[Any]]:
    sheet.reset_dimensions()  # some programs record a wrong size, which would cut rows off
    with reporting_damage(file):
        yield from sheet.iter_rows()


def _outline(reader: Any, title: str, file: str) -> tuple[bool, dict[int, dict[int, int]]]:
    """Whether it has formulas, and the last row of the merged cell at each row and column.

    A streamed sheet tells neither, and its merged cells are listed after its rows.
    """
    from openpyxl.utils import range_boundaries

    has_formulas, block = False, b""
    merged: dict[int, dict[int, int]] = defaultdict(dict)
    part = next(link.target for sheet, link in reader.parser.find_sheets() if sheet.name == title)
    with reporting_damage(file), reader.archive.open(part) as xml:
        while more := xml.read(BLOCK_BYTES):
            block = block[-OVERLAP_BYTES:] + more
            has_formulas = has_formulas or bool(FORMULA.search(block))
            for cells in MERGED.findall(block):
                column, first, _, last = range_boundaries(cells.decode())
                merged[first][column - 1] = last
    return has_formulas, merged


def _lacks_value(cell: Any, written: Any) -> bool:
    """Whether a formula was saved without its result. An empty result has the type of a text."""
    return written.data_type == "f" and cell.value is None and cell.data_type == "n"


def _text(cell: Any) -> str:
    if isinstance(cell.value, int) and set(cell.number_format) == {"0"}:  # 7 shown as 007
        return str(cell.value).zfill(len(cell.number_format))
    text = as_text(cell.value)
    return ESCAPED.sub(lambda match: chr(int(match[1], 16)), text) if "_x" in text else text


def _value(cell: Any, text: str) -> Any:
    """Return the cell's value. A number that is shown with leading zeros is a code, so a text."""
    is_code = isinstance(cell.value, int) and text != str(cell.value)
    if cell.data_type == "e" or not (is_code or isinstance(cell.value, str)):
        return cell.value
    return text


def _fitted(row: list[str], width: int) -> list[str]:
    return (row + [""] * width)[:width]


@contextmanager
def reporting_damage(file: str) -> Iterator[None]:
    try:
        yield
    except MemoryError:
        raise
    except Exception as error:  # openpyxl passes on whatever zipfile, zlib or its parsers raise
        raise InputError(
            f"{file} is damaged, has a password, or is not an xlsx workbook. "
            "Save it again as .xlsx or CSV."
        ) from error
