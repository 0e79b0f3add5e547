"""Where gainer-plus treats tags otherwise than classes that exclude each other."""

from dataclasses import replace

import numpy as np
from scipy import sparse

from gainer_cli.models.linear import SUREST, LinearClassifier
from gainer_cli.models.margins import Rescaled, RowBlocks, fit_margins
from gainer_cli.models.plus.graph_of_texts import GraphOfTexts
from gainer_cli.progress import track
from gainer_cli.runtime.text_scorer import Weights

# Each tag is learnt against the rest, so the experts that divide the texts among classes are out.
PRIOR_SHARES = {"smoothed": 0.2, "own": 0.5, "ngrams": 3.0, "names": 1.0}
LOGISTIC_C = 3
# The SVM's C is 1 up to this many rows, and falls in proportion to them, down to a limit.
ROWS_AT_UNIT_C, MIN_C = 1500, 0.03
RARITY_POWER = 0.4
STANDS_OUT_AT, LOGITS_PER_DEVIATION = 1.25, 3


def regression(x: np.ndarray, labels: np.ndarray, weights: np.ndarray) -> LinearClassifier:
    fits = [
        LinearClassifier.fit(x, tag, 2, "logistic", LOGISTIC_C, _lifted(weights, tag))
        for tag in track(labels.T, "Fitting tags")
    ]
    return LinearClassifier.joined(fits, "logistic")


def svm(ngrams: sparse.csr_array, labels: np.ndarray, weights: np.ndarray) -> LinearClassifier:
    """For each tag, an SVM on the n-grams times their relevance frequency:

        r = log(2 + rows with the n-gram and the tag / (1 + rows with the n-gram alone))

    A tag mostly hangs on a few words, and this lets their weights grow first. Afterwards r moves
    into the weights, so all tags read the same n-grams.
    """
    c, relevance = _c(len(labels)), _relevance(RowBlocks([ngrams]), labels, weights)

    def fit(tag: np.ndarray, r: np.ndarray) -> LinearClassifier:
        entries = (
            ngrams.data * r.astype(np.float64)[ngrams.indices],
            ngrams.indices,
            ngrams.indptr,
        )
        x = sparse.csr_array(entries, ngrams.shape)
        fitted = LinearClassifier.fit(x, tag, 2, "hinge", c, _lifted(weights, tag))
        return replace(fitted, weight=r[:, None] * fitted.weight)

    fits = map(fit, track(labels.T, "Fitting tags"), relevance.T)
    return LinearClassifier.joined(list(fits), "hinge")


def svm_of_blocks(ngrams: RowBlocks, labels: np.ndarray, weights: np.ndarray) -> LinearClassifier:
    """`svm`, for more rows than liblinear has room for."""
    r, costs = _relevance(ngrams, labels, weights), _c(len(labels)) * weights
    weight, bias = fit_margins(Rescaled(ngrams, r), labels, costs, _lift(labels))
    return LinearClassifier(r * weight, bias.clip(-SUREST["hinge"], SUREST["hinge"]))


def _c(rows: int) -> float:
    return float(np.clip(ROWS_AT_UNIT_C / rows, MIN_C, 1))


def _relevance(ngrams: RowBlocks, labels: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """[n-grams, tags], scaled so that C keeps its meaning."""
    weights = weights.astype(np.float32)[:, None]
    counts = ngrams.counted(np.hstack([weights, weights * labels]))
    anywhere, tagged = counts[:, :1], counts[:, 1:]
    r = np.log(2 + tagged / (1 + (anywhere - tagged).clip(min=0)))
    squares = ngrams.squares(np.ones(len(labels), np.float32))
    return r * np.sqrt(squares.sum() / (squares @ r**2).clip(min=1e-12))


def _lift(labels: np.ndarray) -> np.ndarray:
    """The rarer a tag, the more its rows count, or the rest would outvote them."""
    return (len(labels) / np.maximum(np.count_nonzero(labels, axis=0), 1)) ** RARITY_POWER


def _lifted(weights: np.ndarray, tag: np.ndarray) -> np.ndarray:
    return np.where(tag, float(_lift(tag)) * weights, weights)


def with_named_tags(
    weights: Weights, graph: GraphOfTexts, names: np.ndarray, new: np.ndarray
) -> Weights:
    """A tag without examples goes to the texts that are unusually near its name, by 1.25 standard
    deviations over the graph's texts. That is about a tenth of them."""
    toward = (names - names.mean(axis=0))[new].T
    cosines = (graph.own + graph.smoothed) @ toward
    slope = LOGITS_PER_DEVIATION / cosines.std(axis=0).clip(min=1e-6)
    changed = {
        name: getattr(weights, name).copy() for name in ("own", "smoothed", "ngrams", "bias")
    }
    changed["own"][:, new] = changed["smoothed"][:, new] = slope * toward
    if not sparse.issparse(weights.ngrams):
        changed["ngrams"][:, new] = 0
    changed["bias"][new] = -slope * cosines.mean(axis=0) - LOGITS_PER_DEVIATION * STANDS_OUT_AT
    return replace(weights, **changed)
