"""Weighs a language model's labels by whether the labels around them in the graph agree."""

import numpy as np
from scipy import sparse

from gainer_cli.graphs.walk import walk_matrix

FOLDS, HOPS, DAMPING = 10, 6, 0.8
# A share of a typical node's votes that every class gets, so that a few far votes decide nothing.
DOUBT = 0.1
LEAST_WEIGHT = 0.05


def agreement_weights(
    adjacency: sparse.csr_array, nodes: np.ndarray, labels: np.ndarray
) -> np.ndarray:
    """Return, for each labelled node, its class's votes over the most that any class has there.

    Votes spread by personalised PageRank, from the labels of the other folds alone.
    """
    size, (_, labels) = adjacency.shape[0], np.unique(labels, return_inverse=True)
    walk = walk_matrix(adjacency)
    votes, folds = (
        np.zeros((len(nodes), labels.max() + 1), np.float32),
        np.arange(len(nodes)) % FOLDS,
    )
    for fold in range(min(FOLDS, len(nodes))):
        own, spread = folds == fold, np.zeros((size, votes.shape[1]), np.float32)
        spread[nodes[~own], labels[~own]] = 1
        for _ in range(HOPS):
            spread = DAMPING * (walk @ spread)
            votes[own] += spread[nodes[own]]
    votes += DOUBT * np.median(votes.sum(axis=1)) + 1e-9
    return (votes[np.arange(len(nodes)), labels] / votes.max(axis=1)).clip(min=LEAST_WEIGHT)
