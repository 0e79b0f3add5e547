"""How many raw texts a trained model labels in a second, and how many of them rightly."""

import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from statistics import median

import numpy as np

from gainer_cli.artifacts.store import Artifact, NotBuiltError
from gainer_cli.errors import InputError
from gainer_cli.models.peers.peer import Peer
from gainer_cli.pipeline import Result, check
from gainer_cli.recipes.tuning import tuned
from gainer_cli.runtime.classifier import Classifier
from gainer_cli.runtime.predictor import Predictor
from gainer_cli.stages.train import loaded_model, predictor_of, setup_of, train
from gainer_cli.tasks.task import Task

WARMING_TEXTS = 64
SECONDS_TIMED = 2.0


def prediction_speed(task: Task) -> Result:
    """The training is cached, and the timing never is. It counts processor time, so a library
    that starts threads of its own pays for them."""
    if task.store.read_only:
        raise NotBuiltError
    config = task.config
    if config.task != "stc" or config.model.transductive or task.stored.has_tags:
        raise InputError("kind: speed times models that give new texts one label each.")
    check(config)
    task = tuned(task).task
    run, rows = train(task), task.rows.test
    texts, classify = task.all_items.take(rows).texts, _classifier(task, run)
    times: list[float] = []
    with _one_thread():
        classify(texts[:WARMING_TEXTS])
        while sum(times) < SECONDS_TIMED:
            started = time.process_time()
            given = classify(texts)
            times.append(time.process_time() - started)
    return {
        "path": str(run.path),
        "document_features": task.config.encoder.name,
        "test": {"accuracy": float((given == task.dataset.labels[rows]).mean())},
        "texts_per_second": len(texts) / median(times),
    }


def _classifier(task: Task, run: Artifact) -> Callable[[list[str]], np.ndarray]:
    """From raw texts to class numbers, as the model would run once saved."""
    model = loaded_model(task, run)
    if isinstance(model, Peer):
        return model.classify
    predictor = predictor_of(task, model, run)
    if scorer := model.standalone():
        numbered = replace(predictor.answering, values=list(range(task.stored.classes)))
        return Classifier(Predictor(scorer, numbered)).predict
    to_items = task.new_items(task.config, setup_of(task).parts)
    return lambda texts: predictor.answer(to_items(texts)).given


@contextmanager
def _one_thread() -> Iterator[None]:
    from threadpoolctl import threadpool_limits

    before, torch = dict(os.environ), sys.modules.get("torch")
    threads = torch and torch.get_num_threads()
    os.environ.update(OMP_NUM_THREADS="1", TOKENIZERS_PARALLELISM="false")
    try:
        if torch:
            torch.set_num_threads(1)
        with threadpool_limits(1):
            yield
    finally:
        os.environ.clear()
        os.environ.update(before)
        if torch:
            torch.set_num_threads(threads)
