"""A report for the terminal. A grid that is too wide goes on in a block below."""

from collections.abc import Iterator

from rich import box
from rich.cells import cell_len
from rich.console import RenderableType
from rich.table import Table
from rich.text import Text

from gainer_cli.reports.layout import Grid, Lines, grids
from gainer_cli.reports.report import Report

COLUMN_GAP = 3


def renderables(report: Report, width: int) -> Iterator[RenderableType]:
    yield Text(report.title, style="bold")
    for grid in grids(report):
        for places in _blocks(grid, width):
            yield Text(f"\n{grid.heading}".rstrip(), style="italic")
            yield _table(grid, places)
    yield Text()
    yield from (Text(f"- {note}") for note in report.notes)


def _blocks(grid: Grid, width: int) -> list[list[int]]:
    room = width - max(map(cell_len, [grid.row_header, *grid.rows]))
    blocks: list[list[int]] = []
    used = room
    for place, name in enumerate(grid.columns):
        lines = [line for entries in grid.rows.values() for line in entries[place]]
        needed = COLUMN_GAP + max(map(cell_len, [name, *lines]))
        if used + needed > room:
            blocks.append([])
            used = 0
        blocks[-1].append(place)
        used += needed
    return blocks


def _table(grid: Grid, places: list[int]) -> Table:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    table.add_column(Text(grid.row_header), overflow="fold")
    for place in places:
        table.add_column(Text(grid.columns[place]), overflow="fold")
    for name, entries in grid.rows.items():
        table.add_row(Text(name), *(_entry(entries[place]) for place in places))
    return table


def _entry(lines: Lines) -> Text:
    return Text("\n").join(Text(line, style="dim" if i else "") for i, line in enumerate(lines))
