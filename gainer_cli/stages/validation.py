"""Scores and calibrates a trained model on its run's validation rows."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from gainer_cli.artifacts.store import Draft, Summary
from gainer_cli.models.base import Items, Model, TrainingData
from gainer_cli.runtime.answering import Request
from gainer_cli.runtime.bundle import Bundle
from gainer_cli.runtime.predictor import Predictor
from gainer_cli.runtime.record import Record
from gainer_cli.runtime.scores import Scores


@dataclass(frozen=True)
class Validation(Record):
    """A run's `scores` of its validation rows; `logits` and `labels` of those that calibrate."""

    scores: Scores
    logits: np.ndarray
    labels: np.ndarray

    @classmethod
    def read(cls, run: Bundle) -> Self:
        scores = Scores.read(run.child("validation"))
        return cls(scores, run.get("validation_logits"), run.get("validation_labels"))

    def write(self, run: Bundle) -> None:
        self.scores.write(run.child("validation"))
        run.put("validation_logits", self.logits)
        run.put("validation_labels", self.labels)


@dataclass(frozen=True)
class OwnOutput:
    """A scorer that keeps the model's output even for a text in which it knows no word."""

    model: Model

    def score(self, items: Items, /, explain: bool = False) -> Scores:
        scores = self.model.score(items, explain)
        return replace(scores, recognised=np.ones(len(scores.logits), bool))


def validate(predictor: Predictor[Items], data: TrainingData, draft: Draft) -> Summary:
    from gainer_cli.training.targets import target_of

    scores, labels = predictor.scorer.score(data.validation), data.validation_labels
    # A class that training never saw says nothing about how far to trust the model.
    target, answering = target_of(labels), predictor.answering
    seen = target.learnt(labels, data.labels)
    if data.validation_weights is not None:  # nor does a row that it was told to ignore
        seen = seen[data.validation_weights[seen] > 0]
    if len(seen):
        answering = target.calibrated(answering, scores.logits[seen], labels[seen])
    answering.write(draft.child("answering"))
    Validation(scores, scores.logits[seen], labels[seen]).write(draft)
    return {
        "validation": target.scores(labels, answering(scores, Request()).given),
        "temperature": answering.temperature,
    }
