"""`audit`: the rows whose label is probably wrong, by what a model that never saw them says."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
from scipy.special import expit

from gainer_cli.artifacts.outputs import in_use
from gainer_cli.classifier import cautions
from gainer_cli.classifier.assessment import FEWEST_FOLDS, FOLDS, assess, distinct_rows
from gainer_cli.classifier.fitting import composed, on_all_labels
from gainer_cli.classifier.listing_rows import write_rows
from gainer_cli.classifier.nearby import Nearby
from gainer_cli.classifier.output_files import checked_output
from gainer_cli.config.schema import RunConfig, SplitConfig
from gainer_cli.config.workspace import Workspace
from gainer_cli.datasets.dataset import Dataset, names_in
from gainer_cli.datasets.splits import groups_of
from gainer_cli.datasets.tables import Output
from gainer_cli.datasets.tags import DEFAULT_SEPARATOR, NO_TAG
from gainer_cli.errors import InputError
from gainer_cli.progress import note
from gainer_cli.runtime.answering import DECIMALS, Request, probabilities
from gainer_cli.runtime.text_scorer import shortened
from gainer_cli.tasks.task import Task
from gainer_cli.training.targets import target_of

INNER_VALIDATION, ROWS_FOR_INNER_VALIDATION = 0.1, 1000
BELIEVED_WRONG = 0.9
# Of smaller classes, a model accuses many correct rows. docs/performance.md has the measurement.
FEWEST_ROWS_WITH_ENCODER, FEWEST_ROWS_WITHOUT = 6, 10
LOG_ODDS_PER_COSINE = 12
TINY, LEAST_DOUBT = 1e-30, 1e-3
MIXED_SHARE, FEWEST_MIXED = 0.25, 4


@dataclass(frozen=True)
class Doubts:
    """`rows` are the listed ones, most doubtful first, each with its `suggested` class or tags."""

    dataset: Dataset
    rows: np.ndarray
    suggested: list[list[str]]
    doubt: np.ndarray
    nearby: Nearby | None
    checked: int
    believed_wrong: int
    conflicts: list[list[int]]
    mixed_classes: list[dict[str, Any]]
    small_classes: list[str]

    def summary(self) -> dict[str, Any]:
        return {
            "checked": self.checked,
            "unchecked": int(self.dataset.labelled.sum()) - self.checked,
            "believed_wrong": self.believed_wrong,
            "listed": len(self.rows),
            "mixed_classes": self.mixed_classes,
            "small_classes": self.small_classes,
        }


def audit(
    overrides: Sequence[str], workspace: Workspace, count: int | None, output: Output
) -> dict[str, Any]:
    data = workspace.user_data
    assert data, "the user's own table is audited"
    output = checked_output(output, data.inputs)
    found = doubts(overrides, workspace, count, note)
    dataset, rows, separator = found.dataset, found.rows, data.tags or DEFAULT_SEPARATOR
    assert dataset.origins is not None
    added = {
        "suggested": [separator.join(names) or NO_TAG for names in found.suggested],
        "doubt": found.doubt.round(DECIMALS).tolist(),
        "evidence": found.nearby.quoted(rows) if found.nearby else [""] * len(rows),
    }
    write_rows(data, dataset.origins[rows], dataset.origins[dataset.labelled], added, output)
    conflicts = [_conflict(dataset, group, data.files) for group in found.conflicts]
    return {"path": output.file and str(output.file), **found.summary(), "conflicts": conflicts}


def doubts(
    overrides: Sequence[str], workspace: Workspace, count: int | None, say: Callable[[str], None]
) -> Doubts:
    """Without a `count`, those that are believed wrong."""
    config = composed(overrides, workspace)
    with in_use(workspace.outputs):
        return _doubts(config, workspace, count, say)


def _doubts(
    config: RunConfig, workspace: Workspace, count: int | None, say: Callable[[str], None]
) -> Doubts:
    config = replace(config, graph=replace(config.graph, max_texts=0))  # every row needs neighbours
    task = on_all_labels(config, workspace)
    dataset = cautions.checked_data(task)
    cautions.require_learnable(task, dataset)
    assessment = assess(replace(config, split=_folds_for(dataset)), workspace, say)
    small, tested = _small_classes(task), assessment.tested
    if dataset.labels.ndim == 1:
        tested = tested.take(np.flatnonzero(~small[dataset.labels[tested.rows]]))
    rows, scores = tested.rows, tested.scores
    labels, nearby = dataset.labels[rows], Nearby.of(task, dataset)
    answers, target = assessment.answering(scores, Request()), target_of(labels)
    logits = assessment.answering.calibrated(scores.logits)
    if target.exclusive:
        log_odds, better = _against_classes(logits, labels, nearby.gaps[rows] if nearby else None)
    else:
        log_odds, better = _against_tags(logits, labels, small)
    log_odds[~scores.recognised] = -np.inf
    doubt = expit(log_odds)
    believed = int((doubt >= BELIEVED_WRONG).sum())
    listed = np.argsort(-log_odds, kind="stable")[: believed if count is None else count]
    return Doubts(
        dataset,
        rows[listed],
        [names_in(better[i], dataset.classes) for i in listed],
        doubt[listed],
        nearby,
        len(rows),
        believed,
        cautions.conflicts(dataset),
        _mixed_classes(labels, answers.given, dataset.classes),
        [dataset.classes[c] for c in np.flatnonzero(small)],
    )


def _small_classes(task: Task) -> np.ndarray:
    """Mark the classes or tags that have too few distinct rows for a model to know them."""
    dataset, has_encoder = task.dataset, task.needs.encodings or task.needs.words
    has = target_of(dataset.labels).indicator(dataset.labels, len(dataset.classes)).tocoo()
    distinct = np.unique(np.column_stack([groups_of(dataset)[has.row], has.col]), axis=0)
    sizes = np.bincount(distinct[:, 1], minlength=len(dataset.classes))
    fewest = FEWEST_ROWS_WITH_ENCODER if has_encoder else FEWEST_ROWS_WITHOUT
    return np.asarray((sizes > 0) & (sizes < fewest))


def _against_classes(
    logits: np.ndarray, labels: np.ndarray, gaps: np.ndarray | None
) -> tuple[np.ndarray, np.ndarray]:
    """The log-odds that each label is wrong, and the likeliest other class."""
    chances, own = probabilities(logits), (np.arange(len(labels)), labels)
    of_label, chances[own] = chances[own], 0
    other = chances.max(axis=1)
    # A model learns a common mistake, so the label keeps some chance. Then the other's tells more.
    sure_of_other = -np.log(2 * (1 - other + LEAST_DOUBT))
    log_odds = np.log(other + TINY) - np.log(of_label + TINY) + 2 * sure_of_other
    log_odds += 0 if gaps is None else LOG_ODDS_PER_COSINE * gaps
    return log_odds / 3, chances.argmax(axis=1)


def _against_tags(
    logits: np.ndarray, labels: np.ndarray, small: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The same for a row's most doubtful tag or missing tag, and the tags with that mended.

    Most tags are unlikely even where they are right, so a given one counts against its usual logit.
    """
    usual = (logits * labels).sum(axis=0) / labels.sum(axis=0).clip(min=1)
    against = np.where(labels, (usual.clip(max=0) - logits) / 2, logits)
    against[:, small] = -np.inf
    worst = against.max(axis=1)
    mended = (against == worst[:, None]) | (expit(against) >= BELIEVED_WRONG)
    return worst, labels ^ mended


