"""What rows that the model never trained on say about how far to trust it."""

from dataclasses import dataclass

import numpy as np

from .errors import RequestError
from .record import Record
from .scores import Scores, top_logit

STANDARD_ERRORS = 2.0


def wilson_bounds(
    right: np.ndarray | float, rows: np.ndarray | float, z: float
) -> tuple[np.ndarray, np.ndarray]:
    """Return a share's bounds at z standard errors. Unlike the usual, they hold near 0 and 1."""
    spread = z * np.sqrt(right * (rows - right) / rows + z**2 / 4)
    return (right + z**2 / 2 - spread) / (rows + z**2), (right + z**2 / 2 + spread) / (rows + z**2)


@dataclass(frozen=True)
class TrackRecord(Record):
    """The held-back predictions, surest first. `errors` replaces `STANDARD_ERRORS`."""

    confidence: np.ndarray
    right: np.ndarray
    errors: float | None = None

    @classmethod
    def of(
        cls, confidence: np.ndarray, right: np.ndarray, errors: float | None = None
    ) -> "TrackRecord":
        order = np.argsort(-confidence, kind="stable")
        return cls(confidence[order], right[order], errors)

    def threshold_for(self, precision: float) -> float:
        """Return the lowest confidence down to which the precision holds, allowing for chance."""
        rows = np.flatnonzero(np.diff(self.confidence, append=-1)) + 1
        assured = wilson_bounds(
            self.right.cumsum()[rows - 1], rows, self.errors or STANDARD_ERRORS
        )[0]
        if (best := assured.max(initial=0)) < precision or not len(rows):
            raise RequestError(
                f"The model's {len(self.right):,} held-back predictions cannot support a precision "
                f"of {precision:g}: at any threshold, they assure at most "
                f"{np.floor(1000 * best) / 1000:g}. Ask for less, or fit on more labels."
            )
        return float(self.confidence[rows[assured >= precision][-1] - 1])


@dataclass(frozen=True)
class Familiarity(Record):
    """Standardises a row's signals and adds them. `sums` are the held-back rows', sorted."""

    weights: np.ndarray
    sums: np.ndarray

    @classmethod
    def of(cls, signals: np.ndarray) -> "Familiarity":
        weights = 1 / signals.astype(np.float64).std(axis=0).clip(min=1e-6)
        return cls(weights, np.sort(signals @ weights))

    def __call__(self, scores: Scores) -> np.ndarray:
        """Return the share of the held-back rows that look less familiar."""
        below = np.searchsorted(self.sums, signals_of(scores) @ self.weights)
        return scores.recognised * below / len(self.sums)

    def check(self, share: float) -> None:
        if 0 < share * len(self.sums) < 1:
            raise RequestError(
                f"The model has {len(self.sums):,} held-back rows, too few to place a share of "
                f"{share:g}. Reject at least {np.ceil(1e4 / len(self.sums)) / 1e4:g}, or fit on "
                "more rows."
            )


def signals_of(scores: Scores) -> np.ndarray:
    return top_logit(scores.logits)[:, None] if scores.signals is None else scores.signals
