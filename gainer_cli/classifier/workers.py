"""Shares each chunk of texts among several processes."""

import os
import signal
from collections.abc import Iterator, Sequence
from concurrent.futures import Executor, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from multiprocessing import get_context, parent_process
from threading import Thread
from typing import Any

from gainer_cli.classifier.saved_model import SavedModel
from gainer_cli.errors import GainerError
from gainer_cli.runtime.cores import usable_cores
from gainer_cli.runtime.predictor import Predictor
from gainer_cli.runtime.scores import Scores

THREAD_VARIABLES = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS")

_models: list[SavedModel] = []


@contextmanager
def predictor_on(saved: SavedModel, jobs: int) -> Iterator[Predictor[Any]]:
    """A graph's nodes depend on each other, so they stay in one process."""
    if jobs == 1 or saved.on_nodes:
        yield saved.predictor
        return
    # Libraries read these as they load, which in a new process is before any code of ours runs.
    before = dict(os.environ)
    os.environ.update(dict.fromkeys(THREAD_VARIABLES, str(max(usable_cores() // jobs, 1))))
    try:
        with ProcessPoolExecutor(jobs, get_context("spawn"), _start, (saved,)) as pool:
            yield Predictor(_SharedScorer(pool, jobs), saved.answering)
    except BrokenProcessPool:
        raise GainerError("A process died, probably out of memory. Use fewer --jobs.") from None
    finally:
        os.environ.clear()
        os.environ.update(before)


@dataclass(frozen=True)
class _SharedScorer:
    pool: Executor
    jobs: int

    def score(self, texts: Sequence[str], explain: bool = False) -> Scores:
        size = -(-len(texts) // self.jobs)
        shares = [texts[start : start + size] for start in range(0, len(texts), size or 1)]
        return Scores.joined(list(self.pool.map(partial(_score, explain=explain), shares or [[]])))


def _start(saved: SavedModel) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    Thread(target=_end_with_the_parent, daemon=True).start()
    _models.append(saved)


def _end_with_the_parent() -> None:
    if parent := parent_process():
        parent.join()
        os._exit(1)


def _score(texts: Sequence[str], explain: bool) -> Scores:
    return _models[0].predictor.scorer.score(texts, explain)
