"""Turns the outcome of a run into a line of the ledger."""

import subprocess
from datetime import UTC, datetime
from functools import cache
from typing import Any

from gainer_cli import __version__
from gainer_cli.config.catalog import CONF
from gainer_cli.config.report_files import ReportSpec
from gainer_cli.experiments.filling import CONNECTIVITY, radius_bins
from gainer_cli.experiments.job import Failure, Job, Outcome
from gainer_cli.experiments.ledger.ledger import Key, Ledger, key_of, kind_of
from gainer_cli.experiments.ledger.records import MissingRecord, RunRecord
from gainer_cli.experiments.ledger.settings_line import changed_settings
from gainer_cli.experiments.notes import CORRELATIONS, inputs_of, portable
from gainer_cli.experiments.plan import PlannedCell
from gainer_cli.experiments.runs import Run, Runs
from gainer_cli.pipeline import Result
from gainer_cli.reports.hardware import hardware
from gainer_cli.reports.report import MEASURES, Spread
from gainer_cli.tuning.device import fastest_device

PARTS = ("validation", "test", "majority", "all", "train")
DECIMALS = 5


class Recorder:
    """With `anew`, what the ledger held before counts as missing, and is replaced."""

    def __init__(
        self, ledger: Ledger, specs: dict[str, ReportSpec], runs: Runs, anew: bool = False
    ) -> None:
        self.ledger, self._specs, self._runs, self._anew = ledger, specs, runs, anew
        self._renewed: set[Key] = set()
        self._commit = commit()

    def holds(self, table: str, run: Run) -> bool:
        """Whether the ledger has this run, with today's settings and behaviour."""
        kind = kind_of(self._specs[table])
        record = self.ledger.runs(kind, run.settings).get(run.seed)
        if self._anew and key_of(kind, run.settings) not in self._renewed:
            return False
        return record is not None and self.ledger.is_current(record, run.settings)

    def add(self, table: str, cell: PlannedCell, run: Run, outcome: Outcome) -> None:
        """A run that failed leaves no record."""
        job, workspace = self._runs.job(run), self._runs.workspace
        common: dict[str, Any] = {
            "table": table,
            "row": cell.row.name,
            "column": cell.column.name,
            "date": datetime.now(UTC).isoformat(timespec="milliseconds").removesuffix("+00:00"),
            "commit": self._commit,
        }
        if isinstance(outcome, Failure):
            record = MissingRecord(**common, missing=portable(outcome.error, workspace))
            known = record.cell in self.ledger.missing or record.cell in self.ledger.summaries
            if outcome.missing_data and not known and not self.holds(table, run):
                self.ledger.add(record)
        elif isinstance(job, Job) and not self.holds(table, run):
            kind = kind_of(self._specs[table])
            found = {
                "seconds": round(outcome["fit_seconds"], 2) if "fit_seconds" in outcome else None,
                "peak_memory_bytes": outcome.get("peak_memory_bytes"),
                "hardware": hardware(fastest_device(job.config)),
            }
            self.ledger.add(
                RunRecord(
                    **common | outcome.get("cost", found),
                    settings=changed_settings(job.config),
                    inputs=inputs_of(job, outcome, workspace),
                    engine=outcome.get("engine", ""),
                    fingerprint=self.ledger.fingerprints.of(job.config),
                    kind=kind,
                    overrides=list(run.settings),
                    seed=run.seed,
                    scores=_radii(outcome) if run.stage == "radii" else _scores(outcome),
                    anew=self._anew and key_of(kind, run.settings) not in self._renewed,
                )
            )
            self._renewed.add(key_of(kind, run.settings))


def _scores(result: Result) -> Result:
    """The values that a table can show."""
    scores: Result = {
        name: round(value, DECIMALS)
        for name, value in result.items()
        if name in MEASURES and isinstance(value, int | float)
    }
    scores |= {part: _scores(result[part]) for part in PARTS if part in result}
    return scores | ({"folds": list(map(_scores, result["folds"]))} if "folds" in result else {})


def _radii(result: Result) -> Result:
    """The bins of a figure, as a radius for each node would fill the ledger."""

    def row(name: str, x: float, radii: tuple[float, ...]) -> list[Any]:
        spread = Spread.of(radii)
        deviation = spread.deviation and round(spread.deviation, DECIMALS)
        return [name, round(x, DECIMALS), round(spread.centre, DECIMALS), deviation, spread.n]

    bins = {size: [row(*each) for each in radius_bins([result], size)] for size in CONNECTIVITY}
    return {"bins": bins} | {name: result.get(name) for name in CORRELATIONS.values()}


@cache
def commit() -> str:
    """With a + if the code or its settings have uncommitted changes. Outside git, the version."""

    def git(*words: str) -> str:
        command = ["git", "--no-optional-locks", "-C", str(CONF.parent), *words]
        return subprocess.run(command, capture_output=True, text=True, check=True).stdout.strip()

    if not (CONF.parent / ".git").exists():
        return __version__
    try:
        changed = git("status", "--porcelain", "gainer_cli", "conf")
        return git("rev-parse", "--short=7", "HEAD") + ("+" if changed else "")
    except (OSError, subprocess.CalledProcessError):
        return __version__
