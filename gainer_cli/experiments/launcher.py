"""Runs many configs to their test scores: in this process, on several cores, or on Slurm."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from gainer_cli.config.schema import RunConfig
from gainer_cli.config.workspace import Workspace
from gainer_cli.errors import GainerError, MissingDataError
from gainer_cli.progress import bar, warn
from gainer_cli.stages.pipeline import Result, find_result, run_stage


@dataclass(frozen=True)
class Launcher:
    kind: Literal["local", "slurm"] = "local"
    jobs: int = 1


@dataclass(frozen=True)
class Failure:
    error: str
    exit_status: int
    missing_data: bool = False


def attempt(config: RunConfig, workspace: Workspace) -> Result | Failure:
    try:
        return run_stage("eval", config, workspace)
    except GainerError as error:
        return Failure(str(error), error.exit_status, isinstance(error, MissingDataError))
    except Exception as error:  # one broken run must not end the others
        return Failure(f"{type(error).__name__}: {error}", 1)


def look_up(config: RunConfig, workspace: Workspace) -> Result | Failure | None:
    """A finished run's result, the reason why it cannot run, or None if it has yet to run."""
    try:
        result = find_result("eval", config, workspace)
    except GainerError as error:
        return Failure(str(error), error.exit_status, isinstance(error, MissingDataError))
    return result and result | {"seconds": 0.0}


def run_all(
    configs: Sequence[RunConfig], workspace: Workspace, launcher: Launcher
) -> list[Result | Failure]:
    """Finished runs are looked up, so an interrupted sweep resumes where it stopped."""
    outcomes = {
        i: found for i, config in enumerate(configs) if (found := look_up(config, workspace))
    }
    pending = {i: config for i, config in enumerate(configs) if i not in outcomes}
    with bar("Runs", len(configs)) as advance:
        advance(len(outcomes))
        finished = _launch(list(pending.values()), workspace, launcher) if pending else ()
        for (i, config), outcome in zip(pending.items(), finished, strict=True):
            outcomes[i] = outcome
            if isinstance(outcome, Failure):
                warn(f"{config.model.name} on {config.dataset.name} failed: {outcome.error}")
            advance()
    return [outcomes[i] for i in range(len(configs))]


def _launch(
    configs: list[RunConfig], workspace: Workspace, launcher: Launcher
) -> Iterator[Result | Failure]:
    if launcher.jobs == 1:
        return (attempt(config, workspace) for config in configs)
    from joblib import Parallel, cpu_count, delayed, parallel_config

    threads = max(cpu_count() // launcher.jobs, 1)
    with parallel_config("loky", inner_max_num_threads=threads):
        pool = Parallel(launcher.jobs, return_as="generator", batch_size=1)
        return pool(delayed(attempt)(config, workspace) for config in configs)
