"""Gives a trained model's predictor what it needs to say when it can be trusted."""

from dataclasses import replace

import numpy as np

from gainer_cli.fitting.assessment import Assessment
from gainer_cli.models.base import Items
from gainer_cli.runtime.answering import Answering, Request
from gainer_cli.runtime.predictor import Predictor
from gainer_cli.runtime.trust import Familiarity, TrackRecord, signals_of
from gainer_cli.tasks.task import Task
from gainer_cli.training.targets import target_of

# With fewer rows, not even a share of 0.05 can be placed. More would only cost time.
FEWEST_ROWS, MOST_ROWS = 20, 20_000


def calibrated(
    task: Task,
    predictor: Predictor[Items],
    assessment: Assessment | None,
    tuned_on_all: bool = False,
) -> Answering:
    """Return the final model's answering, with the held-back rows' temperature and record."""
    final, familiarity = (
        predictor.answering,
        _familiarity(task, predictor, assessment, tuned_on_all),
    )
    if assessment is None:
        return replace(final, familiarity=familiarity)
    offsets = final.offsets or assessment.answering.offsets
    answering = replace(assessment.answering, prior=final.prior, offsets=offsets)
    rows, classes, confidence = answering(assessment.held_back.scores, Request()).claims()
    labels = task.dataset.labels[assessment.held_back.rows]
    right = target_of(labels).are_true(labels, rows, classes)
    return replace(answering, record=TrackRecord.of(confidence, right), familiarity=familiarity)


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
        places = sample_of(np.flatnonzero(held.scores.recognised))
        signals = signals_of(held.scores)[places]
        if signals.shape[1] > 1 and len(places) and not tuned_on_all:
            final = predictor.scorer.score(task.all_items.take(held.rows[places]))
            signals[:, 1:] = signals_of(final)[:, 1:]
    return Familiarity.of(signals) if len(signals) >= FEWEST_ROWS else None
