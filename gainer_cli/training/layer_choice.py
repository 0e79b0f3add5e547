"""Chooses the encoders and layers that gainer-plus keeps, by ridge regression on labelled rows."""

from collections.abc import Sequence
from itertools import product

import numpy as np
from scipy import linalg, sparse

from gainer_cli.text.encodings import NamedEncoder
from gainer_cli.text.kept import Kept
from gainer_cli.training.targets import target_of

# The penalty of ridge regression, where each layer's variance is 1 / √layers. Chosen among 1 and 3
# on training rows of four sets.
PENALTY = 1.0
# The accuracy that the time of one more MiniLM must buy. N-grams make up for a smaller gain: on
# three sets of sentiment, the cheaper choice that this price makes also validated better.
PRICE, UNIT_COST = 0.01, 6 * 384**2
ROWS_AT_ONCE = 20_000


def choose(
    encoders: Sequence[NamedEncoder], encodings: Sequence[np.ndarray], labels: np.ndarray
) -> Kept:
    """Keep what best predicts each row from the others, less the price of its time.

    An encoder is read with all its exported layers, or without its last, or not at all.
    """
    target, sizes = target_of(labels), [each.shape[2] for each in encodings]
    wanted = target.indicator(labels, int(labels.max()) + 1).toarray()
    mean, blocks = wanted.mean(axis=0), [e[:, k] for e in encodings for k in range(e.shape[1])]
    x = np.hstack([_standardised(block.astype(np.float32)) for block in blocks])
    gram, starts = x.T @ x, np.cumsum([0, *(each[0].size for each in encodings)])

    def merit(kept: Kept) -> float:
        spans = zip(starts, sizes, kept.places, strict=False)
        columns = np.concatenate([at + k * n + np.arange(n) for at, n, own in spans for k in own])
        penalty = PENALTY * sum(map(len, kept.places)) ** 0.5
        left_out = _leave_one_out(
            x[:, columns], gram[np.ix_(columns, columns)], wanted - mean, penalty
        )
        layers = zip(encoders, sizes, kept.places, strict=True)
        cost = sum((each.layers or [1])[own[0]] * n**2 for each, n, own in layers if own)
        return target.quality(left_out + mean, labels) - PRICE * cost / UNIT_COST

    depths = [list(range(each.shape[1])) for each in encodings]
    ways = product(*([[], every, *[every[1:]] * bool(every[2:])] for every in depths))
    return max((Kept(list(way)) for way in ways if any(way)), key=merit)


def ridge(
    encodings: np.ndarray, sizes: list[int], wanted: sparse.csr_array, weights: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Return W and b of the ridge regression wanted ≈ e W + b, for layers of these `sizes`."""
    columns, shares = encodings.shape[1], weights / weights.sum()
    parts = [np.s_[at : at + ROWS_AT_ONCE] for at in range(0, len(encodings), ROWS_AT_ONCE)]
    centre = np.sum([shares[part] @ encodings[part] for part in parts], axis=0, dtype=np.float32)
    gram, moments = np.zeros((columns, columns)), np.zeros((columns, wanted.shape[1]))
    for part in parts:
        root = np.sqrt(weights[part], dtype=np.float32)[:, None]
        x = root * (encodings[part] - centre)
        gram += x.T @ x
        moments += (wanted[part].T @ (root * x)).T
    layer = np.repeat(np.arange(len(sizes)), sizes)
    variance = np.bincount(layer, np.diag(gram))[layer].clip(min=1e-9) / weights.sum()
    gram[np.diag_indices(columns)] += PENALTY * len(sizes) ** 0.5 * variance
    weight = linalg.cho_solve(linalg.cho_factor(gram), moments).astype(np.float32)
    return weight, (shares @ wanted - centre @ weight).astype(np.float32)


def _standardised(x: np.ndarray) -> np.ndarray:
    return (x - x.mean(axis=0)) / np.sqrt(x.var(axis=0).sum()).clip(min=1e-6)


def _leave_one_out(x: np.ndarray, gram: np.ndarray, y: np.ndarray, penalty: float) -> np.ndarray:
    """Return each row's fit by the others: y − (y − H y) / (1 − diag H), for the hat matrix H."""
    root = linalg.cholesky(
        gram + np.float32(penalty) * np.eye(len(gram), dtype=gram.dtype), lower=True
    )
    white = linalg.solve_triangular(root, x.T, lower=True)
    leverage = np.square(white).sum(axis=0) + 1 / len(x)
    return y - (y - white.T @ (white @ y)) / (1 - leverage[:, None]).clip(min=1e-4)
