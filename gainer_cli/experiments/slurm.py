"""Runs jobs as Slurm job arrays, through submitit. Results come back by the shared file system."""

import io
import shutil
import subprocess
import time
from collections.abc import Iterator, Mapping
from contextlib import redirect_stderr
from functools import partial
from typing import Any

from gainer_cli.config.slurm import SlurmConfig
from gainer_cli.config.workspace import Workspace
from gainer_cli.errors import GainerError, InputError
from gainer_cli.experiments.job import Failure, Job, Outcome, attempt
from gainer_cli.progress import note
from gainer_cli.runtime.cores import THREAD_VARIABLES

LOGS = "slurm"
POLL_SECONDS = {"slurm": 5.0, "local": 0.2}
# A network file system may show a job's result some time after the job has left the queue.
RESULT_DELAY_SECONDS = {"slurm": 60.0, "local": 0.0}
WARNING_SECONDS = 10
SILENT_SECONDS = 120.0


def run_on_slurm(
    jobs: Mapping[int, Job], workspace: Workspace, config: SlurmConfig
) -> Iterator[tuple[int, Outcome]]:
    executor, order = _executor(workspace, config), list(jobs)
    from submitit.core.utils import FailedJobError

    submitted: dict[int, Any] = {}
    try:
        for start in range(0, len(order), config.array_size):
            indices = order[start : start + config.array_size]
            with redirect_stderr(io.StringIO()):  # submitit prints a refusal, and raises it too
                array = executor.submit_array(
                    [partial(attempt, jobs[i], workspace) for i in indices]
                )
            submitted |= zip(indices, array, strict=True)
        note(f"Runs submitted: {len(order):,}. Their logs are in {workspace.outputs / LOGS}")
        yield from _collect(submitted, config.executor)
    except FailedJobError as error:
        raise InputError(
            f"Slurm refused the jobs: {'; '.join(str(error).strip().splitlines())}. "
            "Set launcher.partition, launcher.cpus and the other resources to fit the cluster."
        ) from None
    finally:
        for job in submitted.values():
            job.cancel(check=False)


def _executor(workspace: Workspace, config: SlurmConfig) -> Any:
    try:
        import submitit
    except ImportError:
        raise InputError("--launcher slurm needs submitit. Run `pip install submitit`.") from None
    if config.executor == "slurm" and not shutil.which("sbatch"):
        raise InputError(
            "There is no sbatch on this machine. Run the command on the cluster's login node, "
            "or use --jobs N in place of --launcher slurm."
        )
    setup = [*(f"export {name}={config.cpus}" for name in THREAD_VARIABLES), *config.setup]
    executor = submitit.AutoExecutor(workspace.outputs / LOGS, cluster=config.executor)
    wanted = {"partition": config.partition, "account": config.account}
    executor.update_parameters(
        name="gainer",
        timeout_min=config.minutes,
        cpus_per_task=config.cpus,
        slurm_mem=f"{round(1024 * config.memory_gb)}M",
        slurm_array_parallelism=config.at_once,
        slurm_signal_delay_s=WARNING_SECONDS,
        slurm_setup=setup,
        local_setup=setup,
        **({"gpus_per_node": config.gpus} if config.gpus else {}),
        **{f"slurm_{key}": str(value) for key, value in wanted.items() if value is not None},
    )
    return executor


def _collect(submitted: dict[int, Any], executor: str) -> Iterator[tuple[int, Outcome]]:
    """Takes each job out of `submitted` as it ends."""
    left_queue: dict[int, float] = {}
    last_news = time.monotonic()
    while submitted:
        time.sleep(POLL_SECONDS[executor])
        jobs, failure = list(submitted.values()), None
        try:
            alive = _alive(jobs, executor)
        except (OSError, subprocess.SubprocessError) as error:
            alive, failure = {job.job_id for job in jobs}, error
        now = time.monotonic()
        for index, job in list(submitted.items()):
            if job.job_id in alive:
                left_queue.pop(index, None)
            waited = job.job_id not in alive and (
                now - left_queue.setdefault(index, now) >= RESULT_DELAY_SECONDS[executor]
            )
            if waited or job.paths.result_pickle.exists():
                yield index, _outcome(submitted.pop(index))
        if failure is None or len(submitted) < len(jobs):
            last_news = now
        elif now - last_news >= SILENT_SECONDS:
            submitted.clear()  # they may be running well, so they are not cancelled
            cause = str(getattr(failure, "stderr", None) or failure).strip().partition("\n")[0]
            raise GainerError(
                f"squeue has failed for {SILENT_SECONDS:.0f} s ({cause}). The {len(jobs):,} "
                "unfinished job(s) were left alone. When they have ended, run the same command."
            )


def _alive(jobs: list[Any], executor: str) -> set[str]:
    """submitit asks sacct, which never answers on a cluster without accounting. squeue does."""
    if executor == "local":
        return {job.job_id for job in jobs if not job.done(force_check=True)}
    # Without --all, the jobs in a hidden partition are not listed.
    command = ["squeue", "--all", "--me", "--array", "--noheader", "--format=%i"]
    queue = subprocess.run(
        command, capture_output=True, text=True, check=True, timeout=SILENT_SECONDS
    )
    return set(queue.stdout.split())


def _outcome(job: Any) -> Outcome:
    from submitit.core.utils import UncompletedJobError

    paths = job.paths
    lost = Failure(
        f"Slurm job {job.job_id} ended without a result: it was cancelled, or ran out of "
        f"launcher.minutes or launcher.memory_gb. Its log is {paths.stderr}"
    )
    try:
        return job.result() if paths.result_pickle.exists() else lost
    except UncompletedJobError:
        return lost
    finally:
        paths.result_pickle.unlink(missing_ok=True)
        paths.submitted_pickle.unlink(missing_ok=True)
