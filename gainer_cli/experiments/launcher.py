"""Runs many jobs: in this process, on several cores, or on Slurm."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from gainer_cli.config.slurm import PREFIX, SlurmConfig, slurm_config
from gainer_cli.config.workspace import Workspace
from gainer_cli.errors import InputError
from gainer_cli.experiments.job import Failure, Job, Outcome, attempt, look_up
from gainer_cli.progress import bar, warn


@dataclass(frozen=True)
class Launcher:
    jobs: int = 1
    slurm: SlurmConfig | None = None


def choose_launcher(
    kind: str, jobs: int, overrides: Sequence[str], config_dir: Path | None = None
) -> tuple[Launcher, list[str]]:
    """The launcher that the `launcher.*` overrides describe, and the other overrides."""
    resources = [override for override in overrides if override.startswith(PREFIX)]
    others = [override for override in overrides if override not in resources]
    if kind == "slurm":
        at_once = [f"{PREFIX}at_once={jobs}"] if jobs > 1 else []
        return Launcher(slurm=slurm_config([*at_once, *resources], config_dir)), others
    if resources:
        raise InputError(f"{resources[0]} is a resource of a Slurm job. Add --launcher slurm.")
    return Launcher(jobs), others


def run_all(
    jobs: Sequence[Job],
    workspace: Workspace,
    launcher: Launcher,
    on_outcome: Callable[[int, Outcome], None] = lambda *_: None,
) -> list[Outcome]:
    """Finished jobs are looked up, so an interrupted sweep resumes where it stopped."""
    outcomes = {i: found for i, job in enumerate(jobs) if (found := look_up(job, workspace))}
    pending = {i: job for i, job in enumerate(jobs) if i not in outcomes}
    for i, outcome in outcomes.items():
        on_outcome(i, outcome)
    with bar("Runs", len(jobs)) as advance:
        advance(len(outcomes))
        for i, outcome in _launch(pending, workspace, launcher) if pending else ():
            outcomes[i] = outcome
            on_outcome(i, outcome)
            if isinstance(outcome, Failure):
                warn(f"{jobs[i]} failed: {outcome.error}")
            advance()
    return [outcomes[i] for i in range(len(jobs))]


def _launch(
    jobs: Mapping[int, Job], workspace: Workspace, launcher: Launcher
) -> Iterator[tuple[int, Outcome]]:
    if launcher.slurm:
        from gainer_cli.experiments.slurm import run_on_slurm

        return run_on_slurm(jobs, workspace, launcher.slurm)
    if launcher.jobs > 1:
        from gainer_cli.experiments.processes import run_in_processes

        return run_in_processes(jobs, workspace, launcher.jobs)
    return ((i, attempt(job, workspace)) for i, job in jobs.items())
