"""What a saved model keeps of its held-back rows, for `drift` to compare new texts with."""

from dataclasses import dataclass

import numpy as np

from gainer_cli.runtime.answering import Answering, Request
from gainer_cli.runtime.record import Record

BASELINE = "baseline"
# A text is unfamiliar if all but this share of the genuine held-back texts look more familiar.
UNFAMILIAR_SHARE = 0.05
WITH_FAMILIARITY = Request(reject=0, precision=0)  # measures it, and withholds nothing


def strangeness_of(familiarity: np.ndarray) -> np.ndarray:
    """Weigh the least familiar texts most. This power told an unseen class best on three sets."""
    return np.asarray((1 - familiarity) ** 8)


def moments_of(familiarity: np.ndarray) -> list[float]:
    return [float(np.mean(strangeness_of(familiarity) ** power)) for power in (1, 2)]


def evenly(rows: int) -> np.ndarray:
    """Return the familiarities of the rows among which familiarity was placed."""
    return (np.arange(rows) + 0.5) / rows


@dataclass(frozen=True)
class Baseline(Record):
    """Describes the rows on which the model's promises were made.

    rows         their number
    unfamiliar   the share of them that is unfamiliar
    strangeness  the mean of that measure over them, and the mean of its square
    shares       each class's share of the labels, or of the sample of traffic
    factors      multiply the probabilities, so that on those rows they add up to the labels' counts
    expected     the mean of those corrected probabilities
    """

    rows: int
    unfamiliar: float
    strangeness: list[float]
    shares: list[float]
    expected: np.ndarray
    factors: np.ndarray

    @classmethod
    def implied_by(cls, answering: Answering) -> "Baseline | None":
        """A model without labels, or of a format before 5, has only its prior to go by."""
        if answering.familiarity is None:
            return None
        rows, prior = len(answering.familiarity.sums), np.array(answering.prior)
        return cls(
            rows,
            UNFAMILIAR_SHARE,
            moments_of(evenly(rows)),
            answering.prior,
            prior,
            np.ones(len(prior)),
        )
