"""Measures how much more often than by chance an edge joins two nodes of one class."""

import numpy as np
from scipy import sparse

FEWEST_EDGES = 50  # between labelled nodes. With fewer, the measure is noise.


def adjusted_homophily(
    adjacency: sparse.csr_array, nodes: np.ndarray, labels: np.ndarray
) -> float | None:
    """Return 1 if all edges among these nodes do, and 0 for chance (Platonov et al. 2023)."""
    edges = adjacency[nodes][:, nodes].tocoo()
    if edges.nnz < 2 * FEWEST_EDGES:
        return None
    by_chance = np.square(np.bincount(labels[edges.row]) / edges.nnz).sum()
    same = np.mean(labels[edges.row] == labels[edges.col])
    return float((same - by_chance) / max(1 - by_chance, 1e-9))
