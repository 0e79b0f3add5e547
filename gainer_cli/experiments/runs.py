"""The runs of a table by their overrides, each composed and looked up once."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace

from gainer_cli.config.compose import compose
from gainer_cli.config.overrides import parse
from gainer_cli.config.workspace import Workspace
from gainer_cli.errors import InputError
from gainer_cli.experiments.job import Failure, Job, Outcome, look_up
from gainer_cli.experiments.launcher import Launcher, run_all

Overrides = tuple[str, ...]


@dataclass(frozen=True)
class Run:
    stage: str
    settings: Overrides
    seed: int = 0

    @property
    def overrides(self) -> Overrides:
        return (*self.settings, f"seed={self.seed}")


class Runs:
    def __init__(self, workspace: Workspace, launcher: Launcher) -> None:
        self.workspace, self._launcher = workspace, launcher
        self._jobs: dict[Run, Job | Failure] = {}
        self._outcomes: dict[Run, Outcome | None] = {}

    def job(self, run: Run) -> Job | Failure:
        """--vectors FILE would mean vectors=glove for all. Here it serves the runs that ask."""
        if run not in self._jobs:
            workspace = replace(self.workspace, vectors_file=None)
            try:
                self._jobs[run] = Job(compose(run.overrides, workspace), run.stage)
            except InputError as error:
                self._jobs[run] = Failure.of(error)
        return self._jobs[run]

    def outcome(self, run: Run) -> Outcome | None:
        """None for a run that has yet to be made."""
        if run not in self._outcomes:
            job = self.job(run)
            self._outcomes[run] = look_up(job, self.workspace) if isinstance(job, Job) else job
        return self._outcomes[run]

    def finished(self, run: Run) -> bool:
        """Looking a run up may ask a hub for its encoder, so the folders' names are tried first."""
        job = self.job(run)
        if isinstance(job, Failure):
            return False
        pattern = f"{job.config.dataset.name}-{job.config.model.name}-*"
        folders = (self.workspace.outputs / "eval").glob(pattern)
        return any(folders) and isinstance(self.outcome(run), dict)

    @property
    def in_parallel(self) -> bool:
        return self._launcher != Launcher()

    def make(
        self, runs: Iterable[Run], on_outcome: Callable[[Run, Outcome], None] = lambda *_: None
    ) -> None:
        """`on_outcome` hears of each run as soon as it ends, or is found."""
        jobs: dict[Run, Job] = {}
        for run in dict.fromkeys(runs):
            if (found := self.outcome(run)) is not None:
                on_outcome(run, found)
            elif isinstance(job := self.job(run), Job):
                jobs[run] = job
        if jobs:
            order = list(jobs)
            outcomes = run_all(
                list(jobs.values()),
                self.workspace,
                self._launcher,
                lambda i, outcome: on_outcome(order[i], outcome),
            )
            # Other overrides may name the same runs, so what was missing is looked up anew.
            self._outcomes = {run: found for run, found in self._outcomes.items() if found}
            self._outcomes.update(zip(jobs, outcomes, strict=True))


def merged(*layers: Iterable[str]) -> Overrides:
    """One override for each key, from the last layer that sets it."""
    by_key = {next(iter(parse([text]))): text for layer in layers for text in layer}
    return tuple(by_key.values())
