"""Scores and calibrates a trained model on its run's validation rows."""

from dataclasses import dataclass, replace

import numpy as np

from gainer_cli.artifacts.store import Draft, Summary
from gainer_cli.models.base import Items, Model, TrainingData
from gainer_cli.runtime.answering import Request
from gainer_cli.runtime.predictor import Predictor
from gainer_cli.runtime.scores import Scores

VALIDATION = "validation"  # the folder of a run that holds its scores of the validation rows


@dataclass(frozen=True)
class OwnOutput:
    """A scorer that keeps the model's output even for a text in which it knows no word."""

    model: Model

    def score(self, items: Items, /, explain: bool = False) -> Scores:
        scores = self.model.score(items, explain)
        return replace(scores, recognised=np.ones(len(scores.logits), bool))


def calibrating_rows(
    labels: np.ndarray, training: np.ndarray, weights: np.ndarray | None
) -> np.ndarray:
    """Return the places of the held-back rows that say how far to trust the model.

    A class that training never saw says nothing, and nor does a row that it was told to ignore.
    """
    from gainer_cli.training.targets import target_of

    seen = target_of(labels).learnt(labels, training)
    return seen if weights is None else seen[weights[seen] > 0]


def validate(
    predictor: Predictor[Items], data: TrainingData, draft: Draft, measure: str
) -> Summary:
    from gainer_cli.training.metrics import auc_if_wanted
    from gainer_cli.training.targets import target_of

    scores, labels = predictor.scorer.score(data.validation), data.validation_labels
    target, answering = target_of(labels), predictor.answering
    seen = calibrating_rows(labels, data.labels, data.validation_weights)
    if len(seen):
        answering = target.calibrated(answering, scores.logits[seen], labels[seen])
    answering.write(draft.child("answering"))
    scores.write(draft.child(VALIDATION))
    answers = answering(scores, Request())
    auc = auc_if_wanted(labels, answers.probabilities, measure)
    return {
        "validation": {**target.scores(labels, answers.given), **auc},
        "temperature": answering.temperature,
    }
