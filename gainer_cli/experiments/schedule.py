"""Makes the runs that cells lack, the cheapest cell first, within a budget of processor time."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from gainer_cli.experiments.estimates import Estimates, duration
from gainer_cli.experiments.job import Failure, Outcome
from gainer_cli.experiments.plan import PlannedCell
from gainer_cli.experiments.runs import Run, Runs
from gainer_cli.progress import note

LONG_SECONDS = 180
MOST_LINES = 12


@dataclass(frozen=True)
class Work:
    """The runs that one cell lacks."""

    table: str
    cell: PlannedCell
    runs: tuple[Run, ...]

    def __str__(self) -> str:
        return f"{self.table}, {self.cell.row.name} / {self.cell.column.name}"

    def without(self, done: set[Run]) -> "Work":
        left = tuple(run for run in self.runs if run not in done)
        return Work(self.table, self.cell, left)


def fitting(work: Sequence[Work], estimates: Estimates, seconds: float) -> Iterator[Work]:
    """Whole cells, in the order in which they would run."""
    priced = [(each, estimates.costs(each.cell, each.runs)) for each in work if each.runs]
    counted: set[Run] = set()
    for each, costs in sorted(priced, key=lambda pair: sum(pair[1].values())):
        cost = sum(costs[run] for run in costs if run not in counted)
        if cost <= seconds:
            seconds -= cost
            counted.update(costs)
            yield each


def announce(work: Sequence[Work], estimates: Estimates, minutes: float | None) -> None:
    """Says what is about to run, and names the cells that take long."""
    seconds = math.inf if minutes is None else 60 * minutes
    chosen, waiting = list(fitting(work, estimates, seconds)), [each for each in work if each.runs]
    if not waiting:
        return
    priced = [(each, estimates.costs(each.cell, each.runs)) for each in chosen]
    run_seconds = {run: cost for _, costs in priced for run, cost in costs.items()}
    total = f"about {duration(sum(run_seconds.values()))} of processor time"
    if minutes is not None:
        fit = f"{len(chosen):,} of {len(waiting):,} cells that lack runs fit the budget"
        note(f"{fit}: {total}." if chosen else f"{fit}. --dry-run without it gives their times.")
    elif sum(run_seconds.values()) > LONG_SECONDS:
        note(f"{len(run_seconds):,} runs will take {total}. --budget MINUTES runs what fits.")
    long = [(each, costs) for each, costs in priced if max(costs.values()) > LONG_SECONDS]
    if len(long) > MOST_LINES:
        note(f"The {MOST_LINES} longest of {len(long)} long cells (--dry-run lists all):")
    for each, costs in long[-MOST_LINES:]:
        note(f"  {each}: about {duration(sum(costs.values()))}")


def fill(
    work: Sequence[Work],
    runs: Runs,
    estimates: Estimates,
    minutes: float | None,
    on_outcome: Callable[[Work, Run, Outcome], None],
) -> None:
    """Each finished run corrects the estimates. A run that has started is never cut short."""
    left = math.inf if minutes is None else 60 * minutes
    done: set[Run] = set()

    def finish(run: Run, outcome: Outcome) -> None:
        nonlocal left
        done.add(run)
        askers = [each for each in work if run in each.runs]
        for each in askers:
            on_outcome(each, run, outcome)
        if isinstance(outcome, Failure):
            done.update(other for e in askers for other in e.runs if other.settings == run.settings)
        elif "cost" in outcome:
            seconds = outcome["cost"]["cpu_seconds"]
            left -= seconds
            estimates.learn(run, seconds)
            note(f"{askers[0]}, seed {run.seed}: {duration(seconds)}")

    while chosen := list(fitting([each.without(done) for each in work], estimates, left)):
        batch = list(dict.fromkeys(run for each in chosen for run in each.runs))
        runs.make(batch if runs.in_parallel else batch[:1], finish)
