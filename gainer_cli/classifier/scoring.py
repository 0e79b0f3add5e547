"""`eval --model-dir`: a saved model's scores on new labelled rows."""

import time
from pathlib import Path
from typing import Any

import numpy as np

from gainer_cli.classifier.predicting import ROWS_AT_ONCE
from gainer_cli.classifier.saved_model import SavedModel
from gainer_cli.classifier.table_input import open_input, predictions
from gainer_cli.config.user_data import InputSpec
from gainer_cli.datasets.dataset import UNLABELLED
from gainer_cli.datasets.readers.user_table import some_of
from gainer_cli.errors import InputError
from gainer_cli.progress import note, warn
from gainer_cli.training.metrics import report


def score(folder: Path, file: Path, spec: InputSpec, label: str | None) -> dict[str, Any]:
    started, saved = time.perf_counter(), SavedModel(folder)
    label = label or saved.about.columns.label
    index = {name: i for i, name in enumerate(saved.classes)}
    labels, predicted, unlabelled = [], [], 0
    table, spec = open_input(saved, file, spec, more=(label,))
    with table:
        place = table.position(label)
        for chunk, prediction in predictions(saved, table, spec, ROWS_AT_ONCE):
            kept = [i for i, row in enumerate(chunk.rows) if row[place].strip()]
            labels += [index.setdefault(chunk.rows[i][place], len(index)) for i in kept]
            predicted += prediction.probabilities.argmax(1)[kept].tolist()
            unlabelled += len(chunk.rows) - len(kept)
            if saved.on_nodes:
                _warn_of_training_nodes(saved, prediction.items.rows[kept])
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
        "task": saved.config.task,
        "dataset": str(file),
        "model": saved.config.model.name,
        "seed": saved.config.seed,
        "validation": saved.bundle.summary["validation"],
        "test": report(np.array(labels), np.array(predicted), list(index)),
        "seconds": round(time.perf_counter() - started, 3),
    }


def _warn_of_training_nodes(saved: SavedModel, rows: np.ndarray) -> None:
    learnt = np.flatnonzero(np.array(saved.about.node_labels) != UNLABELLED)
    if count := int(np.isin(rows, learnt).sum()):
        warn(f"The model was trained on the labels of {count:,} of these nodes, which flatters it.")
