"""`eval --model-dir` scores a saved model on new labelled rows."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from gainer_cli.datasets.copies import fingerprints
from gainer_cli.datasets.dataset import UNLABELLED, tag_matrix
from gainer_cli.datasets.spellings import joined_spellings, some_of, without_error_values
from gainer_cli.datasets.tags import Tags, tags_of, without_error_tags
from gainer_cli.errors import InputError
from gainer_cli.predicting.table_input import answered, open_input
from gainer_cli.progress import note, warn
from gainer_cli.reports.answered_rows import AnsweredRows
from gainer_cli.runtime.answering import Request, TagAnswering
from gainer_cli.saved.model import SavedModel
from gainer_cli.tables.cells import Cells
from gainer_cli.tables.specs import InputSpec


@dataclass(frozen=True)
class LabelOptions:
    """How to read the labels. Without `columns` or a `separator`, those of `fit` are used.

    With `seen`, the rows that the model was trained on are scored too.
    """

    columns: tuple[str, ...] = ()
    exact: bool = False
    separator: str | None = None
    seen: bool = False


@dataclass
class _Answered:
    """The scored rows so far. `names` are their texts or ids, and `labels` has a list for each."""

    names: list[str] = field(default_factory=list)
    labels: list[list[str]] = field(default_factory=list)
    given: list[np.ndarray] = field(default_factory=list)
    claims: list[tuple[np.ndarray, ...]] = field(default_factory=list)
    learnt: int = 0


@dataclass(frozen=True)
class Scored:
    """`trained_on` counts the file's rows that the model learnt from, whether scored or not."""

    rows: AnsweredRows
    trained_on: int


def score(saved: SavedModel, file: Path, spec: InputSpec, asked: LabelOptions) -> Scored:
    rows = _answered(saved, file, spec, asked)
    given, learnt = np.concatenate(rows.given), rows.learnt
    spelt, classes = _known_as(
        [name for each in rows.labels for name in each], saved.classes, asked.exact
    )
    if isinstance(saved.answering, TagAnswering):
        labels = tag_matrix([[spelt[name] for name in each] for each in rows.labels], classes)
        given = np.pad(given, ((0, 0), (0, len(classes) - len(saved.classes))))
    else:
        index = {name: i for i, name in enumerate(classes)}
        labels = np.array([index[spelt[name]] for (name,) in rows.labels])
    method = ""
    if learnt and asked.seen:
        warn(method := f"The model was trained on {learnt:,} of these rows, which flatters it.")
    elif learnt:
        method = f"{learnt:,} row(s) that the model was trained on are left out."
        note(f"{method} --seen scores them too.")
    claims = tuple(map(np.concatenate, zip(*rows.claims, strict=True)))
    title = f"{Path(saved.name).resolve().name} on {file.name}"
    return Scored(AnsweredRows(title, method, classes, rows.names, labels, given, claims), learnt)


def _answered(saved: SavedModel, file: Path, spec: InputSpec, asked: LabelOptions) -> _Answered:
    fitted = saved.about.columns
    names = asked.columns or (fitted.label or "label", *fitted.more_labels)
    source, found, unscorable = open_input(saved, file, spec, more=names), _Answered(), 0
    was_learnt = _training_rows(saved)
    with source.table:
        source.table.join_repeated(names)
        positions = {name: source.table.position(name) for name in names}
        for chunk, rows, answers in answered(source, saved.predictor, Request()):
            cells = without_error_values(Cells.of_chunk(source.table, chunk, positions), names)
            labels = _labels_in(cells, saved, asked)
            labelled = np.array([each is not None for each in labels])
            texts = rows.cells.ids(source.spec.id, False) if saved.on_nodes else rows
            scorable, learnt = labelled & ~answers.empty, was_learnt(texts)
            kept = np.flatnonzero(scorable if asked.seen else scorable & ~learnt)
            of_rows, *claimed = (a[np.isin(answers.claims()[0], kept)] for a in answers.claims())
            found.claims.append((len(found.names) + np.searchsorted(kept, of_rows), *claimed))
            found.names += [texts[i] for i in kept]
            found.labels += [labels[i] or [] for i in kept]
            found.given.append(answers.given[kept])
            found.learnt += int((scorable & learnt).sum())
            unscorable += int((~scorable).sum())
    if found.learnt and not found.labels:
        raise InputError(
            f"The model was trained on all {found.learnt:,} labelled row(s) of {file}, so they "
            "cannot say how good it is. Give it new rows, or add --seen to score these anyway."
        )
    if not found.labels:
        raise InputError(f"Column '{names[0]}' of {file} has no labels of texts to score against.")
    if unscorable:
        note(f"{unscorable:,} row(s) have no label or no text, and are not scored.")
    return found


def _labels_in(cells: Cells, saved: SavedModel, asked: LabelOptions) -> list[Tags]:
    names = list(cells.columns)
    if isinstance(saved.answering, TagAnswering):
        separator = asked.separator or saved.answering.separator
        tags = tags_of(cells, names, separator, saved.classes)[0] or []
        return list(map(without_error_tags, tags))
    if names[1:] or asked.separator:
        raise InputError("This model gives one label a row. Name one --label, and no --tags.")
    if (lists := tags_of(cells, names, None, saved.classes)[0]) is None:
        return [[cell] if cell.strip() else None for cell in cells.columns[names[0]]]
    for row in (row for row, each in enumerate(lists) if each and each[1:]):
        raise InputError(f"{cells.place(row)} has several labels, and this model gives one.")
    return [each or None for each in lists]


def _known_as(
    labels: list[str], classes: list[str], exact: bool
) -> tuple[dict[str, str], list[str]]:
    """Return each label's class, and the model's classes followed by the labels new to it."""
    spelt = {label: label for label in labels} if exact else joined_spellings(labels, classes)
    new = list(dict.fromkeys(name for name in spelt.values() if name not in set(classes)))
    if new:
        warn(f"{len(new)} label(s) are new to the model, and count as errors: {some_of(new)}.")
    return spelt, [*classes, *new]


def _training_rows(saved: SavedModel) -> Callable[[Sequence[str]], np.ndarray]:
    """Return the function that marks the texts or node ids whose labels the model learnt from."""
    if saved.on_nodes:
        nodes = zip(saved.about.ids or (), saved.about.node_labels or (), strict=True)
        learnt = {name for name, label in nodes if label != UNLABELLED}
        return lambda ids: np.array([name in learnt for name in ids])
    known = saved.remembered.learnt
    if known is None:  # format version 1 knows its rows only by their texts, if it holds them
        known = fingerprints(saved.texts() or [])
    # Models before format version 4 remember a row by its text alone, without its other cells.
    return lambda texts: (
        np.isin(fingerprints(texts), known)
        | np.isin(fingerprints(texts, getattr(texts, "cells", ())), known)
    )
