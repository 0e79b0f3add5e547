"""Weighs several experts' logits on validation data."""

from collections.abc import Sequence

import numpy as np
from scipy.optimize import minimize

from gainer_cli.training.targets import target_of

MAX_VALUES = 5_000_000


def blend_weights(
    logits: Sequence[np.ndarray],
    labels: np.ndarray,
    prior: Sequence[float],
    doubt: float,
    counts: np.ndarray | None = None,
) -> list[float]:
    """The positive weights of highest posterior, given a log-normal prior on their ratios.

    A few validation rows leave the ratios near those of `prior`, and many overrule it. `doubt`
    is the prior's deviation. The overall scale is free, but for a weak pull that keeps it finite.
    `counts` weigh the rows.
    """
    step = -(-logits[0].size // MAX_VALUES)
    stacked, labels = np.stack([each[::step] for each in logits]).astype(np.float64), labels[::step]
    counts = np.ones(len(labels)) if counts is None else counts[::step]

    def cost(shift: np.ndarray) -> tuple[float, np.ndarray]:
        weights, ratios = np.exp(shift) * prior, shift - shift.mean()
        losses, error = target_of(labels).loss(np.tensordot(weights, stacked, 1), labels)
        penalty = (ratios @ ratios / doubt**2 + shift.mean() ** 2 / len(shift)) / 2
        slope = weights * np.tensordot(stacked, counts[:, None] * error) + ratios / doubt**2
        return penalty + counts @ losses, slope + shift.mean() / len(shift) ** 2

    start = np.zeros(len(prior))
    best = minimize(cost, start, jac=True, method="L-BFGS-B", bounds=[(-8, 8)] * len(start))
    return (np.exp(best.x) * prior).tolist()


def blended(logits: Sequence[np.ndarray], weights: Sequence[float]) -> np.ndarray:
    return np.tensordot(np.asarray(weights, np.float32), np.stack(logits), 1)
