"""Gives a trained model's predictor what it needs to say when it can be trusted."""

from dataclasses import replace
from typing import Any

import numpy as np

from gainer_cli.datasets.dataset import Dataset
from gainer_cli.fitting.assessment import Assessment, HeldBack
from gainer_cli.models.base import Items
from gainer_cli.runtime.answering import DECIMALS, Answering, LevelAnswering, OtherClass, Request
from gainer_cli.runtime.hierarchy import BackOff
from gainer_cli.runtime.predictor import Predictor
from gainer_cli.runtime.trust import Familiarity, TrackRecord, signals_of
from gainer_cli.runtime.wording import Wording
from gainer_cli.saved.baseline import UNFAMILIAR_SHARE, Baseline, evenly, moments_of
from gainer_cli.tasks.task import Task
from gainer_cli.training.shares import matching_factors
from gainer_cli.training.targets import target_of

# With fewer rows, not even a share of 0.05 can be placed. More would only cost time.
FEWEST_ROWS, MOST_ROWS = 20, 20_000
SHARE_IN_A_TREE = 0.01
# The usual two standard errors also allow for texts unlike the held-back ones, which a sample of
# traffic rules out. The saved model, which learns the whole sample, is better than the folds' too.
ERRORS_ON_TRAFFIC = 1.0
FEWEST_FOR_WORDS = 500  # texts, from which most foreign ones are told apart


def calibrated(
    task: Task,
    predictor: Predictor[Items],
    assessment: Assessment | None,
    tuned_on_all: bool = False,
) -> Answering:
    """Return the final model's answering, with the held-back rows' temperature and record."""
    final, dataset = predictor.answering, task.dataset
    trust: dict[str, Any] = {
        "familiarity": _familiarity(task, predictor, assessment, tuned_on_all),
        "wording": _wording(dataset),
        "unfamiliar": _share_rejected_unasked(dataset, assessment),
    }
    if assessment is None:
        other = None if dataset.other is None else OtherClass(dataset.other)
        return replace(final, other=other, **trust)
    offsets = final.offsets or assessment.answering.offsets
    answering = replace(assessment.answering, prior=final.prior, offsets=offsets)
    guesses = answering(assessment.held_back.scores, Request())
    rows, classes, confidence = guesses.claims()
    labels = dataset.labels[assessment.held_back.rows]
    right, routed = target_of(labels).are_true(labels, rows, classes), classes != dataset.other
    if isinstance(answering, LevelAnswering) and not dataset.is_judged_by_a_model:
        nodes, sums = answering.tree.likeliest_inner(guesses.probabilities)
        chain = np.column_stack([sums.round(DECIMALS), confidence])
        hits = np.column_stack([answering.tree.are_above(nodes, labels[:, None]), right])
        answering = replace(answering, back_off=BackOff(chain[routed], hits[routed]))
    errors = None if dataset.traffic is None else ERRORS_ON_TRAFFIC
    record = TrackRecord.of(confidence[routed], right[routed], errors)
    return replace(answering, record=None if dataset.is_judged_by_a_model else record, **trust)


def baseline_of(dataset: Dataset, answering: Answering, held: HeldBack) -> Baseline | None:
    """Describe the held-back rows, with which `drift` compares new texts."""
    if answering.familiarity is None or dataset.ids:
        return None
    labels, guesses = dataset.labels[held.rows], answering(held.scores, Request())
    counts = target_of(labels).indicator(labels, len(dataset.classes)).sum(axis=0)
    shares = answering.prior if dataset.traffic is None else (counts / len(labels)).tolist()
    is_other = dataset.strata[held.rows] == dataset.other
    placed = np.append(evenly(int((~is_other).sum())), answering.familiarity(held.scores)[is_other])
    unfamiliar = np.mean(placed < UNFAMILIAR_SHARE)
    exclusive = target_of(labels).exclusive
    factors = matching_factors(guesses.probabilities, counts) if exclusive else np.ones(len(counts))
    expected = guesses.probabilities * factors
    expected /= expected.sum(axis=1, keepdims=True) if exclusive else 1
    return Baseline(
        len(labels), float(unfamiliar), moments_of(placed), shares, expected.mean(axis=0), factors
    )


def _share_rejected_unasked(dataset: Dataset, assessment: Assessment | None) -> float | None:
    """Return the share of genuine texts that a precision alone withholds as unfamiliar."""
    if dataset.traffic is not None and dataset.other is not None:
        return None  # the sample has shown how often such texts are answered wrongly
    rows = len(assessment.held_back.rows) if assessment else 0
    # A text that lies between two leaves looks unfamiliar too, and should get their parent.
    return SHARE_IN_A_TREE if dataset.levels and rows * SHARE_IN_A_TREE >= 2 else UNFAMILIAR_SHARE


def _wording(dataset: Dataset) -> Wording | None:
    """Learn the words of the labelled texts, or of all where those are too few to know many."""
    if dataset.texts is None or dataset.ids or dataset.features is not None:
        return None
    is_few = dataset.labelled.sum() < FEWEST_FOR_WORDS
    rows = np.flatnonzero(is_few | dataset.labelled)
    return Wording.of([dataset.texts[row] for row in sample_of(rows).tolist()])


def sample_of(rows: np.ndarray) -> np.ndarray:
    return np.sort(np.random.default_rng(0).permutation(rows)[:MOST_ROWS])


def _familiarity(
    task: Task, predictor: Predictor[Items], assessment: Assessment | None, tuned_on_all: bool
) -> Familiarity | None:
    """Measure the signals of genuine rows: the held-back ones, or all if there is no label.

    The final model has more texts to be near than a fold's had. So only a held-back row's first
    signal, which its label would flatter, comes from the fold, unless the final encoder was tuned
    on that row too. A text is never its own neighbour.
    """
    held = assessment.held_back if assessment else None
    if held is None:
        rows = sample_of(task.rows.unlabelled)
        if len(rows) < FEWEST_ROWS or len(task.rows.train):
            return None
        scores = predictor.scorer.score(task.all_items.take(rows))
        signals = signals_of(scores)[scores.recognised]
    else:
        genuine = held.scores.recognised & (task.dataset.strata[held.rows] != task.dataset.other)
        places = sample_of(np.flatnonzero(genuine))
        signals = signals_of(held.scores)[places]
        if signals.shape[1] > 1 and len(places) and not tuned_on_all:
            final = predictor.scorer.score(task.all_items.take(held.rows[places]))
            signals[:, 1:] = signals_of(final)[:, 1:]
    return Familiarity.of(signals) if len(signals) >= FEWEST_ROWS else None
