"""Lays a report out as grids of text, so that all formats show the same thing."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from gainer_cli.reports.report import (
    LEFT_OUT,
    MEASURES,
    OUTDATED,
    Cell,
    Comparison,
    Report,
)

Lines = list[str]

SMALLEST_P = 0.001


@dataclass(frozen=True)
class Grid:
    """Each entry is a few lines, of which the first matters most."""

    heading: str
    row_header: str
    columns: list[str]
    rows: dict[str, list[Lines]]


def grids(report: Report) -> list[Grid]:
    """One grid for each measure, unless each column has its own, and one for the t-tests."""
    measures, cells = report.measures, report.cells
    if len({(cell.row, cell.column) for cell in cells}) < len(cells):
        panels = {MEASURES[m].label: [c for c in cells if c.measure == m] for m in measures}
    else:
        panels = {MEASURES[measures[0]].label if len(measures) == 1 else "": cells}
    entries = {
        heading: {(cell.row, cell.column): cell_lines(cell) for cell in panel}
        for heading, panel in panels.items()
    }
    if report.comparisons:
        entries["Welch's t-test on accuracy, against the best baseline measured here"] = {
            (test.row, test.column): _test_lines(test) for test in report.comparisons
        }
    return [_grid(report, heading, lines) for heading, lines in entries.items()]


def _grid(report: Report, heading: str, lines: dict[tuple[str, str], Lines]) -> Grid:
    columns = report.columns
    rows = {row: [lines.get((row, column), []) for column in columns] for row, _ in lines}
    return Grid(heading, report.row_header, columns, rows)


def cell_lines(cell: Cell) -> Lines:
    measure, value, deviation = MEASURES[cell.measure], cell.value, cell.deviation
    ours = cell.reason if value is None else measure.show(value)
    ours += "" if deviation is None else f" ± {measure.show(deviation)}"
    lines = [ours, cell.remark]
    if cell.published:
        gap = "" if cell.difference is None else f" ({measure.show(cell.difference, signed=True)})"
        lines.append(f"paper {cell.published.text}{gap}")
    return [line for line in lines if line]


def _test_lines(test: Comparison) -> Lines:
    if test.p is None:
        p = "no spread to test"
    else:
        p = f"p < {SMALLEST_P}" if test.p < SMALLEST_P else f"p = {test.p:.3f}"
    difference = MEASURES["accuracy"].show(test.difference, signed=True)
    paired = [f"paired: {paired_in_words(vars(test.paired))}"] if test.paired else []
    return [f"{difference}, {p}", f"against {test.baseline}", *paired, *[OUTDATED] * test.outdated]


def paired_in_words(found: Mapping[str, Any]) -> str:
    ends = " to ".join(MEASURES["accuracy"].show(end, signed=True) for end in found["interval"])
    p = f"p < {SMALLEST_P}" if found["p_value"] < SMALLEST_P else f"p = {found['p_value']:.3f}"
    return f"{ends}, {p}"


def why_empty(report: Report) -> str:
    """The one line that stands for a report without any value."""
    reasons = dict.fromkeys(cell.reason for cell in report.cells if cell.reason)
    reasons.pop(LEFT_OUT, None)
    return f"No finished run ({', '.join(reasons)}). To run it: gainer reproduce {report.name}"
