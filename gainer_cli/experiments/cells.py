"""Fills a planned cell from the results of its runs. The paper's figure only rides along."""

from collections.abc import Iterator
from dataclasses import replace
from statistics import mean

import numpy as np

from gainer_cli.config.report import ReportSpec
from gainer_cli.errors import InputError
from gainer_cli.experiments.job import Failure, Outcome
from gainer_cli.experiments.plan import PlannedCell
from gainer_cli.experiments.runs import Overrides, Runs
from gainer_cli.reports.report import MEASURES, Cell, Quoted
from gainer_cli.stages.pipeline import Result

NOT_RUN, MISSING_DATA, FAILED = "not run", "missing data", "failed"
BIN_GROWTH = 1.5
FEWEST_NODES = 5


def outcomes_of(
    planned: PlannedCell, runs: Runs, settings: Overrides | None = None
) -> list[Outcome | None]:
    each = planned.runs(settings)
    return [None if planned.held and not runs.finished(run) else runs.outcome(run) for run in each]


def status(outcome: Outcome | None, planned: PlannedCell) -> str:
    if isinstance(outcome, Failure):
        return MISSING_DATA if outcome.missing_data else FAILED
    return "cached" if outcome else planned.held or NOT_RUN


def filled(planned: PlannedCell, spec: ReportSpec, runs: Runs, usual_seeds: int) -> Iterator[Cell]:
    """One cell for each measure. A cell with other than the `usual_seeds` says how many it has."""
    row, column = planned.row, planned.column
    finished = {
        settings: [
            found for found in outcomes_of(planned, runs, settings) if isinstance(found, dict)
        ]
        for settings in planned.candidates
    }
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
        runs=tuple(part["path"] for part in parts),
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


def _read(result: Result, part: str, measure: str) -> float:
    values = result | result.get(part, {})
    if not isinstance(values.get(measure), int | float):
        raise InputError(f"These runs give no '{measure}'. Check the table's kind and measures.")
    return values[measure]


def _best_on_validation(finished: dict[Overrides, list[Result]]) -> Overrides:
    def score(settings: Overrides) -> float:
        results = finished[settings]
        return mean(result["validation"]["accuracy"] for result in results) if results else -1

    return max(finished, key=score) if len(finished) > 1 else next(iter(finished), ())


def _reason(planned: PlannedCell, runs: Runs) -> str:
    found = {status(outcome, planned) for outcome in outcomes_of(planned, runs)}
    return planned.held or next(each for each in (FAILED, NOT_RUN, MISSING_DATA) if each in found)


def _remark(
    planned: PlannedCell, finished: dict[Overrides, list[Result]], best: Overrides, usual_seeds: int
) -> str:
    remarks, seeds = [], len(finished[best])
    if len(finished) > 1:
        measured = sum(map(bool, finished.values()))
        remarks.append(f"{finished[best][0]['model']}, best of {measured}")
    if seeds < planned.seeds:
        remarks.append(f"{seeds} of {planned.seeds} seeds")
    elif seeds != usual_seeds:
        remarks.append(f"{seeds} seed{'s' * (seeds > 1)}")
    return "; ".join(remarks)


def _binned_radii(base: Cell, results: list[Result]) -> Iterator[Cell]:
    """The column is named `degree` or `two_hop`. Few nodes are well connected, so bins widen."""
    if base.column not in ("degree", "two_hop"):
        raise InputError("The column of a figure with kind: radii is degree or two_hop.")
    size, radius = np.concatenate([result[base.column] for result in results], axis=1)
    low = 1
    while low <= size.max():
        high = max(int(BIN_GROWTH * low), low + 1)
        if (size >= high).sum() < FEWEST_NODES:
            high = size.max() + 1
        if (inside := (low <= size) & (size < high)).any():
            yield replace(
                base,
                column=str(low) if high == low + 1 else f"{low} to {high - 1}",
                samples=tuple(radius[inside].tolist()),
                over="nodes",
                x=float(size[inside].mean()),
            )
        low = high
