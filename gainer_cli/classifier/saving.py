"""Writes a finished run as a saved model."""

import shutil
from collections.abc import Sequence
from dataclasses import asdict

import numpy as np

from gainer_cli.artifacts.manifest import MANIFEST
from gainer_cli.artifacts.store import Artifact
from gainer_cli.classifier.about import About, FittedColumns
from gainer_cli.classifier.remembered import Remembered
from gainer_cli.datasets.copies import fingerprints
from gainer_cli.datasets.dataset import Dataset
from gainer_cli.graphs.stored import GraphRows
from gainer_cli.models.base import Model
from gainer_cli.runtime.answering import Answering
from gainer_cli.runtime.bundle import Bundle
from gainer_cli.runtime.classifier import ANSWERING, without_texts, write_scorer
from gainer_cli.runtime.text_scorer import TextScorer
from gainer_cli.stages.train import model_parts
from gainer_cli.tasks.task import Task
from gainer_cli.text.encodings import NamedEncoder
from gainer_cli.training.targets import target_of


def save_run(
    task: Task,
    run: Artifact,
    model: Model,
    answering: Answering,
    overrides: Sequence[str],
    folder: Bundle,
) -> None:
    parts, data = model_parts(task), task.workspace.user_data
    assert data, "a model is saved from the user's own table"
    exported = parts.get("exported")
    if scorer := model.standalone():
        write_scorer(scorer if task.config.keep_texts else without_texts(scorer), folder)
        unexported = exported and isinstance(scorer, TextScorer) and not scorer.encoder
        parts = {"encoder": parts["encoder"]} if unexported else {}
    else:
        run.check_all()
        shutil.copytree(run.path / "model", folder.path / "model")
    for name, part in parts.items():
        part.check_all()
        shutil.copytree(part.path, folder.path / "parts" / name, ignore=lambda *_: [MANIFEST])
    if "encoder" in parts:
        task.text.loaded_encoder.save(folder.path / "parts" / "encoder")

    labels, ids = task.dataset.labels, task.dataset.ids
    about = About(
        asdict(task.config),
        list(overrides),
        FittedColumns(
            data.label, data.text, data.id, data.features, data.format.header, data.more_labels
        ),
        list(parts),
        target_of(labels)
        .indicator(labels, len(answering.classes))
        .sum(axis=0)
        .astype(int)
        .tolist(),
        NamedEncoder.read(exported).precision if exported else None,
        ids,
        Dataset(labels, answering.classes).strata.tolist() if ids else None,
    )
    about.write(folder)
    answering.write(folder.child(ANSWERING))
    holds_rows = bool(ids or isinstance(scorer, TextScorer))
    several = holds_rows and data.more_files
    texts = None if ids else task.dataset.texts
    of_texts = task.config.model.graph == "text"
    held = GraphRows.open(task.graph).rows if of_texts else np.arange(len(labels))
    Remembered(
        labels[held].astype(np.int16 if labels.ndim == 1 else np.int8) if holds_rows else None,
        [file.name for file in data.files] if several else None,
        np.asarray(task.dataset.origins, np.int32)[held] if several else None,
        task.dataset.descriptions if data.classes else None,
        True if data.matrix and not ids else None,
        _fingerprints(task) if texts else None,
        held if holds_rows and len(held) < len(labels) else None,
    ).write(folder)


def _fingerprints(task: Task) -> np.ndarray:
    """Return those of the rows whose labels the model learnt from."""
    dataset, rows = task.dataset, task.rows.train
    rows = rows if dataset.weights is None else rows[dataset.weights[rows] > 0]
    return np.unique(fingerprints(dataset.texts or [], (dataset.cells or {}).values())[rows])
