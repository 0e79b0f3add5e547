"""`eval --model-dir`: a saved model's scores on new labelled rows."""

import time
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from gainer_cli.classifier.predicting import checked_output
from gainer_cli.classifier.saved_model import SavedModel
from gainer_cli.classifier.table_input import answered, cells_of, open_input
from gainer_cli.config.user_data import InputSpec
from gainer_cli.datasets.cells import Cells
from gainer_cli.datasets.class_names import some_of, spelling
from gainer_cli.datasets.copies import fingerprints
from gainer_cli.datasets.dataset import UNLABELLED, tag_matrix
from gainer_cli.datasets.tags import Tags, listed, tags_of
from gainer_cli.errors import InputError
from gainer_cli.progress import note, warn
from gainer_cli.runtime.answering import Request, TagAnswering
from gainer_cli.training.targets import target_of


@dataclass(frozen=True)
class Labels:
    """No `columns` are those of `fit`, and likewise no `separator` of tags."""

    columns: tuple[str, ...] = ()
    merge: bool = False
    separator: str | None = None


@dataclass
class _Answered:
    """The labelled rows. `names` are their texts or ids, and `labels` a list for each."""

    names: list[str] = field(default_factory=list)
    labels: list[list[str]] = field(default_factory=list)
    given: list[np.ndarray] = field(default_factory=list)
    claims: list[tuple[np.ndarray, ...]] = field(default_factory=list)


def score(
    folder: Path, file: Path, spec: InputSpec, asked: Labels, page: Path | None = None
) -> dict[str, Any]:
    page = checked_output(page, [file], folder)
    started, saved = time.perf_counter(), SavedModel.open(folder)
    rows = _answered(saved, file, spec, asked)
    given, learnt = np.concatenate(rows.given), _learnt(saved, rows.names)
    spelt, classes = _known_as(
        [name for each in rows.labels for name in each], saved.classes, asked.merge
    )
    if isinstance(saved.answering, TagAnswering):
        labels = tag_matrix([[spelt[name] for name in each] for each in rows.labels], classes)
        given = np.pad(given, ((0, 0), (0, len(classes) - len(saved.classes))))
    else:
        index = {name: i for i, name in enumerate(classes)}
        labels = np.array([index[spelt[name]] for (name,) in rows.labels])
    if learnt:
        kind = "nodes" if saved.on_nodes else "texts"
        warn(
            f"The model was trained on the labels of {learnt:,} of these {kind}, which flatters it."
        )
    if page:
        from gainer_cli.classifier.reporting import baseline_for, write_page
        from gainer_cli.reports.model_page import AnsweredRows

        method = (
            f"The model was trained on {learnt:,} of them, which flatters it." if learnt else ""
        )
        claims = tuple(map(np.concatenate, zip(*rows.claims, strict=True)))
        title = f"{folder.resolve().name} on {file.name}"
        judged = AnsweredRows(title, method, classes, rows.names, labels, given, claims)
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
        "test": target_of(labels).report(labels, given, classes),
        "trained_on": learnt,
        "seconds": round(time.perf_counter() - started, 3),
    }


def _answered(saved: SavedModel, file: Path, spec: InputSpec, asked: Labels) -> _Answered:
    fitted = saved.about.columns
    names = asked.columns or (fitted.label or "label", *fitted.more_labels)
    source, found, unlabelled = open_input(saved, file, spec, more=names), _Answered(), 0
    with source.table:
        positions = {name: source.table.position(name) for name in names}
        for chunk, rows, answers in answered(source, saved.predictor, Request()):
            labels = _labels_in(cells_of(source.table, chunk, positions), saved, asked)
            kept = np.flatnonzero([each is not None for each in labels])
            of_rows, *claimed = (a[np.isin(answers.claims()[0], kept)] for a in answers.claims())
            found.claims.append((len(found.names) + np.searchsorted(kept, of_rows), *claimed))
            texts = rows.cells.ids(source.spec.id, False) if saved.on_nodes else rows
            found.names += [texts[i] for i in kept]
            found.labels += [each for each in labels if each is not None]
            found.given.append(answers.given[kept])
            unlabelled += len(chunk.rows) - len(kept)
    if not found.labels:
        raise InputError(f"Column '{names[0]}' of {file} has no labels to score against.")
    if unlabelled:
        note(f"{unlabelled:,} row(s) have no label and are not scored.")
    return found


def _labels_in(cells: Cells, saved: SavedModel, asked: Labels) -> list[Tags]:
    names = list(cells.columns)
    if isinstance(saved.answering, TagAnswering):
        return tags_of(cells, names, asked.separator or saved.answering.separator) or []
    if names[1:] or asked.separator:
        raise InputError("This model gives one label a row. Name one --label, and no --tags.")
    known, labels = set(saved.classes), list[Tags]()
    for row, cell in enumerate(cells.columns[names[0]]):
        items = None if cell in known else listed(cell)
        if items and items[1:]:
            raise InputError(f"{cells.place(row)} has several labels, and this model gives one.")
        labels.append(([cell] if cell.strip() else None) if items is None else items or None)
    return labels


def _known_as(
    labels: list[str], classes: list[str], merge: bool
) -> tuple[dict[str, str], list[str]]:
    """Each label as it counts, and the model's classes followed by the labels new to it."""
    alike, spelt = {spelling(name): name for name in classes}, {label: label for label in labels}
    new = [label for label in spelt if label not in set(classes)]
    twins = {label: alike[spelling(label)] for label in new if spelling(label) in alike}
    if merge:
        spelt, new = spelt | twins, [label for label in new if label not in twins]
    elif twins:
        pairs = ", ".join(f"'{a}' looks like the model's '{b}'" for a, b in list(twins.items())[:5])
        warn(f"{pairs}. Labels are compared as written; --merge-labels joins such pairs.")
    if new:
        warn(f"{len(new)} label(s) are new to the model, and count as errors: {some_of(new)}.")
    return spelt, [*classes, *new]


def _learnt(saved: SavedModel, names: list[str]) -> int:
    """How many of them the model trained on. Format version 1 knows that only by its texts."""
    if saved.on_nodes:
        nodes = zip(saved.about.ids or (), saved.about.node_labels or (), strict=True)
        learnt = {name for name, label in nodes if label != UNLABELLED}
        return sum(name in learnt for name in names)
    known = saved.remembered.learnt
    if known is None:
        known = fingerprints(saved.texts() or [])
    return int(np.isin(fingerprints(names), known).sum())
