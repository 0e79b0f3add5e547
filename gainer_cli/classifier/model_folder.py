"""A saved model: one folder that needs neither the training file nor `outputs/`.

manifest.json   the format version, the assessment, and every file's checksum
about.json      the settings, classes, class prior, temperature and input columns
parts/NAME/     what the earlier stages built: graph, radii, tokenizer, encoder weights
model/          what training learnt
"""

import json
import os
import shutil
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np

from gainer_cli import __version__
from gainer_cli.artifacts.atomic import replacing
from gainer_cli.artifacts.bundle import Bundle
from gainer_cli.artifacts.hashing import files_under
from gainer_cli.artifacts.manifest import MANIFEST, SealedBundle, seal
from gainer_cli.artifacts.store import Artifact
from gainer_cli.classifier.saved_settings import read_settings
from gainer_cli.config.schema import RunConfig
from gainer_cli.config.validation import validate
from gainer_cli.config.workspace import Workspace
from gainer_cli.datasets.dataset import UNLABELLED
from gainer_cli.errors import InputError
from gainer_cli.stages.train import model_parts
from gainer_cli.tasks.task import Task

KIND = "model"


@dataclass(frozen=True)
class FittedColumns:
    label: str
    text: tuple[str, ...]
    id: str | None
    features: tuple[str, ...]
    header: bool


@dataclass(frozen=True)
class About:
    """A field added later needs a default, so that older models still open.

    overrides          as they were typed
    ids, node_labels   a graph's nodes
    label_values       the classes as the Python API was given them, such as integers
    """

    config: RunConfig
    classes: list[str]
    prior: list[float]
    temperature: float
    parts: list[str]
    columns: FittedColumns
    overrides: list[str]
    ids: list[str] | None
    node_labels: list[int] | None
    label_values: list[Any] | None = None


def export(
    task: Task,
    run: Artifact,
    overrides: Sequence[str],
    temperature: float,
    validation: Any,
    destination: Path,
) -> None:
    parts, dataset, data = model_parts(task), task.dataset, task.workspace.user_data
    labels, classes, ids = dataset.get("labels"), dataset.get("classes"), dataset.get("ids")
    counts = np.bincount(labels[labels != UNLABELLED], minlength=len(classes))
    assert data, "a model is saved from the user's own table"
    about = About(
        task.config,
        classes,
        (counts / counts.sum()).tolist(),
        temperature,
        list(parts),
        FittedColumns(data.label, data.text, data.id, data.features, data.format.header),
        list(overrides),
        ids,
        labels.tolist() if ids else None,
    )
    check_destination(destination, task.workspace)
    with replacing(destination.resolve()) as folder:
        for artifact in (*parts.values(), run):
            artifact.check_all()
        for name, part in parts.items():
            shutil.copytree(part.path, folder / "parts" / name, ignore=lambda *_: [MANIFEST])
        if "encoder" in parts:
            task.loaded_encoder.save(folder / "parts" / "encoder")
        shutil.copytree(run.path / "model", folder / "model")
        finish(folder, about, validation)
        # safetensors writes files that only their owner can read.
        for file in files_under(folder).values():
            shutil.copymode(folder / MANIFEST, file)


def finish(folder: Path, about: About, validation: Any) -> None:
    (folder / MANIFEST).unlink(missing_ok=True)
    Bundle(folder).put("about", asdict(about))
    seal(folder, KIND, {"model": about.config.model.name, "validation": validation})


def open_folder(folder: Path) -> tuple[SealedBundle, About]:
    if not (folder / MANIFEST).exists() and not (folder / "about.json").exists():
        raise InputError(f"{folder} is not a gainer model. Name a folder that `gainer fit` wrote.")
    bundle = SealedBundle(folder, "Copy the model again, or run `gainer fit` again.")
    if bundle.manifest.get("kind") != KIND:
        raise InputError(
            f"{folder} is a stage's artifact, not a model. Make one with `gainer fit`."
        )
    bundle.check_all()
    about = bundle.get("about")
    try:
        return bundle, validate(About, about | {"config": read_settings(about["config"])})
    except InputError as error:
        raise InputError(
            f"{folder} was saved by gainer {bundle.manifest['packages']['gainer']} with settings "
            f"that this gainer ({__version__}) cannot use. Upgrade gainer, or run `gainer fit` "
            f"again. The cause: {error}"
        ) from None


def contents(bundle: SealedBundle) -> dict[str, Path]:
    """The model's own files, without any that were put beside them."""
    return {
        name: file
        for name, file in files_under(bundle.path).items()
        if name == MANIFEST or name in bundle.manifest["files"]
    }


def check_destination(destination: Path, workspace: Workspace | None = None) -> None:
    """Only a new or empty folder, or one that holds a gainer model and nothing else, is written."""
    target = destination.resolve()
    if Path.cwd().is_relative_to(target):
        raise InputError(f"{destination} is or holds the working folder. Name a new one with -o.")
    parent = next(folder for folder in target.parents if folder.exists())
    if not (parent.is_dir() and os.access(parent, os.W_OK)):
        raise InputError(f"{parent} is not a folder that can be written. Choose another with -o.")
    if workspace and workspace.outputs.resolve().is_relative_to(target):
        raise InputError(f"{destination} would hold the outputs folder. Choose another with -o.")
    if not destination.exists() or (destination.is_dir() and not any(destination.iterdir())):
        return
    try:
        manifest = json.loads((destination / MANIFEST).read_bytes())
        own = {MANIFEST, *manifest["files"]} if manifest["kind"] == KIND else None
    except (OSError, ValueError, KeyError, TypeError):
        own = None
    if own is None:
        raise InputError(f"{destination} exists and is not a gainer model. Choose another with -o.")
    for name in sorted(set(files_under(destination)) - own)[:1]:
        raise InputError(
            f"{destination} holds {name}, which is not part of the model and would be lost. "
            "Move it, or choose another folder with -o."
        )
