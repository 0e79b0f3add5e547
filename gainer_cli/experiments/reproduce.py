"""Makes the runs that a table or figure lacks, and builds it from their results."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from gainer_cli.config.report_files import ReportSpec
from gainer_cli.experiments import notes, schedule
from gainer_cli.experiments.estimates import Estimates
from gainer_cli.experiments.filling import FAILED, assembled, filled, outcomes_of, status
from gainer_cli.experiments.job import Failure, Job, Outcome
from gainer_cli.experiments.ledger.ledger import TIMING, Ledger, kind_of
from gainer_cli.experiments.ledger.recorded import recorded
from gainer_cli.experiments.ledger.recorder import Recorder
from gainer_cli.experiments.missing_inputs import warn_of_missing_inputs
from gainer_cli.experiments.plan import (
    QUICK_MINUTES,
    QUICK_SEEDS,
    PlannedCell,
    Request,
    check_overrides,
    plan,
)
from gainer_cli.experiments.runs import Run, Runs
from gainer_cli.experiments.schedule import Work
from gainer_cli.experiments.tau_search import Choice, search_runs, tuned
from gainer_cli.progress import note, track, warn
from gainer_cli.reports.report import Report

Specs = dict[str, ReportSpec]
Plans = dict[str, list[PlannedCell]]


@dataclass(frozen=True)
class Reproduction:
    """`failed` counts broken runs. Data that is not at hand is no failure."""

    report: Report
    choices: list[Choice]
    failed: int


def reproduce(specs: Specs, request: Request, runs: Runs, ledger: Ledger) -> Iterator[Reproduction]:
    """Each report as soon as it is finished. All are planned first, so a mistake costs no work.

    The ledger gives the estimates of time, and no value.
    """
    plans, estimates = _plans(specs, request, runs), Estimates(ledger, runs.finished)
    if not request.cached:
        warn_of_missing_inputs(_wanted(plans, request), runs, fetch=True)
    if not (request.cached or request.quick):
        work = _unfinished(plans, request, runs)
        schedule.announce(work, estimates, request.budget)
        if request.budget is not None:
            schedule.fill(work, runs, estimates, request.budget, lambda *_: None)
    for name, planned in plans.items():
        spec, choices = specs[name], []
        if request.tune:
            searches = [run for cell in planned for run in _search(cell, spec, request)]
            runs.make([] if request.cached else searches)
            pairs = [tuned(cell, spec.tau_grid, runs) for cell in planned]
            planned, choices = [cell for cell, _ in pairs], [pick for _, pick in pairs if pick]
        if request.quick and not request.cached:
            work = _unfinished({name: planned}, request, runs)
            schedule.fill(work, runs, estimates, QUICK_MINUTES, lambda *_: None)
        elif not request.cached and request.budget is None:
            runs.make(filter(request.selects, _in_order(planned, estimates)))
        statuses = [status(found, cell) for cell in planned for found in outcomes_of(cell, runs)]
        report = _report(name, spec, planned, request, runs)
        yield Reproduction(report, choices, statuses.count(FAILED))


def record(specs: Specs, request: Request, runs: Runs, recorder: Recorder) -> list[Reproduction]:
    """Adds each run that the ledger lacks as soon as it ends, and gives the ledger's reports."""
    ledger, failures = recorder.ledger, dict.fromkeys(specs, 0)
    estimates = Estimates(ledger, runs.finished)

    def add(work: Work, run: Run, outcome: Outcome) -> None:
        recorder.add(work.table, work.cell, run, outcome)
        failures[work.table] += status(outcome, work.cell) == FAILED

    left = []
    for work in track(_unrecorded(specs, request, runs, recorder), "Looking for finished runs"):
        found = {run: outcome for run in work.runs if (outcome := runs.outcome(run))}
        for run, outcome in found.items():
            add(work, run, outcome)
        left.append(work.without(set(found)))
    if not request.cached:
        warn_of_missing_inputs(left, runs, fetch=True)
        schedule.announce(left, estimates, request.budget)
        schedule.fill(left, runs, estimates, request.budget, add)
    ledger.tidy()
    ledger.fingerprints.save()
    return [replace(each, failed=failures[each.report.name]) for each in from_ledger(specs, ledger)]


def from_ledger(specs: Specs, ledger: Ledger) -> list[Reproduction]:
    estimates = Estimates(ledger)
    tables = [recorded(name, spec, ledger, estimates) for name, spec in specs.items()]
    return [Reproduction(table.report, [], 0) for table in tables]


