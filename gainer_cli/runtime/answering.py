"""From scores to answers. Every caller's answers are made here."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from .errors import RequestError
from .scores import Scores

DECIMALS = 4
WITHHELD = -1


def probabilities(logits: np.ndarray, temperature: float = 1.0) -> np.ndarray:
    chances = logits.astype(np.float64) / temperature
    chances -= chances.max(axis=1, keepdims=True)
    np.exp(chances, out=chances)
    return chances / chances.sum(axis=1, keepdims=True)


@dataclass(frozen=True)
class Request:
    """How many classes to give for each row, and when to give none."""

    top_k: int = 1
    threshold: float = 0.0

    def __post_init__(self) -> None:
        if self.top_k < 1:
            raise RequestError(f"top_k is {self.top_k}. Give 1 or more.")
        if not 0 <= self.threshold <= 1:
            raise RequestError(f"threshold is {self.threshold}. Give a number from 0 to 1.")


@dataclass(frozen=True)
class Answers:
    """`ranked` and `confidence` are [rows, top_k]. A class that is not given is WITHHELD."""

    scores: Scores
    chances: np.ndarray
    ranked: np.ndarray
    confidence: np.ndarray

    def columns(self, labels: list[Any], withheld: Any = None) -> dict[str, list[Any]]:
        """`predicted` and `confidence`, then `predicted_2` and `confidence_2`, and so on."""
        named = np.array([*labels, withheld], dtype=object)[self.ranked]
        columns = {}
        for rank in range(self.ranked.shape[1]):
            suffix = f"_{rank + 1}" if rank else ""
            columns[f"predicted{suffix}"] = named[:, rank].tolist()
            columns[f"confidence{suffix}"] = self.confidence[:, rank].tolist()
        return columns


@dataclass(frozen=True)
class Answering:
    """A row that the model does not recognise gets `prior`, each class's share of the labels.

    `values` are the classes as Python was given them, if they were not strings.
    """

    classes: list[str]
    prior: list[float]
    temperature: float
    values: list[Any] | None = None

    def __call__(self, scores: Scores, request: Request) -> Answers:
        chances = probabilities(scores.logits, self.temperature)
        chances[~scores.recognised] = self.prior
        if request.top_k == 1:
            ranked = chances.argmax(axis=1)[:, None]
        else:
            ranked = np.argsort(-chances, kind="stable")[:, : request.top_k]
        confidence = np.take_along_axis(chances, ranked, axis=1).round(DECIMALS)
        ranked = np.where(confidence >= request.threshold, ranked, WITHHELD)
        return Answers(scores, chances, ranked, confidence)

    def column_names(self, request: Request) -> list[str]:
        nothing = Scores(np.empty((0, len(self.classes))), np.empty(0, bool))
        return list(self(nothing, request).columns(self.classes))
