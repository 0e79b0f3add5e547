"""`eval --model-dir` scores a saved model on new labelled rows."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, reduce
from pathlib import Path

import numpy as np

from gainer_cli.datasets.copies import fingerprints
from gainer_cli.datasets.dataset import UNLABELLED, tag_matrix
from gainer_cli.datasets.spellings import joined_spellings, some_of, spelling, without_error_values
from gainer_cli.datasets.tags import Tags, tags_of, without_error_tags
from gainer_cli.errors import InputError
from gainer_cli.predicting.comparing import Comparison
from gainer_cli.predicting.table_input import answered, open_input
from gainer_cli.progress import note, warn
from gainer_cli.reports.answered_rows import AnsweredRows
from gainer_cli.runtime.answering import Answers, LevelAnswering, Request, TagAnswering
from gainer_cli.saved.model import SavedModel
from gainer_cli.tables.cells import Cells
from gainer_cli.tables.specs import InputSpec
from gainer_cli.training.metrics import level_scores
from gainer_cli.training.policy_scores import PolicyScores, policy_scores
from gainer_cli.training.score_types import OfLevel


@dataclass(frozen=True)
class LabelOptions:
    """How to read the labels. Without `columns`, a `separator` or `other`, those of `fit` hold.

    With `seen`, the rows that the model was trained on are scored too.
    """

    columns: tuple[str, ...] = ()
    exact: bool = False
    separator: str | None = None
    seen: bool = False
    other: str | None = None


@dataclass
class Tally:
    """A model's answers for the labelled rows so far, each of which has an entry in every list.

    places    the rows' places in the input
    names     their texts or ids
    guessed   what the model would answer if it withheld nothing, with its `claims`
    """

    saved: SavedModel
    source: str
    places: list[int] = field(default_factory=list)
    names: list[str] = field(default_factory=list)
    labels: list[list[str]] = field(default_factory=list)
    learnt: list[bool] = field(default_factory=list)
    given: list[np.ndarray] = field(default_factory=list)
    guessed: list[np.ndarray] = field(default_factory=list)
    claims: list[tuple[np.ndarray, ...]] = field(default_factory=list)
    can_withhold: bool = False
    read: int = 0

    @cached_property
    def _was_learnt(self) -> Callable[[Sequence[str]], np.ndarray]:
        return _training_rows(self.saved)

    def add(self, names: Sequence[str], labels: Sequence[Tags], answers: Answers) -> None:
        kept = np.flatnonzero(np.array([each is not None for each in labels]) & ~answers.empty)
        guesses, self.can_withhold = answers.guesses or answers, bool(answers.guesses)
        self.claims.append(_claims_of(guesses.claims(), kept, len(self.places)))
        self.places += (self.read + kept).tolist()
        self.names += [names[i] for i in kept.tolist()]
        self.labels += [labels[i] or [] for i in kept.tolist()]
        self.learnt += self._was_learnt(names)[kept].tolist()
        self.given.append(answers.given[kept])
        self.guessed.append(guesses.given[kept])
        self.read += len(labels)


@dataclass(frozen=True)
class Scored:
    """`trained_on` counts the file's rows that the model learnt from, whether scored or not."""

    rows: AnsweredRows
    places: np.ndarray
    trained_on: int
    policy: PolicyScores | None
    comparison: Comparison | None = None

    def as_json(self) -> dict[str, object]:
        rows, comparison = self.rows, self.comparison
        levels = {"levels": rows.levels} if rows.levels else {}
        return {
            "test": {**rows.target.report(rows.labels, rows.given, rows.classes), **levels},
            "trained_on": self.trained_on,
            **({"policy": self.policy} if self.policy else {}),
            **({"comparison": comparison.as_json()} if comparison else {}),
        }


def tally_of(
    saved: SavedModel, file: Path, spec: InputSpec, asked: LabelOptions, request: Request
) -> Tally:
    fitted = saved.about.columns
    names = asked.columns or (fitted.label or "label", *fitted.more_labels)
    saved.answering.column_names(request)
    source, tally = open_input(saved, file, spec, more=names), Tally(saved, str(file))
    with source.table:
        source.table.join_repeated(names)
        positions = {name: source.table.position(name) for name in names}
        for chunk, rows, answers in answered(source, saved.predictor, request):
            cells = without_error_values(Cells.of_chunk(source.table, chunk, positions), names)
            texts = rows.cells.ids(source.spec.id, False) if saved.on_nodes else rows
            tally.add(texts, _labels_in(cells, saved, asked), answers)
    if not tally.places:
        raise InputError(f"Column '{names[0]}' of {file} has no labels of texts to score against.")
    if unscorable := tally.read - len(tally.places):
        note(f"{unscorable:,} row(s) have no label or no text, and are not scored.")
    return tally


