"""Builds the index of nearest neighbours: exact while that is cheap, then in inverted lists."""

import numpy as np
from scipy import sparse

from gainer_cli.progress import bar, track
from gainer_cli.runtime.products import unit_rows
from gainer_cli.runtime.search import MAX_EXACT_ROWS, Found, Index, on_grid

ROWS_PER_CENTROID = 40
CLUSTERING_STEPS = 8
QUERIES_AT_ONCE = 65_536


def build_index(vectors: np.ndarray) -> Index:
    """`vectors` are at unit length, or zero."""
    if len(vectors) <= MAX_EXACT_ROWS:
        return Index(on_grid(vectors))
    centroids = on_grid(_centroids(vectors, int(3 * np.sqrt(len(vectors)))))
    return Index(on_grid(vectors), centroids, lists_of(vectors, centroids))


def lists_of(vectors: np.ndarray, centroids: np.ndarray) -> np.ndarray:
    return search_all(Index(centroids), vectors, 1).rows[:, 0]


def search_all(index: Index, queries: np.ndarray, count: int) -> Found:
    parts = []
    with bar("Finding neighbours", len(queries)) as advance:
        for start in range(0, max(len(queries), 1), QUERIES_AT_ONCE):
            parts.append(index.search(queries[start : start + QUERIES_AT_ONCE], count))
            advance(len(parts[-1].rows))
    rows, cosines = zip(*((part.rows, part.cosines) for part in parts), strict=True)
    return Found(np.concatenate(rows), np.concatenate(cosines))


def _centroids(vectors: np.ndarray, count: int) -> np.ndarray:
    """Spherical k-means on a sample."""
    sample = vectors[
        np.random.default_rng(0).permutation(len(vectors))[: ROWS_PER_CENTROID * count]
    ]
    centroids = sample[:count]
    for _ in track(range(CLUSTERING_STEPS), "Clustering texts"):
        lists = Index(centroids).search(sample, 1).rows[:, 0]
        placed = np.flatnonzero(lists >= 0)
        members = (np.ones(len(placed), np.float32), (lists[placed], placed))
        centroids = unit_rows(sparse.csr_array(members, shape=(count, len(sample))) @ sample)
    return centroids
