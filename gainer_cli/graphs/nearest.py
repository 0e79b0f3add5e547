"""Nearest neighbours by cosine: exact while that is cheap, then through faiss's inverted lists."""

from typing import Any

import numpy as np

from gainer_cli.progress import track

MAX_EXACT_ROWS = 50_000
LISTS_SEARCHED = 12
ROWS_PER_CENTROID = 40
QUERIES_AT_ONCE = 16_384


def choose_centroids(vectors: np.ndarray) -> np.ndarray:
    """About 3√n cluster centres, or none if exact search will do."""
    import faiss

    rows, size = vectors.shape
    if rows <= MAX_EXACT_ROWS:
        return np.empty((0, size), np.float32)
    kmeans = faiss.Kmeans(
        size,
        int(3 * np.sqrt(rows)),
        niter=8,
        spherical=True,
        min_points_per_centroid=1,
        max_points_per_centroid=ROWS_PER_CENTROID,
    )
    kmeans.train(vectors)
    return np.asarray(kmeans.centroids)


class NearestIndex:
    """`vectors` are at unit length, or zero."""

    def __init__(self, vectors: np.ndarray, centroids: np.ndarray) -> None:
        import faiss

        size = vectors.shape[1]
        self._flat = faiss.IndexFlatIP(size)
        self._index: Any = self._flat
        if len(centroids):
            self._flat.add(centroids)
            lists = len(centroids)
            self._index = faiss.IndexIVFFlat(self._flat, size, lists, faiss.METRIC_INNER_PRODUCT)
            self._index.nprobe = LISTS_SEARCHED
        present = np.flatnonzero(vectors.any(axis=1))
        self._index.add(vectors if len(present) == len(vectors) else vectors[present])
        self._rows = np.append(present, -1).astype(np.int32)

    def search(self, queries: np.ndarray, count: int) -> np.ndarray:
        """[queries, count] of rows, nearest first, with −1 where there is nothing alike."""
        found = [np.empty((0, count), np.int32)]
        for start in track(range(0, len(queries), QUERIES_AT_ONCE), "Finding neighbours"):
            cosine, places = self._index.search(queries[start : start + QUERIES_AT_ONCE], count)
            found.append(np.where(cosine > 0, self._rows[places], -1))
        return np.concatenate(found)
