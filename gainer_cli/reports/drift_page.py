"""One self-contained page on how a file's texts differ from a model's training texts."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from gainer_cli import __version__
from gainer_cli.reports.model_plots import BLUE, GREY, svg_of
from gainer_cli.reports.templating import rendered
from gainer_cli.tables.destination import destination
from gainer_cli.tables.writing import Output

CLASSES_DRAWN, GROUPS_NAMED = 12, 6

Json = Mapping[str, Any]


def write_drift_page(output: Output, title: str, summary: list[str], drift: Json) -> None:
    """`drift` is what `drift --json` prints."""
    assert output.file, "a page is written to a file"
    groups = drift.get("groups") or [{**drift, "group": "all"}]
    names = [each["group"] for each in groups]

    def departure(c: int) -> float:
        shares = (group["classes"][c] for group in groups)
        return float(
            max(
                max(s["interval"][0] - s["trained"], s["trained"] - s["interval"][1])
                for s in shares
            )
        )

    plots = [
        ("Unfamiliar texts", _plot(names, [g["unfamiliar"] for g in groups], drift["expected"]))
    ]
    for c in sorted(range(len(drift["classes"])), key=departure, reverse=True)[:CLASSES_DRAWN]:
        own, shares = drift["classes"][c], [group["classes"][c] for group in groups]
        values, ends = ([each[key] for each in shares] for key in ("estimated", "interval"))
        plots.append((own["label"], _plot(names, values, own["trained"], ends)))
    page = rendered(
        "drift.html", title=title, summary=summary, drift=drift, plots=plots, version=__version__
    )
    with destination(output.file, output.stamp) as stream:
        stream.write(page.encode(errors="replace"))


def _plot(
    names: list[str], shares: list[float], before: float, ends: list[list[float]] | None = None
) -> str:
    axes = Figure(figsize=(3.4, 2.2), layout="constrained").subplots()
    places = np.arange(len(names))
    axes.axhline(before, color=GREY, linestyle="--", linewidth=1)
    if ends:
        axes.vlines(places, *np.transpose(ends), color=BLUE, alpha=0.4)
    axes.plot(places, shares, "o", color=BLUE, markersize=4, clip_on=False)
    step = -(-len(names) // GROUPS_NAMED)
    # Letters and digits alone, so that a user's cell is neither markup nor a formula.
    labels = [
        "".join(c if c.isalnum() or c in "-." else " " for c in n[:12]) for n in names[::step]
    ]
    axes.set_xticks(places[::step], labels, fontsize=8)
    axes.set(xlim=(-0.5, len(names) - 0.5), ylim=(0, 1.15 * max(axes.get_ylim()[1], 0.05)))
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.spines[["top", "right"]].set_visible(False)
    return svg_of(axes)
