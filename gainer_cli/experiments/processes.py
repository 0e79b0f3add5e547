"""Runs jobs in worker processes on this machine."""

from collections import deque
from collections.abc import Iterator, Mapping
from concurrent.futures import FIRST_COMPLETED, Future, wait

from joblib.externals.loky import BrokenProcessPool, ProcessPoolExecutor

from gainer_cli.config.workspace import Workspace
from gainer_cli.experiments.cost import threads_each
from gainer_cli.experiments.job import Failure, Job, Outcome, attempt
from gainer_cli.runtime.cores import thread_limits

# A worker whose parent was killed ends after this long without work.
IDLE_SECONDS = 60
DIED = "Its process was killed, most likely for lack of memory. Try again with fewer --jobs."


def run_in_processes(
    jobs: Mapping[int, Job], workspace: Workspace, workers: int
) -> Iterator[tuple[int, Outcome]]:
    """Each worker is a pool of one, so that a killed process takes no other job with it."""
    waiting, workers = deque(jobs), min(workers, len(jobs))
    # TTY_COMPATIBLE keeps the workers' progress bars from drawing over one another.
    env = thread_limits(threads_each(workers)) | {"TTY_COMPATIBLE": "0"}
    idle: list[ProcessPoolExecutor] = []
    running: dict[Future[Outcome], tuple[int, ProcessPoolExecutor]] = {}
    try:
        while waiting or running:
            while waiting and len(running) < workers:
                index = waiting.popleft()
                worker = (
                    idle.pop() if idle else ProcessPoolExecutor(1, timeout=IDLE_SECONDS, env=env)
                )
                running[worker.submit(attempt, jobs[index], workspace)] = index, worker
            future = wait(running, return_when=FIRST_COMPLETED).done.pop()
            index, worker = running.pop(future)
            if isinstance(future.exception(), BrokenProcessPool):
                worker.shutdown(kill_workers=True)
                yield index, Failure(DIED)
            else:
                idle.append(worker)
                yield index, future.result()
    finally:
        for worker in idle:
            worker.shutdown()
        for _, worker in running.values():
            worker.shutdown(kill_workers=True)
