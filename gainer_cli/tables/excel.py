"""An Excel workbook as one table: which sheets belong to it, and under which columns."""

import warnings
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any, BinaryIO

from gainer_cli.errors import InputError
from gainer_cli.progress import note, warn
from gainer_cli.tables.bounds import expands_too_far, unpacked_limit
from gainer_cli.tables.excel_sheet import Sheet, reporting_damage
from gainer_cli.tables.excel_writing import CLASSES
from gainer_cli.tables.header import wanted_names
from gainer_cli.tables.specs import TableFormat
from gainer_cli.tables.table import Contents, Place, Record, TypedRow, folded, values_of


def read_excel(
    stream: BinaryIO, size: int, name: str, wanted: Sequence[str], fmt: TableFormat
) -> Contents:
    """Read the sheet that `fmt` names, or else every visible sheet that has the wanted columns."""
    _check_size(stream, size, name)

    @cache
    def workbook(values: bool) -> Any:
        from openpyxl.reader.excel import ExcelReader

        with reporting_damage(name), warnings.catch_warnings(action="ignore"):
            (reader := ExcelReader(stream, read_only=True, data_only=values)).read()
        return reader

    titles = [sheet.title for sheet in workbook(True).wb.worksheets if sheet.title != CLASSES]
    titles = titles if fmt.sheet is None else [_title(fmt.sheet, titles, name)]
    opened = (Sheet.open(workbook, title, name, wanted, fmt.header) for title in titles)
    sheets = [sheet for sheet in opened if sheet]
    chosen = sheets if fmt.sheet else _matching(sheets, wanted, fmt.header)
    if not chosen:
        return [], iter(())
    if chosen[1:]:
        note(f"Reading the sheets {_listed(chosen)} of {name} as one table. --sheet picks one.")
    if others := [sheet for sheet in sheets if sheet not in chosen]:
        warn(
            f"Read {_listed(chosen)} of {name}, and left out {_listed(others)}: hidden, or with "
            "other columns. --sheet NAME picks a sheet."
        )
    if chosen[1:]:
        return _joined(chosen, fmt.blank_rows)
    return chosen[0].header.columns, chosen[0].records(fmt.blank_rows)


def _check_size(stream: BinaryIO, size: int, name: str) -> None:
    import zipfile

    with reporting_damage(name), zipfile.ZipFile(stream) as archive:
        unpacked = sum(part.file_size for part in archive.infolist())
    if unpacked > unpacked_limit(size):
        raise expands_too_far(name, "save it as CSV")


def _title(asked: str, titles: list[str], name: str) -> str:
    for title in sorted(titles, key=lambda title: title != asked):
        if folded(title) == folded(asked):
            return title
    if asked.isdecimal() and 1 <= int(asked) <= len(titles):
        return titles[int(asked) - 1]
    raise InputError(f"{name} has no sheet '{asked}'. Choose from: {', '.join(map(repr, titles))}.")


def _matching(sheets: list[Sheet], wanted: Sequence[str], has_header: bool) -> list[Sheet]:
    visible = [sheet for sheet in sheets if sheet.visible]
    if not visible:
        return []
    best, names = max(visible, key=lambda sheet: sheet.header.names_found), wanted_names(wanted)
    if not has_header:
        return [best]
    if wanted and best.header.names_found == len(names) == len(set(map(folded, wanted))):
        return [sheet for sheet in visible if sheet.header.names_found == len(names)]
    return [sheet for sheet in visible if _keys(sheet) == _keys(best)]


def _keys(sheet: Sheet) -> list[tuple[str, int]]:
    """Return each column's name, and how many columns of that name come before it."""
    seen: Counter[str] = Counter()
    keys = []
    for name in map(folded, sheet.header.columns):
        keys.append((name, seen[name]))
        seen[name] += 1
    return keys


def _joined(sheets: list[Sheet], blank_rows: bool) -> Contents:
    """Join the sheets by column name. A column that a sheet lacks is empty in its rows."""
    columns: dict[tuple[str, int], str] = {}
    for sheet in sheets:
        for key, column in zip(_keys(sheet), sheet.header.columns, strict=True):
            columns.setdefault(key, column)

    def records() -> Iterator[Record]:
        for sheet in sheets:
            place = {key: number for number, key in enumerate(_keys(sheet))}
            places, where = [place.get(key) for key in columns], f"of sheet '{sheet.title}'"
            for line, row in sheet.records(blank_rows):
                texts = ["" if at is None else row[at] for at in places]
                values = [None if at is None else values_of(row)[at] for at in places]
                yield Place(line, where), TypedRow(texts, values)

    return list(columns.values()), records()


def _listed(sheets: list[Sheet]) -> str:
    return ", ".join(f"'{sheet.title}'" for sheet in sheets)
