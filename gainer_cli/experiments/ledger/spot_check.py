"""`reproduce --check` repeats a sample of the ledger's runs from nothing, and compares them."""

import random
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory

from gainer_cli.config.report_files import ReportSpec
from gainer_cli.errors import InputError
from gainer_cli.experiments.estimates import Estimates
from gainer_cli.experiments.job import Failure, Outcome
from gainer_cli.experiments.launcher import Launcher
from gainer_cli.experiments.ledger.ledger import Ledger, kind_of
from gainer_cli.experiments.ledger.records import RunRecord
from gainer_cli.experiments.plan import Request, cells_of
from gainer_cli.experiments.runs import Run, Runs, merged
from gainer_cli.reports.hardware import hardware

USUAL_MINUTES = 5
# One machine repeats a run exactly. Another rounds differently, which can change the best epoch.
SAME_MACHINE, OTHER_MACHINE = 0.002, 0.02


@dataclass(frozen=True)
class Candidate:
    """A recorded run, and the processor time that it will take to repeat."""

    cell: str
    run: Run
    record: RunRecord
    seconds: float


@dataclass(frozen=True)
class Comparison:
    """`difference` is the largest over the test scores. A run that failed has an `error`."""

    cell: str
    seed: int
    recorded: float
    measured: float | None
    difference: float | None
    agrees: bool
    error: str = ""


def spot_check(
    specs: dict[str, ReportSpec], request: Request, runs: Runs, ledger: Ledger
) -> Iterator[Comparison]:
    """Yield one run of each of as many random cells as the budget pays for, and of one at least."""
    candidates = list(_candidates(specs, request, ledger))
    if not candidates:
        remedy = "" if request.gpu else " Runs that were made on a GPU are checked only with --gpu."
        raise InputError(
            f"The ledger has no run of these cells with today's settings to check.{remedy}"
        )
    random.shuffle(candidates)
    left = max(60 * (request.budget or USUAL_MINUTES), min(each.seconds for each in candidates))
    with TemporaryDirectory(prefix="gainer-") as empty:
        anew = Runs(replace(runs.workspace, outputs=Path(empty)), Launcher())
        for each in candidates:
            if each.seconds <= left:
                anew.make([each.run])
                outcome = anew.outcome(each.run) or Failure("The run left no result.")
                if isinstance(outcome, dict):
                    left -= outcome.get("cost", {}).get("cpu_seconds", 0)
                yield _compared(each.cell, each.record, outcome)


def _candidates(
    specs: dict[str, ReportSpec], request: Request, ledger: Ledger
) -> Iterator[Candidate]:
    """A GPU draws other random numbers from a seed than a CPU, so a run keeps to its device."""
    estimates = Estimates(ledger)
    for name, spec in specs.items():
        for cell in cells_of(spec, request) if spec.kind == "scores" else ():
            found = [
                (run, record)
                for run in filter(request.selects, cell.runs())
                if (record := ledger.runs(kind_of(spec), run.settings).get(run.seed))
                and (request.gpu or not record.on_gpu)
                and ledger.has_settings_of(record, run.settings)
            ]
            for run, record in random.sample(found, min(len(found), 1)):
                device = ["device=cuda"] if record.on_gpu else []
                yield Candidate(
                    f"{name}, {cell.row.name} / {cell.column.name}",
                    replace(run, settings=merged(run.settings, device)),
                    record,
                    record.cpu_seconds or estimates.seconds(cell, run),
                )


def _compared(cell: str, record: RunRecord, outcome: Outcome) -> Comparison:
    recorded = {name: value for name, value in record.scores["test"].items() if name != "n"}
    first = next(iter(recorded))
    if isinstance(outcome, Failure):
        return Comparison(cell, record.seed, recorded[first], None, None, False, outcome.error)
    difference = max(abs(outcome["test"][name] - value) for name, value in recorded.items())
    agrees = difference <= (SAME_MACHINE if record.hardware == hardware() else OTHER_MACHINE)
    return Comparison(
        cell, record.seed, recorded[first], outcome["test"][first], difference, agrees
    )
