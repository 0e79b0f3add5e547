"""What every model hands to the predictor."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Any, Protocol, TypeVar

import numpy as np

from .record import Record

Input = TypeVar("Input", contravariant=True)


@dataclass(frozen=True)
class Scores(Record):
    """One entry for each row. A model explains itself on request, as far as it can.

    logits       [rows, classes]
    recognised   whether the row holds anything that the model can go by
    reasons      what lies behind the scores, in a few words
    radii        the number of hops behind them
    signals      [rows, k], high where a row is like the training rows. Only the first may depend on
                 the labels. Without any, the top logit serves.
    nearest      [rows, k] of the nearest training rows, padded with −1, and their `similarities`
    """

    logits: np.ndarray
    recognised: np.ndarray
    reasons: list[str] | None = None
    radii: np.ndarray | None = None
    signals: np.ndarray | None = None
    nearest: np.ndarray | None = None
    similarities: np.ndarray | None = None

    def take(self, places: np.ndarray) -> "Scores":
        def taken(values: Any) -> Any:
            if isinstance(values, list):
                return [values[place] for place in places]
            return None if values is None else values[places]

        return Scores(*(taken(getattr(self, each.name)) for each in fields(Scores)))

    @classmethod
    def joined(cls, parts: Sequence["Scores"]) -> "Scores":
        def join(values: list[Any]) -> Any:
            if isinstance(values[0], list):
                return [value for each in values for value in each]
            return None if values[0] is None else np.concatenate(values)

        return cls(*(join([getattr(part, each.name) for part in parts]) for each in fields(cls)))


def top_logit(logits: np.ndarray) -> np.ndarray:
    return logits.max(axis=1) - logits.mean(axis=1)


def margins(values: np.ndarray) -> np.ndarray:
    """Return how far each row's largest value lies above its second."""
    return np.diff(np.partition(values, -2)[:, -2:])[:, 0]


class Scorer(Protocol[Input]):
    def score(self, rows: Input, /, explain: bool = False) -> Scores: ...
