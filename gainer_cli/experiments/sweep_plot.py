"""Plots a sweep over one key, with the spread over seeds."""

from collections import defaultdict
from pathlib import Path

from gainer_cli.artifacts.hashing import hash_value
from gainer_cli.config.overrides import parse
from gainer_cli.pipeline import Result
from gainer_cli.reports.report import Cell, Plot, Report
from gainer_cli.reports.saving import REPORTS, write_report

WIDE_RANGE = 20


def plot_sweep(runs: list[Result], outputs: Path) -> Path | None:
    """The PNG file, with a PDF and the data beside it. None unless one key besides seed varies."""
    settings = [parse(run["overrides"]) for run in runs]
    swept = [
        key
        for key in (settings[0] if runs else ())
        if key != "seed" and any(each[key] != settings[0][key] for each in settings)
    ]
    if len(swept) != 1 or len({run["measure"] for run in runs}) > 1:
        return None
    key, by_value = swept[0], defaultdict(list)
    for each, run in zip(settings, runs, strict=True):
        by_value[str(each[key])].append(run)
    numbers = {str(each[key]): each[key] for each in settings if type(each[key]) in (int, float)}
    cells = [
        Cell(
            part,
            value,
            measure,
            tuple(run[part][measure] for run in members),
            x=numbers.get(value),
            overrides=tuple(o for o in members[0]["overrides"] if not o.startswith("seed=")),
            runs=tuple(run["path"] for run in members),
        )
        for part in ("validation", "test")
        for value, members in by_value.items()
        for measure in dict.fromkeys((runs[0]["measure"], "macro_f1"))
    ]
    low, high = min(numbers.values(), default=0), max(numbers.values(), default=0)
    plot = Plot("lines", key, len(numbers) == len(by_value) and 0 < WIDE_RANGE * low <= high)
    fixed = [f"{name}={value}" for name, value in settings[0].items() if name not in (key, "seed")]
    name = f"{key.replace('/', '.')}-{hash_value([run['path'] for run in runs])[:8]}"
    report = Report(name, " ".join([f"Sweep over {key}", *fixed]), cells, "Rows", plot=plot)
    return write_report(report, outputs / REPORTS / "sweeps")["png"]
