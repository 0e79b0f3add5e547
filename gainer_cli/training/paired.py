"""Compares two classifiers on the same rows, where only the rows on which they differ count."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import bdtr

from gainer_cli.training.metrics import Z_95

SIGNIFICANCE = 0.05
CLASSES_LISTED = 10


@dataclass(frozen=True)
class ClassChange:
    label: str
    n: int
    fixed: int
    broken: int


@dataclass(frozen=True)
class PairedDifference:
    """The new model's accuracy minus the old one's, on `n` rows.

    interval   Agresti and Min's 95% interval
    p_value    McNemar's exact test, two-sided
    fixed      the number of rows that only the new model gets right; `broken` is the reverse
    classes    those whose number of right rows changed most
    """

    n: int
    accuracy: float
    old_accuracy: float
    difference: float
    interval: list[float]
    p_value: float
    fixed: int
    broken: int
    classes: list[ClassChange]

    @property
    def is_worse(self) -> bool:
        return self.difference < 0 and self.p_value < SIGNIFICANCE

    @classmethod
    def of(
        cls, new: np.ndarray, old: np.ndarray, labels: Sequence[list[str]]
    ) -> "PairedDifference":
        """`new` and `old` mark the rows that each model gets right, and `labels` are the rows'."""
        n, fixed, broken = len(new), int((new & ~old).sum()), int((old & ~new).sum())
        centre = (fixed - broken) / (n + 2)
        error = np.sqrt(((fixed + broken + 1) / (n + 2) - centre**2) / (n + 2))
        sizes, gains, losses = (
            Counter(name for row in np.flatnonzero(rows).tolist() for name in labels[row])
            for rows in (np.ones(n), new & ~old, old & ~new)
        )
        changes = [
            ClassChange(name, size, gains[name], losses[name]) for name, size in sizes.items()
        ]
        changes.sort(key=lambda each: (-abs(each.fixed - each.broken), each.label))
        return cls(
            n,
            float(new.mean()),
            float(old.mean()),
            (fixed - broken) / n,
            np.clip([centre - Z_95 * error, centre + Z_95 * error], -1, 1).tolist(),
            min(1.0, 2 * float(bdtr(min(fixed, broken), fixed + broken, 0.5))),
            fixed,
            broken,
            [each for each in changes[:CLASSES_LISTED] if each.fixed != each.broken],
        )
