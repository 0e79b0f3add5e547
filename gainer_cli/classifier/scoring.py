"""`eval --model-dir`: a saved model's scores on new labelled rows."""

import time
from pathlib import Path
from typing import Any

import numpy as np

from gainer_cli.classifier.saved_model import SavedModel
from gainer_cli.classifier.table_input import answered, open_input
from gainer_cli.config.user_data import InputSpec
from gainer_cli.datasets.dataset import UNLABELLED
from gainer_cli.datasets.readers.user_table import some_of
from gainer_cli.errors import InputError
from gainer_cli.progress import note, warn
from gainer_cli.runtime.answering import Request
from gainer_cli.training.metrics import report


def score(folder: Path, file: Path, spec: InputSpec, label: str | None) -> dict[str, Any]:
    started, saved = time.perf_counter(), SavedModel.open(folder)
    label = label or saved.about.columns.label
    index = {name: i for i, name in enumerate(saved.classes)}
    labels, predicted, unlabelled = [], [], 0
    source = open_input(saved, file, spec, more=(label,))
    with source.table:
        place = source.table.position(label)
        for chunk, rows, answers in answered(source, saved.predictor, Request()):
            kept = [i for i, row in enumerate(chunk.rows) if row[place].strip()]
            labels += [index.setdefault(chunk.rows[i][place], len(index)) for i in kept]
            predicted += answers.ranked[kept, 0].tolist()
            unlabelled += len(chunk.rows) - len(kept)
            if saved.on_nodes:
                _warn_of_training_nodes(saved, rows.cells.take(kept).ids(source.spec.id, False))
    if not labels:
        raise InputError(f"Column '{label}' of {file} has no labels to score against.")
    if unlabelled:
        note(f"{unlabelled:,} row(s) have no label and are not scored.")
    if unseen := list(index)[len(saved.classes) :]:
        warn(
            f"{len(unseen)} label(s) are new to the model, and count as errors: {some_of(unseen)}."
        )
    return {
        "stage": "eval",
        "path": str(folder),
        "cached": False,
        "task": saved.about.task,
        "dataset": str(file),
        "model": saved.about.model,
        "seed": saved.about.config["seed"],
        "validation": saved.validation,
        "test": report(np.array(labels), np.array(predicted), list(index)),
        "seconds": round(time.perf_counter() - started, 3),
    }


def _warn_of_training_nodes(saved: SavedModel, ids: list[str]) -> None:
    nodes = zip(saved.about.ids or (), saved.about.node_labels or (), strict=True)
    learnt = {name for name, label in nodes if label != UNLABELLED}
    if count := sum(name in learnt for name in ids):
        warn(f"The model was trained on the labels of {count:,} of these nodes, which flatters it.")