def _folds_for(dataset: Dataset) -> SplitConfig:
    sizes = distinct_rows(dataset)
    if sizes.max() < FEWEST_FOLDS:
        raise InputError(
            f"No class has {FEWEST_FOLDS} distinct labelled rows, so no label can be checked "
            "against the others. Label more rows first."
        )
    inner = INNER_VALIDATION if sizes.sum() >= ROWS_FOR_INNER_VALIDATION else 0
    folds = min(FOLDS, int(sizes.max()))
    return SplitConfig("kfold", folds=folds, inner_validation=inner, test_picked=True)


def _conflict(dataset: Dataset, rows: list[int], files: Sequence[Path]) -> dict[str, Any]:
    assert dataset.texts and dataset.origins is not None
    copies = [
        {"file": str(files[file]), "row": place + 1, "label": cautions.label_at(dataset, row)}
        for row, (file, place) in zip(rows, dataset.origins[rows].tolist(), strict=True)
    ]
    return {"text": shortened(dataset.texts[rows[0]]), "copies": copies}


def _mixed_classes(
    given: np.ndarray, predicted: np.ndarray, classes: list[str]
) -> list[dict[str, Any]]:
    """If two classes are one, the model guesses, and errs on about as many as the smaller has."""
    target = target_of(given)
    counts = target.confusion(given, predicted, len(classes))
    sizes = target.indicator(given, len(classes)).sum(axis=0)
    both = (counts + counts.T).tocoo()
    shares = both.data / np.minimum(sizes[both.row], sizes[both.col]).clip(min=1) / 2
    mixed = np.flatnonzero(
        (both.row < both.col) & (shares >= MIXED_SHARE) & (both.data >= FEWEST_MIXED)
    )
    return [
        {"labels": [classes[both.row[i]], classes[both.col[i]]], "confused": int(both.data[i])}
        for i in mixed[np.argsort(-shares[mixed], kind="stable")]
    ]
