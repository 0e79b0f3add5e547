"""`audit` ranks the labels by how much a model that never saw their rows doubts them."""

from dataclasses import asdict, dataclass, replace

import numpy as np
from scipy.special import expit

from gainer_cli.config.schema import Needs, SplitConfig
from gainer_cli.datasets.dataset import Dataset, names_in
from gainer_cli.datasets.splits import groups_of
from gainer_cli.errors import InputError
from gainer_cli.fitting import cautions
from gainer_cli.fitting.assessment import (
    FEWEST_FOLDS,
    FOLDS,
    INNER_VALIDATION,
    MIN_ROWS_FOR_HOLDOUT,
    assess,
    distinct_rows,
)
from gainer_cli.fitting.config import FitConfig
from gainer_cli.fitting.nearby import Nearby
from gainer_cli.runtime.answering import DECIMALS, Request, softmax
from gainer_cli.training.targets import target_of

# From this doubt on, a label is listed unasked. It is a convention, as are the next two numbers.
BELIEVED_WRONG = 0.9
# Two classes may be one if a quarter of the smaller one's rows, and at least four, are confused.
MIXED_SHARE, FEWEST_MIXED = 0.25, 4
# Of smaller classes, a model accuses many correct rows. docs/performance.md has the measurement.
FEWEST_ROWS_WITH_ENCODER, FEWEST_ROWS_WITHOUT = 6, 10
# The weight of the neighbours, chosen on BANKING77 with other flips than benchmarks/trust.py's.
LOG_ODDS_PER_COSINE = 12
TINY, LEAST_DOUBT = 1e-30, 1e-3  # keep the logarithms finite


@dataclass(frozen=True)
class MixedPair:
    labels: list[str]
    confused: int


@dataclass(frozen=True)
class Doubts:
    """`rows` are the listed ones, most doubtful first, each with its `suggested` class or tags."""

    rows: np.ndarray
    suggested: list[list[str]]
    doubt: np.ndarray
    nearby: Nearby | None
    checked: int
    unchecked: int
    believed_wrong: int
    conflicts: list[list[int]]
    mixed_classes: list[MixedPair]
    small_classes: list[str]

    def summary(self) -> dict[str, object]:
        return {
            "checked": self.checked,
            "unchecked": self.unchecked,
            "believed_wrong": self.believed_wrong,
            "listed": len(self.rows),
            "mixed_classes": list(map(asdict, self.mixed_classes)),
            "small_classes": self.small_classes,
        }


def audit(dataset: Dataset, config: FitConfig, count: int | None) -> Doubts:
    """List the `count` most doubtful rows, or without a count those that are believed wrong."""
    config = config.suited_to(dataset)
    run = replace(config.run, graph=replace(config.run.graph, max_texts=0))  # all need neighbours
    with replace(config, run=run).task_on(dataset) as task:
        assessment = assess(task.with_config(replace(run, split=_folds_for(dataset))), config)
        nearby = Nearby.of(task, dataset)
    small, tested = _small_classes(dataset, run.model.needs), assessment.tested
    if dataset.labels.ndim == 1:
        tested = tested.take(np.flatnonzero(~small[dataset.labels[tested.rows]]))
    rows, scores = tested.rows, tested.scores
    labels = dataset.labels[rows]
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
        rows[listed],
        [names_in(better[i], dataset.classes) for i in listed],
        doubt[listed].round(DECIMALS),
        nearby,
        len(rows),
        int(dataset.labelled.sum()) - len(rows),
        believed,
        cautions.conflicts(dataset),
        _mixed_classes(labels, answers.given, dataset.classes),
        [dataset.classes[c] for c in np.flatnonzero(small)],
    )


def _small_classes(dataset: Dataset, needs: Needs) -> np.ndarray:
    """Mark the classes or tags that have too few distinct rows for a model to know them."""
    has = target_of(dataset.labels).indicator(dataset.labels, len(dataset.classes)).tocoo()
    distinct = np.unique(np.column_stack([groups_of(dataset)[has.row], has.col]), axis=0)
    sizes = np.bincount(distinct[:, 1], minlength=len(dataset.classes))
    fewest = FEWEST_ROWS_WITH_ENCODER if needs.encodings or needs.words else FEWEST_ROWS_WITHOUT
    return np.asarray((sizes > 0) & (sizes < fewest))


def _against_classes(
    logits: np.ndarray, labels: np.ndarray, gaps: np.ndarray | None
) -> tuple[np.ndarray, np.ndarray]:
    """Return the log-odds that each label is wrong, and the likeliest other class."""
    probabilities, own = softmax(logits), (np.arange(len(labels)), labels)
    of_label, probabilities[own] = probabilities[own], 0
    other = probabilities.max(axis=1)
    # A model learns a common mistake, so the label stays somewhat likely. The other tells more.
    sure_of_other = -np.log(2 * (1 - other + LEAST_DOUBT))
    log_odds = np.log(other + TINY) - np.log(of_label + TINY) + 2 * sure_of_other
    log_odds += 0 if gaps is None else LOG_ODDS_PER_COSINE * gaps
    return log_odds / 3, probabilities.argmax(axis=1)


def _against_tags(
    logits: np.ndarray, labels: np.ndarray, small: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Return the log-odds of each row's most doubtful tag or missing tag, and the mended tags.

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
    inner = INNER_VALIDATION if sizes.sum() >= MIN_ROWS_FOR_HOLDOUT else 0
    folds = min(FOLDS, int(sizes.max()))
    return SplitConfig("kfold", folds=folds, inner_validation=inner, test_picked=True)


def _mixed_classes(given: np.ndarray, predicted: np.ndarray, classes: list[str]) -> list[MixedPair]:
    """Find the pairs that may be one class, between which the model can only guess."""
    target = target_of(given)
    counts = target.confusion(given, predicted, len(classes))
    sizes = target.indicator(given, len(classes)).sum(axis=0)
    both = (counts + counts.T).tocoo()
    shares = both.data / np.minimum(sizes[both.row], sizes[both.col]).clip(min=1) / 2
    mixed = np.flatnonzero(
        (both.row < both.col) & (shares >= MIXED_SHARE) & (both.data >= FEWEST_MIXED)
    )
    return [
        MixedPair([classes[both.row[i]], classes[both.col[i]]], int(both.data[i]))
        for i in mixed[np.argsort(-shares[mixed], kind="stable")]
    ]
