"""Nearest neighbours by cosine, as blocked matrix products."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from .record import Record

# Unit vectors times this, rounded, have whole dot products under 2²⁴, which float32 holds exactly.
# So the neighbours are the same in any batch, on any processor.
GRID = 4000
MAX_EXACT_ROWS = 50_000
LISTS_SEARCHED = 12
SCORES_AT_ONCE = 2**21
GROUP = 16


def on_grid(vectors: np.ndarray) -> np.ndarray:
    return np.rint(vectors * GRID).astype(np.int16)


@dataclass(frozen=True)
class Found(Record):
    """[queries, count], nearest first. Where nothing is alike, the row is −1 and the cosine 0."""

    rows: np.ndarray
    cosines: np.ndarray

    def without(self, own_rows: np.ndarray) -> "Found":
        """One fewer for each query: its own row, or the last if copies have crowded that out."""
        kept = np.argsort(self.rows == own_rows[:, None], axis=1, kind="stable")[:, :-1]
        return Found(*(np.take_along_axis(a, kept, axis=1) for a in (self.rows, self.cosines)))


@dataclass(frozen=True)
class Index(Record):
    """`vectors` are at unit length or zero, as floats or `on_grid`.

    With `centroids`, `lists` names each vector's nearest one, and a query meets only the vectors
    of the few centroids nearest to it. Without, the search is exact.
    """

    vectors: np.ndarray
    centroids: np.ndarray | None = None
    lists: np.ndarray | None = None

    def search(self, queries: np.ndarray, count: int) -> Found:
        gridded = self.vectors.dtype == np.int16
        queries = (on_grid(queries) if gridded else queries).astype(np.float32)
        if self.centroids is None:
            rows, scores = _best(queries, self._table, count)
        else:
            rows, scores = self._best_in_lists(queries, count)
        cosines = scores.clip(min=0) / np.float32(GRID**2 if gridded else 1)
        return Found(np.where(scores > 0, rows, -1).astype(np.int32), cosines)

    def _best_in_lists(self, queries: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
        searched = _best(queries, self._table, min(LISTS_SEARCHED, len(self._members)))[0]
        rows = np.zeros((searched.size, count), np.int64)
        scores = np.zeros((searched.size, count), np.float32)
        for number, visits in _places_of_each(searched.ravel()):
            members = self._members.get(number, np.empty(0, np.int64))
            table = _padded(self.vectors[members])
            places, scores[visits] = _best(queries[visits // searched.shape[1]], table, count)
            rows[visits] = np.append(members, -1)[places.clip(max=len(members))]
        shape = (len(queries), searched.shape[1] * count)
        return _largest(rows.reshape(shape), scores.reshape(shape), count)

    @cached_property
    def _table(self) -> np.ndarray:
        return _padded(self.vectors if self.centroids is None else self.centroids)

    @cached_property
    def _members(self) -> dict[int, np.ndarray]:
        assert self.lists is not None
        return dict(_places_of_each(self.lists))


def _places_of_each(numbers: np.ndarray) -> Iterator[tuple[int, np.ndarray]]:
    order = np.argsort(numbers, kind="stable")
    distinct, starts = np.unique(numbers[order], return_index=True)
    return zip(distinct.tolist(), np.split(order, starts)[1:], strict=True)


def _padded(vectors: np.ndarray) -> np.ndarray:
    """As float32, with rows of zeros up to whole groups."""
    table = np.zeros((len(vectors) // GROUP * GROUP + GROUP, vectors.shape[1]), np.float32)
    table[: len(vectors)] = vectors
    return table


def _best(queries: np.ndarray, table: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    """The best k rows lie in the k groups with the best maxima, so only those are sorted."""
    groups, step = len(table) // GROUP, max(SCORES_AT_ONCE // len(table), 64)
    rows = np.zeros((len(queries), count), np.int64)
    scores = np.zeros((len(queries), count), np.float32)
    for start in range(0, len(queries), step):
        block = queries[start : start + step] @ table.T
        peaks = block.reshape(len(block), GROUP, groups).max(axis=1)
        chosen = np.argpartition(peaks, -min(count, groups), axis=1)[:, -count:]
        candidates = (chosen[:, :, None] + groups * np.arange(GROUP)).reshape(len(block), -1)
        best = _largest(candidates, np.take_along_axis(block, candidates, axis=1), count)
        place = np.s_[start : start + step, : best[0].shape[1]]
        rows[place], scores[place] = best
    return rows, scores


def _largest(rows: np.ndarray, scores: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    """Highest score first, and among equals the earlier row."""
    bits = (scores.clip(min=0) + np.float32(0)).view(np.int32).astype(np.int64)
    keys = np.sort(bits << 32 | (2**31 - 1 - rows), axis=1)[:, : -count - 1 : -1]
    return 2**31 - 1 - (keys & (2**32 - 1)), (keys >> 32).astype(np.int32).view(np.float32)
