"""Fills a planned cell from the results of its runs. The paper's figure only rides along."""

from collections.abc import Iterator
from dataclasses import replace
from statistics import mean
from typing import Protocol

import numpy as np

from gainer_cli.config.overrides import parse
from gainer_cli.config.report_files import ReportSpec
from gainer_cli.errors import InputError
from gainer_cli.experiments.job import Failure, Outcome
from gainer_cli.experiments.plan import NOT_RUN, PlannedCell
from gainer_cli.experiments.runs import Overrides, Run
from gainer_cli.pipeline import Result
from gainer_cli.reports.report import MEASURES, Cell, Plot, Quoted, Report, Spread
from gainer_cli.reports.significance import compare

MISSING_DATA, FAILED = "missing data", "failed"
CONNECTIVITY = ("degree", "two_hop")
BIN_GROWTH = 1.5
FEWEST_NODES = 5


class Source(Protocol):
    """Where results come from: the outputs folder, or the ledger. A cell never has both."""

    def outcome(self, run: Run) -> Outcome | None: ...

    def finished(self, run: Run) -> bool: ...


def outcomes_of(
    planned: PlannedCell, runs: Source, settings: Overrides | None = None
) -> list[Outcome | None]:
    each = planned.runs(settings)
    return [None if planned.held and not runs.finished(run) else runs.outcome(run) for run in each]


def status(outcome: Outcome | None, planned: PlannedCell) -> str:
    if isinstance(outcome, Failure):
        return MISSING_DATA if outcome.missing_data else FAILED
    return "cached" if outcome else planned.held or NOT_RUN


def filled(
    planned: PlannedCell, spec: ReportSpec, runs: Source, usual_seeds: int
) -> Iterator[Cell]:
    """One cell for each measure. A cell with other than the `usual_seeds` says how many it has."""
    row, column = planned.row, planned.column
    by_seed = {settings: _by_seed(planned, runs, settings) for settings in planned.candidates}
    finished = {settings: list(found.values()) for settings, found in by_seed.items()}
    settings = _best_on_validation(finished)
    results = finished.get(settings, [])
    parts = [fold for result in results for fold in result.get("folds", [result])]
    base = Cell(
        row.name,
        column.name,
        spec.measures[0],
        over="folds" if len(parts) > len(results) else "seeds",
        reason="" if results else _reason(planned, runs),
        remark=_remark(planned, finished, settings, usual_seeds) if results else "",
        x=column.x,
        overrides=settings,
        runs=tuple(part["path"] for part in parts if "path" in part),
        seeds=tuple(by_seed.get(settings, ())),
    )
    if spec.kind == "radii":
        yield from _binned_radii(base, results) if results else [replace(base, column="any")]
        return
    reads = row.reads or ("all" if spec.kind == "statistics" else "test")
    for measure in spec.measures_of(column):
        entry = spec.quoted(row, column, measure)
        yield replace(
            base,
            measure=measure,
            samples=tuple(_read(part, reads, measure) for part in parts),
            published=Quoted.read(entry, MEASURES[measure]) if entry else None,
        )


def assembled(name: str, spec: ReportSpec, cells: list[Cell], notes: list[str]) -> Report:
    proposed, baselines = (
        [row.name for row in spec.rows if row.role == role] for role in ("proposed", "baseline")
    )
    plot = Plot(**vars(spec.plot)) if spec.plot else None
    tests = compare(cells, proposed, baselines)
    return Report(name, spec.title, cells, spec.row_header, tests, notes, plot)


def _by_seed(planned: PlannedCell, runs: Source, settings: Overrides) -> dict[int, Result]:
    made = zip(planned.runs(settings), outcomes_of(planned, runs, settings), strict=True)
    return {run.seed: found for run, found in made if isinstance(found, dict)}


def _read(result: Result, part: str, measure: str) -> float:
    values = result | result.get(part, {})
    if not isinstance(values.get(measure), int | float):
        raise InputError(f"These runs give no '{measure}'. Check the table's kind and measures.")
    return float(values[measure])


def _best_on_validation(finished: dict[Overrides, list[Result]]) -> Overrides:
    def score(settings: Overrides) -> float:
        results = finished[settings]
        return mean(result["validation"]["accuracy"] for result in results) if results else -1

    return max(finished, key=score) if len(finished) > 1 else next(iter(finished), ())


def _reason(planned: PlannedCell, runs: Source) -> str:
    found = {status(outcome, planned) for outcome in outcomes_of(planned, runs)}
    return planned.held or next(each for each in (FAILED, NOT_RUN, MISSING_DATA) if each in found)


def _remark(
    planned: PlannedCell, finished: dict[Overrides, list[Result]], best: Overrides, usual_seeds: int
) -> str:
    remarks, seeds = [], len(finished[best])
    if len(finished) > 1:
        measured = sum(map(bool, finished.values()))
        remarks.append(f"{parse(best).get('model', ' '.join(best))}, best of {measured}")
    remarks.append(seeds_remark(seeds, planned.seeds, usual_seeds))
    return "; ".join(filter(None, remarks))


def seeds_remark(seeds: int, planned: int, usual: int) -> str:
    if seeds < planned:
        return f"{seeds} of {planned} seeds"
    return "" if seeds == usual else f"{seeds} seed{'s' * (seeds > 1)}"


def _binned_radii(base: Cell, results: list[Result]) -> Iterator[Cell]:
    """The ledger keeps each bin's mean and spread, and not its nodes."""
    if base.column not in CONNECTIVITY:
        raise InputError("The column of a figure with kind: radii is degree or two_hop.")
    if "bins" in results[0]:
        for name, x, *spread in results[0]["bins"][base.column]:
            yield replace(base, column=name, kept=Spread(*spread), over="nodes", x=x)
    else:
        for name, x, radii in radius_bins(results, base.column):
            yield replace(base, column=name, samples=radii, over="nodes", x=x)


def radius_bins(results: list[Result], by: str) -> Iterator[tuple[str, float, tuple[float, ...]]]:
    """Each bin's name, mean size and radii. Few nodes are well connected, so the bins widen."""
    size, radius = np.concatenate([result[by] for result in results], axis=1)
    low = 1
    while low <= size.max():
        high = max(int(BIN_GROWTH * low), low + 1)
        if (size >= high).sum() < FEWEST_NODES:
            high = size.max() + 1
        if (inside := (low <= size) & (size < high)).any():
            name = str(low) if high == low + 1 else f"{low} to {high - 1}"
            yield name, float(size[inside].mean()), tuple(radius[inside].tolist())
        low = high
