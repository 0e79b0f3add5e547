"""Shares each chunk of texts among several processes."""

import os
import signal
from collections.abc import Iterator, Sequence
from concurrent.futures import Executor
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from threading import Thread
from typing import Any

import psutil

from gainer_cli.errors import GainerError
from gainer_cli.runtime.cores import thread_limits, usable_cores
from gainer_cli.runtime.predictor import Predictor
from gainer_cli.runtime.scores import Scores
from gainer_cli.saved.model import SavedModel

_models: list[SavedModel] = []  # in a worker, the one that it was started with


@contextmanager
def predictor_on(saved: SavedModel, jobs: int) -> Iterator[Predictor[Any]]:
    """Yield a predictor on `jobs` processes. A graph's nodes depend on each other, and get one."""
    if jobs == 1 or saved.on_nodes:
        yield saved.predictor
        return
    from joblib.externals.loky import BrokenProcessPool, ProcessPoolExecutor

    start, limits = partial(_start, saved, os.getpid()), thread_limits(usable_cores() // jobs)
    try:
        with ProcessPoolExecutor(jobs, initializer=start, env=limits) as pool:
            yield Predictor(_SharedScorer(pool, jobs), saved.answering)
    except BrokenProcessPool:
        raise GainerError("A process died, probably out of memory. Use fewer --jobs.") from None


@dataclass(frozen=True)
class _SharedScorer:
    pool: Executor
    jobs: int

    def score(self, texts: Sequence[str], explain: bool = False) -> Scores:
        size = -(-len(texts) // self.jobs)
        shares = [texts[start : start + size] for start in range(0, len(texts), size or 1)]
        return Scores.joined(list(self.pool.map(partial(_score, explain=explain), shares or [[]])))


def _start(saved: SavedModel, parent: int) -> None:
    def end_with_the_parent() -> None:
        psutil.Process(parent).wait()
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    Thread(target=end_with_the_parent, daemon=True).start()
    _models.append(saved)


def _score(texts: Sequence[str], explain: bool) -> Scores:
    return _models[0].predictor.scorer.score(texts, explain)
