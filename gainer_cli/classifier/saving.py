"""Writes a finished run as a saved model."""

import shutil
from collections.abc import Sequence
from dataclasses import asdict, replace

import numpy as np

from gainer_cli.artifacts.manifest import MANIFEST
from gainer_cli.artifacts.store import Artifact
from gainer_cli.classifier.about import About, FittedColumns
from gainer_cli.datasets.dataset import UNLABELLED
from gainer_cli.models import registry
from gainer_cli.runtime.answering import Answering
from gainer_cli.runtime.bundle import Bundle
from gainer_cli.runtime.classifier import ANSWERING, SCORER
from gainer_cli.runtime.text_scorer import TextScorer
from gainer_cli.stages.train import model_parts, setup_of
from gainer_cli.tasks.task import Task


def save_run(
    task: Task, run: Artifact, answering: Answering, overrides: Sequence[str], folder: Bundle
) -> None:
    parts, data = model_parts(task), task.workspace.user_data
    assert data, "a model is saved from the user's own table"
    exported = parts.get("exported")
    if scorer := _standalone(task, run):
        scorer.write(folder.child(SCORER))
        parts = {"encoder": parts["encoder"]} if exported and not scorer.encoder else {}
    else:
        run.check_all()
        shutil.copytree(run.path / "model", folder.path / "model")
    for name, part in parts.items():
        part.check_all()
        shutil.copytree(part.path, folder.path / "parts" / name, ignore=lambda *_: [MANIFEST])
    if "encoder" in parts:
        task.loaded_encoder.save(folder.path / "parts" / "encoder")

    labels, ids = task.dataset.get("labels"), task.dataset.get("ids")
    about = About(
        asdict(task.config),
        list(overrides),
        FittedColumns(data.label, data.text, data.id, data.features, data.format.header),
        list(parts),
        np.bincount(labels[labels != UNLABELLED], minlength=len(answering.classes)).tolist(),
        exported.get("precision") if exported else None,
        ids,
        labels.tolist() if ids else None,
    )
    folder.put("about", asdict(about))
    folder.child(ANSWERING).put_fields(answering)


def _standalone(task: Task, run: Artifact) -> TextScorer | None:
    model = registry.create(setup_of(task))
    scorer = model.standalone(run.child("model"))
    if scorer is None or task.config.keep_texts:
        return scorer
    view = replace(scorer.view, neighbours=replace(scorer.view.neighbours, texts=None))
    return replace(scorer, view=view)