def list_runs(
    specs: Specs, request: Request, runs: Runs, ledger: Ledger, recorder: Recorder | None = None
) -> list[dict[str, Any]]:
    """What --dry-run shows. A run that several cells share is listed once for each report."""
    plans, entries = _plans(specs, request, runs), {}
    estimates = Estimates(ledger, runs.finished)
    warn_of_missing_inputs(_wanted(plans, request), runs, fetch=False)
    over_budget: set[Run] = set()
    counted: set[Run] = set()
    if request.budget is not None:
        if recorder:
            work = [_unmade(each, runs) for each in _unrecorded(specs, request, runs, recorder)]
        else:
            work = _unfinished(plans, request, runs)
        fit = schedule.fitting(work, estimates, 60 * request.budget)
        over_budget = {r for each in work for r in each.runs} - {r for e in fit for r in e.runs}
    for name, planned in plans.items():
        for cell in planned:
            searches = _search(cell, specs[name], request) if request.tune else []
            for run in filter(request.selects, [*searches, *cell.runs()]):
                if recorder and recorder.holds(name, run):
                    state = "recorded"
                elif cell.held and not runs.finished(run):
                    state = cell.held
                else:
                    state = "over budget" if run in over_budget else status(runs.outcome(run), cell)
                waits = state in ("not run", "over budget")
                costs = estimates.costs(cell, [run]) if waits else {}
                seconds = sum(costs[each] for each in costs if each == run or each not in counted)
                counted.update(costs)
                entries[name, run] = {
                    "report": name,
                    "stage": run.stage,
                    "overrides": list(run.overrides),
                    "status": state,
                    "estimated_seconds": round(seconds, 1) if waits else None,
                }
    return list(entries.values())


def _plans(specs: Specs, request: Request, runs: Runs) -> Plans:
    plans = {name: plan(spec, request, runs) for name, spec in specs.items()}
    cells = [cell for planned in plans.values() for cell in planned]
    check_overrides(request.overrides, cells, runs)
    every_run = (run for cell in cells for run in cell.runs())
    if request.only and not any(map(request.selects, every_run)):
        warn("--only matches no run. --dry-run without it lists each run's overrides.")
    return plans


def _wanted(plans: Plans, request: Request) -> Iterator[Work]:
    for name, planned in plans.items():
        for cell in planned:
            if not cell.held:
                yield Work(name, cell, tuple(filter(request.selects, cell.runs())))


def _unmade(work: Work, runs: Runs) -> Work:
    return work.without({run for run in work.runs if runs.outcome(run)})


def _unfinished(plans: Plans, request: Request, runs: Runs) -> list[Work]:
    return [_unmade(work, runs) for work in _wanted(plans, request)]


def _unrecorded(specs: Specs, request: Request, runs: Runs, recorder: Recorder) -> list[Work]:
    plans = _plans(specs, replace(request, cached=False), runs)
    for name, spec in specs.items():
        if kind_of(spec) in (TIMING, "speed") and len(specs) > 1:
            note(f"{name} shows times, so it is recorded only by name. Use an idle machine.")
            del plans[name]
    return [
        lacking
        for work in _wanted(plans, request)
        if (lacking := work.without({r for r in work.runs if recorder.holds(work.table, r)})).runs
    ]


def _in_order(planned: list[PlannedCell], estimates: Estimates) -> list[Run]:
    """Seed by seed, so that a table that is cut short has something in most cells, and then the
    long runs from the shortest on."""
    seconds = {run: estimates.total(c, [run]) for c in planned if not c.held for run in c.runs()}
    return sorted(seconds, key=lambda run: (max(seconds[run], schedule.LONG_SECONDS), run.seed))


def _search(cell: PlannedCell, spec: ReportSpec, request: Request) -> list[Run]:
    return list(filter(request.selects, search_runs(cell, spec.tau_grid).values()))


def _report(
    name: str, spec: ReportSpec, planned: list[PlannedCell], request: Request, runs: Runs
) -> Report:
    seeds = QUICK_SEEDS if request.quick else spec.seeds
    cells = [cell for each in planned for cell in filled(each, spec, runs, seeds)]
    if request.quick:
        spec = replace(spec, title=f"{spec.title} (quick look)")
    if request.quick and spec.kind != "statistics":
        cells = [replace(cell, published=None) for cell in cells]
    used, failures = [], []
    for cell in planned:
        for run, outcome in zip(cell.runs(), outcomes_of(cell, runs), strict=True):
            if isinstance(outcome, Failure):
                failures.append((cell, notes.portable(outcome.error, runs.workspace)))
            elif outcome and isinstance(job := runs.job(run), Job):
                inputs = notes.inputs_of(job, outcome, runs.workspace)
                used.append(notes.Used(cell, inputs, outcome, outcome.get("engine", "")))
    every_note = [
        *notes.reading_notes(spec, request, cells, seeds),
        *spec.notes,
        *notes.input_notes(used),
        *notes.failure_notes(failures),
    ]
    return assembled(name, spec, cells, every_note)
