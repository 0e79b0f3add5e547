"""One unit of work for a launcher, and what comes of it."""

from dataclasses import dataclass

from gainer_cli.artifacts.outputs import in_use
from gainer_cli.artifacts.store import Artifact, NotBuiltError, Store
from gainer_cli.config.schema import RunConfig
from gainer_cli.config.workspace import Workspace
from gainer_cli.datasets.loading import identify
from gainer_cli.errors import GainerError, MissingDataError
from gainer_cli.experiments.cost import with_cost
from gainer_cli.experiments.measurements import MEASUREMENTS
from gainer_cli.pipeline import Result, find_result, open_task, run_stage
from gainer_cli.tuning.device import fastest_device


@dataclass(frozen=True)
class Job:
    """`stage` is one of the five stages, or a key of MEASUREMENTS. `own` is the user's data."""

    config: RunConfig
    stage: str = "eval"
    own: Artifact | None = None

    def __str__(self) -> str:
        return f"{self.config.model.name} on {self.config.dataset.name}, seed {self.config.seed}"


@dataclass(frozen=True)
class Failure:
    error: str
    exit_status: int = 1
    missing_data: bool = False

    @classmethod
    def of(cls, error: Exception) -> "Failure":
        if isinstance(error, GainerError):
            return cls(str(error), error.exit_status, isinstance(error, MissingDataError))
        return cls(f"{type(error).__name__}: {error}")


Outcome = Result | Failure


def attempt(job: Job, workspace: Workspace) -> Outcome:
    try:
        device = fastest_device(job.config)
        if job.stage in MEASUREMENTS:
            measure = MEASUREMENTS[job.stage]
            with in_use(workspace.outputs):
                return with_cost(lambda: measure(open_task(job.config, workspace)), device)
        return with_cost(lambda: run_stage(job.stage, job.config, workspace, own=job.own), device)
    except Exception as error:  # one broken run must not end the others
        return Failure.of(error)


def look_up(job: Job, workspace: Workspace) -> Outcome | None:
    """A finished job's result, the reason why it cannot run, or None if it has yet to run."""
    try:
        if not job.own:  # absent files are the reason, whatever else is lacking
            identify(job.config.dataset, workspace)
        if job.stage in MEASUREMENTS:
            finished = Store(workspace.outputs, read_only=True)
            return MEASUREMENTS[job.stage](open_task(job.config, workspace, finished))
        result = find_result(job.stage, job.config, workspace, job.own)
    except NotBuiltError:
        return None
    except GainerError as error:
        return Failure.of(error)
    return result and result | {"seconds": 0.0}
