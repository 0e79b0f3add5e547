"""`eval --model-dir`: a saved model's scores on new labelled rows."""

import time
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from gainer_cli.classifier.predicting import checked_output
from gainer_cli.classifier.saved_model import SavedModel
from gainer_cli.classifier.table_input import answered, open_input
from gainer_cli.config.user_data import InputSpec
from gainer_cli.datasets.class_names import some_of, spelling
from gainer_cli.datasets.copies import fingerprints
from gainer_cli.datasets.dataset import UNLABELLED
from gainer_cli.errors import InputError
from gainer_cli.progress import note, warn
from gainer_cli.runtime.answering import Request
from gainer_cli.runtime.classifier import SCORER
from gainer_cli.training.metrics import report


@dataclass(frozen=True)
class Labels:
    """No `column` is that of `fit`."""

    column: str | None = None
    merge: bool = False


@dataclass
class _Answered:
    """The labelled rows. `names` are their texts or ids."""

    names: list[str] = field(default_factory=list)
    labels: list[str] = field(default_factory=list)
    predicted: list[int] = field(default_factory=list)
    confidence: list[float] = field(default_factory=list)


def score(
    folder: Path, file: Path, spec: InputSpec, given: Labels, page: Path | None = None
) -> dict[str, Any]:
    page = checked_output(page, [file], folder)
    started, saved = time.perf_counter(), SavedModel.open(folder)
    rows = _answered(saved, file, spec, given.column or saved.about.columns.label or "label")
    labels, classes = _numbered(rows.labels, saved.classes, given.merge)
    predicted, learnt = np.array(rows.predicted), _learnt(saved, rows.names)
    if learnt:
        kind = "nodes" if saved.on_nodes else "texts"
        warn(
            f"The model was trained on the labels of {learnt:,} of these {kind}, which flatters it."
        )
    if page:
        from gainer_cli.classifier.reporting import Judged, baseline_for, write_page

        method = (
            f"The model was trained on {learnt:,} of them, which flatters it." if learnt else ""
        )
        title, confidence = f"{folder.resolve().name} on {file.name}", np.array(rows.confidence)
        judged = Judged(title, method, classes, rows.names, labels, predicted, confidence)
        write_page(page, judged, baseline_for(saved, judged))
    return {
        "stage": "eval",
        "path": str(folder),
        "cached": False,
        "task": saved.about.task,
        "dataset": str(file),
        "model": saved.about.model,
        "seed": saved.about.config["seed"],
        "validation": saved.validation,
        "test": report(labels, predicted, classes),
        "trained_on": learnt,
        "seconds": round(time.perf_counter() - started, 3),
    }


def _answered(saved: SavedModel, file: Path, spec: InputSpec, label: str) -> _Answered:
    source, found, unlabelled = open_input(saved, file, spec, more=(label,)), _Answered(), 0
    with source.table:
        place = source.table.position(label)
        for chunk, rows, answers in answered(source, saved.predictor, Request()):
            kept = [i for i, row in enumerate(chunk.rows) if row[place].strip()]
            names = rows.cells.ids(source.spec.id, False) if saved.on_nodes else rows
            found.names += [names[i] for i in kept]
            found.labels += [chunk.rows[i][place] for i in kept]
            found.predicted += answers.ranked[kept, 0].tolist()
            found.confidence += answers.confidence[kept, 0].tolist()
            unlabelled += len(chunk.rows) - len(kept)
    if not found.labels:
        raise InputError(f"Column '{label}' of {file} has no labels to score against.")
    if unlabelled:
        note(f"{unlabelled:,} row(s) have no label and are not scored.")
    return found


def _numbered(labels: list[str], classes: list[str], merge: bool) -> tuple[np.ndarray, list[str]]:
    """By the model's classes, followed by the labels that are new to it."""
    index, alike = {name: i for i, name in enumerate(classes)}, {spelling(c): c for c in classes}
    new = [label for label in dict.fromkeys(labels) if label not in index]
    twins = {label: alike[spelling(label)] for label in new if spelling(label) in alike}
    if merge:
        index |= {label: index[twin] for label, twin in twins.items()}
        new = [label for label in new if label not in twins]
    elif twins:
        pairs = ", ".join(f"'{a}' looks like the model's '{b}'" for a, b in list(twins.items())[:5])
        warn(f"{pairs}. Labels are compared as written; --merge-labels joins such pairs.")
    if new:
        warn(f"{len(new)} label(s) are new to the model, and count as errors: {some_of(new)}.")
    index |= {label: len(classes) + i for i, label in enumerate(new)}
    return np.array([index[label] for label in labels]), [*classes, *new]


def _learnt(saved: SavedModel, names: list[str]) -> int:
    """How many of them the model trained on. Format version 1 knows that only by its texts."""
    if saved.on_nodes:
        nodes = zip(saved.about.ids or (), saved.about.node_labels or (), strict=True)
        learnt = {name for name, label in nodes if label != UNLABELLED}
        return sum(name in learnt for name in names)
    known = saved.bundle.get("learnt")
    if known is None:
        known = fingerprints(saved.bundle.get(f"{SCORER}/neighbours/texts") or [])
    return int(np.isin(fingerprints(names), known).sum())
