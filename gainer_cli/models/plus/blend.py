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
    `counts` weigh the rows. Calibration will add an offset to the logits of tags, so here too they
    get one, or the weights would bend to stand in for it.
    """
    step = -(-logits[0].size // MAX_VALUES)
    stacked, labels = np.stack([each[::step] for each in logits]).astype(np.float64), labels[::step]
    counts = np.ones(len(labels)) if counts is None else counts[::step]
    target, experts = target_of(labels), len(prior)

    def cost(point: np.ndarray) -> tuple[float, np.ndarray]:
        shift, offset = point[:experts], point[experts:]
        weights, ratios = np.exp(shift) * prior, shift - shift.mean()
        losses, error = target.loss(np.tensordot(weights, stacked, 1) + offset.sum(), labels)
        error = counts[:, None] * error
        penalty = (ratios @ ratios / doubt**2 + shift.mean() ** 2 / experts) / 2
        slope = weights * np.tensordot(stacked, error) + ratios / doubt**2
        slope += shift.mean() / experts**2
        return penalty + counts @ losses, np.append(slope, np.full_like(offset, error.sum()))

    start = np.zeros(experts if target.exclusive else experts + 1)
    best = minimize(cost, start, jac=True, method="L-BFGS-B", bounds=[(-8, 8)] * len(start))
    return (np.exp(best.x[:experts]) * prior).tolist()


def blended(logits: Sequence[np.ndarray], weights: Sequence[float]) -> np.ndarray:
    return np.tensordot(np.asarray(weights, np.float32), np.stack(logits), 1)