def score(new: Tally, asked: LabelOptions, old: Tally | None = None) -> Scored:
    """Score the rows that the model has not seen. With an `old` one, those that neither has."""
    tallies, who = ([new, old], "One of the models") if old else ([new], "The model")
    places = reduce(np.intersect1d, (np.array(each.places) for each in tallies))
    learnt = np.isin(places, np.concatenate([np.array(t.places)[t.learnt] for t in tallies]))
    count, method = int(learnt.sum()), ""
    if count and asked.seen:
        warn(method := f"{who} was trained on {count:,} of these rows, which flatters it.")
    elif learnt.all():
        raise InputError(
            f"{who} was trained on all {count:,} labelled row(s) of {new.source}, so they "
            "cannot say how good it is. Give it new rows, or add --seen to score these anyway."
        )
    elif count:
        method = f"{count:,} row(s) that {who.lower()} was trained on are left out."
        note(f"{method} --seen scores them too.")
        places = places[~learnt]
    levels, places = _levels_of(new, places)
    ours, *theirs = (_scored(each, places, asked, method) for each in tallies)
    ours = replace(ours, rows=replace(ours.rows, levels=levels))
    return (
        replace(ours, comparison=Comparison.of(ours.rows, theirs[0].rows, places)) if old else ours
    )


def _levels_of(tally: Tally, places: np.ndarray) -> tuple[list[OfLevel] | None, np.ndarray]:
    """Score each level of a hierarchy, and return the places of the rows that name a leaf."""
    if not isinstance(answering := tally.saved.answering, LevelAnswering):
        return None, places
    tree, kept = answering.tree, np.flatnonzero(np.isin(tally.places, places))
    known, inner = {spelling(n): n for n in (*tree.leaves, *tree.inner)}, set(tree.inner)
    labels = [known.get(spelling(tally.labels[i][0]), tally.labels[i][0]) for i in kept]
    guesses = [answering.classes[c] for c in np.concatenate(tally.guessed)[kept]]
    partial = np.array([label in inner for label in labels])
    if partial.all():
        raise InputError(f"Every label of {tally.source} stops above a leaf. Add whole paths.")
    if partial.any():
        note(f"{partial.sum():,} row(s) are labelled part of the way, and count for levels only.")
    return level_scores(tree, labels, guesses), places[~partial]


def _scored(tally: Tally, places: np.ndarray, asked: LabelOptions, method: str) -> Scored:
    saved, kept = tally.saved, np.flatnonzero(np.isin(tally.places, places))
    names, own = [tally.labels[i] for i in kept], saved.answering.other
    other = asked.other or (saved.classes[own.index] if own else None)
    spelt, classes = _known_as(
        [n for each in names for n in each], other, saved.classes, asked.exact
    )
    given, guessed = (np.concatenate(each)[kept] for each in (tally.given, tally.guessed))
    if isinstance(saved.answering, TagAnswering):
        if other:
            raise InputError("--other is for a model that gives one class a row. Leave it out.")
        labels = tag_matrix([[spelt[name] for name in each] for each in names], classes)
        room = ((0, 0), (0, len(classes) - len(saved.classes)))
        given, guessed = np.pad(given, room), np.pad(guessed, room)
    else:
        index = {name: i for i, name in enumerate(classes)}
        labels = np.array([index[spelt[name]] for (name,) in names])
    claims = _claims_of(tuple(map(np.concatenate, zip(*tally.claims, strict=True))), kept)
    title = f"{Path(saved.name).resolve().name} on {Path(tally.source).name}"
    texts = [tally.names[i] for i in kept]
    policy = None
    if other or tally.can_withhold:
        policy = policy_scores(
            saved.answering, labels, given, classes.index(spelt[other]) if other else None
        )
    rows = AnsweredRows(title, method, classes, texts, labels, guessed, claims)
    return Scored(rows, places, sum(tally.learnt), policy)


def _claims_of(
    claims: tuple[np.ndarray, ...], rows: np.ndarray, first: int = 0
) -> tuple[np.ndarray, ...]:
    """Return the claims of those rows, which are numbered anew from `first`."""
    of_rows, *claimed = (each[np.isin(claims[0], rows)] for each in claims)
    return first + np.searchsorted(rows, of_rows), *claimed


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
    labels: list[str], other: str | None, classes: list[str], exact: bool
) -> tuple[dict[str, str], list[str]]:
    """Return each label's class, and the model's classes followed by the labels new to it."""
    every = [*labels, *filter(None, [other])]
    spelt = {label: label for label in every} if exact else joined_spellings(every, classes)
    known = set(classes)
    new = list(dict.fromkeys(name for name in spelt.values() if name not in known))
    if other and spelt[other] in new and all(spelt[label] != spelt[other] for label in labels):
        raise InputError(
            f"No row has the label {some_of([other])} that --other names. Correct it, or leave "
            "--other out."
        )
    if strange := [name for name in new if not other or name != spelt[other]]:
        count, listed = len(strange), some_of(strange)
        warn(f"{count} label(s) are new to the model, and count as errors: {listed}.")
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
