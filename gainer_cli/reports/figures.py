"""Draws a report that has a `plot`. Series differ in marker as well as in colour."""

from collections.abc import Sequence
from itertools import cycle
from pathlib import Path
from textwrap import fill
from typing import Any

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, LogLocator, NullFormatter

from gainer_cli.artifacts.hashing import hash_value
from gainer_cli.reports.layout import cell_lines
from gainer_cli.reports.report import MEASURES, Cell, Plot, Report

# Okabe and Ito's palette, which stays distinct under the common kinds of colour blindness.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000")
MARKERS = "os^DvPX*<>hp"
MOST_TICKS = MOST_NAMED_POINTS = 8
DODGE = 0.08
STYLE: Any = {
    "text.parse_math": False,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.grid": True,
    "axes.axisbelow": True,
    "grid.alpha": 0.25,
    "legend.frameon": False,
    "pdf.fonttype": 42,
}


def draw(report: Report, paths: Sequence[Path]) -> None:
    """Each path's suffix sets its format."""
    plot = report.plot or Plot("lines")
    measures = report.measures[:1] if plot.kind == "scatter" else report.measures
    with matplotlib.rc_context(STYLE):
        figure = Figure(figsize=(4 + 3.6 * len(measures), 4.2), layout="constrained")
        for axes, measure in zip(
            figure.subplots(1, len(measures), squeeze=False)[0], measures, strict=True
        ):
            handles = (_scatter if plot.kind == "scatter" else _lines)(axes, report, measure, plot)
            axes.set_ylabel(MEASURES[measure].label)
        if not _names_its_points(report):
            figure.legend(handles.values(), handles, loc="outside right center")
        figure.suptitle(fill(report.title, 55 + 30 * len(measures)), fontsize=10)
        spreads = dict.fromkeys(cell.over for cell in report.cells if cell.deviation is not None)
        if spreads:
            shape = "Bands" if plot.kind == "lines" and _is_numeric(report) else "Vertical bars"
            caption = f"{shape} show one standard deviation over {' or '.join(spreads)}."
            figure.supxlabel(caption, fontsize=8, color="dimgray")
        for path in paths:
            # Without a date, the same values give the same file.
            dated = {"CreationDate": None} if path.suffix == ".pdf" else {}
            figure.savefig(path, dpi=130, metadata={"Keywords": _digest(report)} | dated)


def shows(path: Path, report: Report) -> bool:
    """Whether a PNG file was drawn from these values. Its pixels vary with matplotlib's version."""
    return path.exists() and _digest(report).encode() in path.read_bytes()


def _digest(report: Report) -> str:
    values = [(c.row, c.column, c.x, cell_lines(c)[0]) for c in report.cells if c.spread]
    return hash_value([report.title, report.plot and vars(report.plot), values])


def _lines(axes: Axes, report: Report, measure: str, plot: Plot) -> dict[str, Any]:
    numeric = _is_numeric(report)
    places: dict[str, float] = {column: place for place, column in enumerate(report.columns)}
    if numeric:
        places = {cell.column: cell.x for cell in report.cells if cell.x is not None}
    handles: dict[str, Any] = {}
    for row, style in _styles(report).items():
        cells = sorted(_filled(report, row, measure), key=lambda cell: places[cell.column])
        if not cells:
            continue
        x, (y, spread) = [places[cell.column] for cell in cells], _shown(cells)
        if numeric:
            (handles[row],) = axes.plot(x, y, **style)
            low = np.maximum(y - spread, 0)
            axes.fill_between(x, low, y + spread, color=style["color"], alpha=0.15, lw=0)
        else:
            aside = DODGE * (report.rows.index(row) - (len(report.rows) - 1) / 2)
            handles[row] = axes.errorbar(
                np.add(x, aside), y, spread, linestyle="", capsize=3, **style
            )
    if plot.log_x and numeric:
        _log_scale(axes)
    if not numeric:
        axes.set_xticks(list(places.values()), list(places), rotation=30, ha="right")
        axes.set_xlim(-0.5, len(places) - 0.5)
    elif len(places) <= MOST_TICKS:
        axes.set_xticks(list(places.values()), [f"{x:.4g}" for x in places.values()])
        axes.minorticks_off()
    axes.set_xlabel(plot.x_label)
    return handles


def _scatter(axes: Axes, report: Report, measure: str, plot: Plot) -> dict[str, Any]:
    across, handles = report.measures[1], {}
    for row, style in _styles(report).items():
        if cells := _filled(report, row, measure):
            (x, x_spread), (y, y_spread) = _shown(_filled(report, row, across)), _shown(cells)
            bars = axes.errorbar(x, y, y_spread, x_spread, ls="", elinewidth=0.8, ms=7, **style)
            handles[row] = bars.lines[0]
            if _names_its_points(report):
                beside: Any = {"xytext": (0, 7), "textcoords": "offset points", "ha": "center"}
                axes.annotate(row, (x[0], y[0]), fontsize=9, **beside)
    if _names_its_points(report):
        axes.margins(0.12)
    if plot.log_x:
        _log_scale(axes)
    axes.set_xlabel(plot.x_label or MEASURES[across].label)
    return handles


def _names_its_points(report: Report) -> bool:
    """A few points are easier to read with their names than with a legend."""
    scattered = report.plot is not None and report.plot.kind == "scatter"
    return scattered and len(report.rows) * len(report.columns) <= MOST_NAMED_POINTS


def _is_numeric(report: Report) -> bool:
    return all(cell.x is not None for cell in report.cells if cell.spread)


def _styles(report: Report) -> dict[str, dict[str, Any]]:
    each = zip(report.rows, cycle(COLOURS), cycle(MARKERS))
    return {row: {"color": colour, "marker": marker} for row, colour, marker in each}


def _filled(report: Report, row: str, measure: str) -> list[Cell]:
    return [c for c in report.cells if (c.row, c.measure) == (row, measure) and c.spread]


def _shown(cells: list[Cell]) -> tuple[np.ndarray, np.ndarray]:
    """The means and the deviations, in the measure's own unit."""
    values = np.array([(cell.value, cell.deviation or 0) for cell in cells], dtype=float)
    means, deviations = MEASURES[cells[0].measure].scale * values.T
    return means, deviations


def _log_scale(axes: Axes) -> None:
    axes.set_xscale("log")
    low, high = axes.get_xlim()
    axes.xaxis.set_major_locator(LogLocator(subs=(1, 2, 5) if high < 2000 * low else (1,)))
    axes.xaxis.set_major_formatter(FuncFormatter(lambda x, _: f"{x:,.10g}"))
    axes.xaxis.set_minor_formatter(NullFormatter())
