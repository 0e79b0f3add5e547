"""gainer-plus's experts on texts. Each is linear in a text's views, and so is their blend."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from gainer_cli.models.linear import MANY_CLASSES, UNSEEN_CLASS_SCORE, Matrix
from gainer_cli.runtime.products import weighted_rows
from gainer_cli.runtime.text_scorer import Views, Weights

SHRINKAGE = 0.7
SHARPNESS = 20


@dataclass(frozen=True)
class Expert:
    """logits = ((1 − mix) x + mix z) dense + g ngrams + e layers + bias"""

    bias: np.ndarray | float = 0.0
    dense: np.ndarray | None = None
    mix: float = 0.0
    ngrams: np.ndarray | None = None
    layers: np.ndarray | None = None

    def __call__(self, views: Views) -> np.ndarray:
        if self.layers is not None:
            return np.asarray(views.encodings, np.float32) @ self.layers + self.bias
        if self.dense is None:
            assert self.ngrams is not None, "an expert reads some view"
            return weighted_rows(views.ngrams, self.ngrams) + self.bias
        return ((1 - self.mix) * views.own + self.mix * views.smoothed) @ self.dense + self.bias


def folded(blend: Sequence[tuple[float, Expert]], like: Views, classes: int) -> Weights:
    own, smoothed = np.zeros((2, like.own.shape[1], classes), np.float32)
    shape, bias = (like.ngrams.shape[1], classes), np.zeros(classes)
    is_many = classes > MANY_CLASSES
    ngrams = sparse.csr_array(shape, dtype=np.float32) if is_many else np.zeros(shape, np.float16)
    for share, expert in blend:
        bias += share * expert.bias
        if expert.dense is not None:
            own += share * (1 - expert.mix) * expert.dense
            smoothed += share * expert.mix * expert.dense
        if expert.ngrams is not None:
            ngrams += share * expert.ngrams
    layers = [share * expert.layers for share, expert in blend if expert.layers is not None]
    return Weights(own, smoothed, ngrams, bias.astype(np.float32), *layers)


def discriminant(groups: Sequence[tuple[np.ndarray, Matrix]], mix: float) -> Expert:
    """Linear discriminant analysis. In each (x, shares), row i counts `shares[i, c]` for class c.

        logit_c = μ_cᵀ S⁻¹ (x − μ_c / 2)

    S is the covariance within the classes, scaled to a mean variance of 1 and shrunk toward I.
    """
    sizes = np.sum([shares.sum(axis=0) for _, shares in groups], axis=0, dtype=np.float64)
    means = np.sum([x.T @ shares for x, shares in groups], axis=0) / sizes.clip(min=1e-6)
    within = sum((x.T * shares.sum(axis=1)) @ x for x, shares in groups) - (means * sizes) @ means.T
    within *= (1 - SHRINKAGE) * len(means) / max(np.trace(within), 0.01)
    weight = SHARPNESS * np.linalg.solve(within + SHRINKAGE * np.eye(len(means)), means)
    bias = np.where(sizes > 1e-3, -(means * weight).sum(axis=0) / 2, UNSEEN_CLASS_SCORE)
    return Expert(bias.astype(np.float32), weight.astype(np.float32), mix)
