"""Writes a finished run as a saved model."""

import shutil
from collections.abc import Sequence
from dataclasses import asdict, replace

import numpy as np

from gainer_cli.artifacts.manifest import MANIFEST
from gainer_cli.artifacts.store import Artifact
from gainer_cli.classifier.about import About, FittedColumns
from gainer_cli.classifier.saved_rows import SavedRows
from gainer_cli.config.user_data import UserData
from gainer_cli.datasets.copies import fingerprints
from gainer_cli.datasets.dataset import Dataset
from gainer_cli.models.base import Model
from gainer_cli.runtime.answering import Answering
from gainer_cli.runtime.bundle import Bundle
from gainer_cli.runtime.classifier import ANSWERING, RuntimeScorer, write_scorer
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
    if scorer := _standalone(model, task.config.keep_texts):
        write_scorer(scorer, folder)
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
    holds_rows = bool(ids) or (isinstance(scorer, TextScorer) and task.config.keep_texts)
    _rows(task, data, holds_rows).write(folder)


def _rows(task: Task, data: UserData, with_labels: bool) -> SavedRows:
    dataset, rows = task.dataset, SavedRows()
    if (texts := dataset.texts) and not dataset.ids:
        rows = SavedRows(np.unique(fingerprints(texts[row] for row in task.rows.train)))
    if with_labels:
        small = np.int16 if dataset.labels.ndim == 1 else np.int8
        rows = replace(rows, labels=dataset.labels.astype(small))
    if with_labels and data.more_files:
        files = [file.name for file in data.files]
        rows = replace(rows, files=files, origins=np.asarray(dataset.origins, np.int32))
    return rows


def _standalone(model: Model, keep_texts: bool) -> RuntimeScorer | None:
    scorer = model.standalone()
    if not isinstance(scorer, TextScorer) or keep_texts:
        return scorer
    view = replace(scorer.view, neighbours=replace(scorer.view.neighbours, texts=None))
    return replace(scorer, view=view)
