"""The two plots of a model's report, as SVG. They hold no user's text."""

from io import StringIO

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from gainer_cli.runtime.trust import wilson_bounds
from gainer_cli.training.metrics import Z_95

BINS, POINTS, FEWEST_ROWS = 10, 200, 10
BLUE, GREY = "#1f5fa8", "#888888"


def reliability(confidence: np.ndarray, right: np.ndarray) -> str:
    bins = np.minimum((confidence * BINS).astype(int), BINS - 1)
    rows = np.bincount(bins)
    stated, hits = (np.bincount(bins, values)[rows > 0] for values in (confidence, right))
    rows = rows[rows > 0]
    axes = _axes("Confidence", "Right")
    axes.plot([0, 1], [0, 1], color=GREY, linestyle="--", linewidth=1)
    axes.vlines(stated / rows, *wilson_bounds(hits, rows, Z_95), color=BLUE, alpha=0.4)
    axes.plot(stated / rows, hits / rows, "o-", color=BLUE, markersize=4, clip_on=False)
    axes.set_ylim(0, 1)
    return svg_of(axes)


def precision_against_coverage(confidence: np.ndarray, right: np.ndarray) -> str:
    if not len(right):
        return ""
    hits = right[np.argsort(-confidence, kind="stable")].cumsum()
    rows = np.unique(np.linspace(min(FEWEST_ROWS, len(hits)), len(hits), POINTS).astype(int))
    precision, axes = (
        hits[rows - 1] / rows,
        _axes("Rows answered, surest first", "Right among them"),
    )
    bounds = wilson_bounds(hits[rows - 1], rows, Z_95)
    axes.fill_between(rows / len(hits), *bounds, color=BLUE, alpha=0.15, linewidth=0)
    axes.plot(rows / len(hits), precision, color=BLUE, clip_on=False)
    axes.set_ylim(max(np.floor(20 * precision.min() - 0.5) / 20, 0), 1)
    return svg_of(axes)


def _axes(across: str, up: str) -> Axes:
    axes = Figure(figsize=(4.6, 3.4), layout="constrained").subplots()
    axes.set(xlabel=across, ylabel=up, xlim=(0, 1))
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_formatter(PercentFormatter(1, decimals=0))
    axes.yaxis.get_major_locator().set_params(steps=[1, 2, 5, 10], nbins=5)  # type: ignore[call-arg]
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(alpha=0.25)
    return axes


def svg_of(axes: Axes) -> str:
    no_metadata = dict.fromkeys(("Date", "Creator", "Format", "Type"))
    axes.get_figure(root=True).savefig(out := StringIO(), format="svg", metadata=no_metadata)  # type: ignore[union-attr]
    return out.getvalue()[out.getvalue().index("<svg") :]
