"""Coherence: attach against exact, 10 folds on 1,000 documents, and a very long document.

Needs WikiText-2 and the default encoder. Everything is built afresh in a temporary folder,
and the documents are encoded before any timing starts.
"""

import tempfile
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
from harness import at_least, at_most, best_seconds, report, run_gainer

from gainer_cli.config.compose import compose
from gainer_cli.config.workspace import Workspace
from gainer_cli.models import registry
from gainer_cli.models.base import Model
from gainer_cli.models.parts import Parts
from gainer_cli.pipeline import open_task
from gainer_cli.stages.train import setup_of, train
from gainer_cli.tasks.task import Task
from gainer_cli.text.sentences import split_sentences

DATASET = ("dataset=wikitext-shuffle", "coherence.features=encoder")
GRAPH_MODELS = ("structsim", "structsim-sgc", "sgr", "ngr")


def trained(task: Task, inference: str) -> Model:
    config = replace(task.config, inference=inference)
    model = registry.create(replace(setup_of(task), config=config))
    model.load(train(task).child("model"))
    return model


def attach_against_exact(task: Task) -> None:
    items = task.all_items.take(task.rows.test)
    attach, exact = (partial(trained(task, mode).predict, items) for mode in ("attach", "exact"))
    name = f"{task.config.model.name}, {len(items)} new documents"
    agreement = np.mean(attach().argmax(1) == exact().argmax(1))
    at_least(f"{name}, attach agrees with exact", 100 * agreement, 98, "%")
    report(f"{name}, attach against exact", best_seconds(attach), best_seconds(exact, 1), 20)


def long_document(task: Task) -> None:
    """From raw text to scores. The encoder reads only a document's start, so it is left out."""
    config = replace(task.config, encoder=replace(task.config.encoder, name=None))
    task = open_task(config, task.workspace)
    model, make_items = trained(task, "attach"), task.new_items(config, Parts())
    sentences = [sentence for text in task.texts()[::2] for sentence in split_sentences(text)]

    def seconds(length: int) -> float:
        text = " ".join(sentences[:length])
        return best_seconds(lambda: model.predict(make_items([text])))

    def counting_seconds(length: int) -> float:
        text = " ".join(sentences[:length])
        return best_seconds(lambda: make_items([text]), repeats=9)

    for what, measure in (("subgraphs and features", counting_seconds), ("prediction", seconds)):
        short, long = measure(100), measure(1000)
        name = f"{what}, 1,000 sentences ({long:.3f} s) over 100 ({short:.3f} s)"
        at_most(name, long / short, 12, "times")


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        workspace = Workspace(outputs=Path(folder))
        run_gainer("preprocess", *DATASET, "--outputs", folder)
        for name in GRAPH_MODELS:
            task = open_task(compose([*DATASET, f"model={name}", "split=random"]), workspace)
            attach_against_exact(task)
        long_document(task)
        _, seconds, _ = run_gainer("eval", *DATASET, "model=ngr", "--outputs", folder)
        at_most("ngr, 10 folds on 1,000 documents, features cached", seconds, 300, "s")


if __name__ == "__main__":
    main()
