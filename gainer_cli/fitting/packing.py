"""Gathers a finished run into the files of a saved model."""

from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

import numpy as np

from gainer_cli.artifacts.atomic import temporary_folder
from gainer_cli.artifacts.hashing import files_under
from gainer_cli.artifacts.manifest import MANIFEST
from gainer_cli.artifacts.store import Artifact
from gainer_cli.datasets.copies import fingerprints
from gainer_cli.datasets.dataset import Dataset
from gainer_cli.datasets.source import Source
from gainer_cli.graphs.stored import GraphRows
from gainer_cli.models.base import Model
from gainer_cli.runtime.answering import Answering
from gainer_cli.runtime.bundle import Bundle, HeldBundle
from gainer_cli.runtime.classifier import ANSWERING, without_texts, write_scorer
from gainer_cli.runtime.text_scorer import TextScorer
from gainer_cli.saved.about import About
from gainer_cli.saved.baseline import BASELINE, Baseline
from gainer_cli.saved.folder import Files
from gainer_cli.saved.remembered import Remembered
from gainer_cli.stages.train import model_parts
from gainer_cli.tasks.task import Task
from gainer_cli.text.kept import KeptEncoders


def packed(
    dataset: Dataset,
    task: Task,
    run: Artifact,
    model: Model,
    answering: Answering,
    baseline: Baseline | None,
    overrides: Sequence[str],
) -> Files:
    folder, parts = HeldBundle({}), model_parts(task)
    encoders, source = KeptEncoders.of(parts), dataset.source or Source()
    if scorer := model.standalone():
        write_scorer(scorer if task.config.keep_texts else without_texts(scorer), folder)
        unexported = encoders and isinstance(scorer, TextScorer) and not scorer.encoder
        parts = {"encoder": parts["encoder"]} if unexported else {}
    else:
        run.check_all()
        _copy(run.path / "model", folder.child("model"))
    for name, part in parts.items():
        part.check_all()
        _copy(part.path, folder.child(f"parts/{name}"))
    if "encoder" in parts:
        with temporary_folder() as weights:
            task.text.loaded_encoder.save(weights)
            _copy(weights, folder.child("parts/encoder"))
    About(
        asdict(task.config),
        list(overrides),
        source.columns,
        list(parts),
        dataset.class_sizes.tolist(),
        encoders[0].named.precision if encoders else None,
        dataset.ids,
        dataset.strata.tolist() if dataset.ids else None,
        source.readings,
        None if source.node_columns is None else list(map(asdict, source.node_columns)),
        [(each.named.config["name"], each.layers) for each in encoders] or None,
        run.summary["choices"].get("exit_share") or None,
    ).write(folder)
    answering.write(folder.child(ANSWERING))
    if baseline:
        baseline.write(folder.child(BASELINE))
    _remembered(dataset, task, bool(dataset.ids) or isinstance(scorer, TextScorer)).write(folder)
    return folder.files


def _copy(source: Path, folder: Bundle) -> None:
    for name, file in files_under(source).items():
        if name != MANIFEST:
            folder.put_bytes(name, file.read_bytes())


def _remembered(dataset: Dataset, task: Task, names_neighbours: bool) -> Remembered:
    labels, source = dataset.labels, dataset.source or Source()
    several_files, is_graph = names_neighbours and source.files[1:], bool(dataset.ids)
    of_texts = task.config.model.graph == "text"
    held = GraphRows.open(task.graph).rows if of_texts else np.arange(len(labels))
    learnt = dataset.labelled & (dataset.weights is None or dataset.weights > 0)
    prints = fingerprints(dataset.texts or [], (dataset.cells or {}).values())
    return Remembered(
        labels[held].astype(np.int16 if labels.ndim == 1 else np.int8)
        if names_neighbours
        else None,
        [Path(file).name for file in source.files] if several_files else None,
        np.asarray(dataset.origins, np.int32)[held] if several_files else None,
        dataset.descriptions if source.lists_classes else None,
        True if dataset.features is not None and not is_graph else None,
        None if is_graph else np.unique(prints[learnt]),
        held if names_neighbours and len(held) < len(labels) else None,
    )
