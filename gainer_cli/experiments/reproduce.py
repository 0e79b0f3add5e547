"""Makes the runs that a table or figure lacks, and builds it from their results."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from gainer_cli.config.report import ReportSpec
from gainer_cli.experiments import notes
from gainer_cli.experiments.cells import FAILED, filled, outcomes_of, status
from gainer_cli.experiments.plan import QUICK_SEEDS, PlannedCell, Request, check_overrides, plan
from gainer_cli.experiments.runs import Run, Runs
from gainer_cli.experiments.tuning import Choice, search_runs, tuned
from gainer_cli.progress import warn
from gainer_cli.reports.report import Plot, Report
from gainer_cli.reports.significance import compare


@dataclass(frozen=True)
class Reproduction:
    """`failed` counts broken runs. Data that is not at hand is no failure."""

    report: Report
    choices: list[Choice]
    failed: int


def reproduce(specs: dict[str, ReportSpec], request: Request, runs: Runs) -> Iterator[Reproduction]:
    """Each report as soon as it is finished. All are planned first, so a mistake costs no work."""
    for name, planned in _plans(specs, request, runs).items():
        spec, choices = specs[name], []
        if request.tune:
            searches = [run for cell in planned for run in _search(cell, spec, request)]
            runs.make([] if request.cached else searches)
            pairs = [tuned(cell, spec.tau_grid, runs) for cell in planned]
            planned, choices = [cell for cell, _ in pairs], [pick for _, pick in pairs if pick]
        wanted = [run for cell in planned if not cell.held for run in cell.runs()]
        # Seed by seed, so that a table that is cut short has something in every cell.
        wanted.sort(key=lambda run: run.seed)
        runs.make([] if request.cached else filter(request.selects, wanted))
        statuses = [status(found, cell) for cell in planned for found in outcomes_of(cell, runs)]
        report = _report(name, spec, planned, request, runs)
        yield Reproduction(report, choices, statuses.count(FAILED))


def list_runs(specs: dict[str, ReportSpec], request: Request, runs: Runs) -> list[dict[str, Any]]:
    """What --dry-run shows. A run that several cells share is listed once for each report."""
    entries = {}
    for name, planned in _plans(specs, request, runs).items():
        for cell in planned:
            searches = _search(cell, specs[name], request) if request.tune else []
            outcomes = [*map(runs.outcome, searches), *outcomes_of(cell, runs)]
            for run, outcome in zip([*searches, *cell.runs()], outcomes, strict=True):
                if request.selects(run):
                    entries[name, run] = {
                        "report": name,
                        "stage": run.stage,
                        "overrides": list(run.overrides),
                        "status": status(outcome, cell),
                    }
    return list(entries.values())


def _plans(
    specs: dict[str, ReportSpec], request: Request, runs: Runs
) -> dict[str, list[PlannedCell]]:
    plans = {name: plan(spec, request, runs) for name, spec in specs.items()}
    cells = [cell for planned in plans.values() for cell in planned]
    check_overrides(request.overrides, cells, runs)
    every_run = (run for cell in cells for run in cell.runs())
    if request.only and not any(map(request.selects, every_run)):
        warn("--only matches no run. --dry-run without it lists each run's overrides.")
    return plans


def _search(cell: PlannedCell, spec: ReportSpec, request: Request) -> list[Run]:
    return list(filter(request.selects, search_runs(cell, spec.tau_grid).values()))


def _report(
    name: str, spec: ReportSpec, planned: list[PlannedCell], request: Request, runs: Runs
) -> Report:
    seeds = QUICK_SEEDS if request.quick else spec.seeds
    cells = [cell for each in planned for cell in filled(each, spec, runs, seeds)]
    proposed, baselines = (
        [row.name for row in spec.rows if row.role == role] for role in ("proposed", "baseline")
    )
    return Report(
        name,
        f"{spec.title} (quick look)" if request.quick else spec.title,
        cells,
        spec.row_header,
        compare(cells, proposed, baselines),
        [
            *notes.reading_notes(spec, request, cells, seeds),
            *spec.notes,
            *notes.input_notes(planned, runs),
            *notes.failure_notes(planned, runs),
        ],
        Plot(**vars(spec.plot)) if spec.plot else None,
    )
