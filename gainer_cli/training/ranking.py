"""Scores of how a model orders documents, which is what published coherence figures measure."""

import re
from collections.abc import Sequence

import numpy as np
from scipy import stats

_LEADING_NUMBER = re.compile(r"\s*-?\d+(\.\d+)?")


def pair_ranking(labels: np.ndarray, probabilities: np.ndarray, groups: np.ndarray) -> float | None:
    """How often a document and its copy of another class are told apart. A tie counts half.

    None unless some group is such a pair.
    """
    order = np.argsort(groups, kind="stable")
    _, starts, sizes = np.unique(groups[order], return_index=True, return_counts=True)
    a, b = order[starts[sizes == 2]], order[starts[sizes == 2] + 1]
    a, b = a[labels[a] != labels[b]], b[labels[a] != labels[b]]
    as_labelled = probabilities[a, labels[a]] * probabilities[b, labels[b]]
    swapped = probabilities[a, labels[b]] * probabilities[b, labels[a]]
    tied = np.isclose(as_labelled, swapped, rtol=1e-5, atol=0)
    return float(np.where(tied, 0.5, as_labelled > swapped).mean()) if len(a) else None


def rank_correlation(
    labels: np.ndarray, probabilities: np.ndarray, classes: Sequence[str]
) -> float | None:
    """Spearman's, between the rating and its expected value, or 0 if either never varies.

    None unless every class's name starts with a number.
    """
    numbers = [match[0] for name in classes if (match := _LEADING_NUMBER.match(name))]
    if len(numbers) < len(classes):
        return None
    ratings = np.array(numbers, float)
    given, expected = ratings[labels], probabilities @ ratings
    return (
        float(stats.spearmanr(given, expected).statistic)
        if np.ptp(given) and np.ptp(expected)
        else 0.0
    )
