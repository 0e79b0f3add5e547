"""The texts of the graph, from which any text receives."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from .bundle import Bundle
from .products import unit_rows, weighted_rows
from .search import MAX_EXACT_ROWS, Found, Index


def centred(vectors: np.ndarray, centre: np.ndarray) -> np.ndarray:
    """At unit length. A text with no vector stays at zero, and so has no neighbours."""
    return unit_rows(vectors - centre) * vectors.any(axis=1, keepdims=True)


def mean_over(nearest: np.ndarray, nodes: int) -> sparse.csr_array:
    """[texts, nodes]: the matrix that averages each text's neighbours."""
    counts = (nearest >= 0).sum(axis=1)
    weights = np.repeat(1 / np.maximum(counts, 1), counts).astype(np.float32)
    entries = (weights, nearest[nearest >= 0], np.append(0, counts.cumsum()))
    return sparse.csr_array(entries, shape=(len(nearest), nodes))


@dataclass(frozen=True)
class Neighbours:
    """Text j of the graph was smoothed over its own radius, to s_j. A text x receives from its
    `count` nearest, whose mean radius is r:

        z = (x + r mean_j s_j) / (1 + r), at unit length

    `genuine` lists the texts that are known to belong to a class, unless all count as such.
    """

    index: Index
    centre: np.ndarray
    smoothed: np.ndarray
    radius: np.ndarray
    count: int
    texts: list[str] | None = None
    genuine: np.ndarray | None = None

    @classmethod
    def read(cls, bundle: Bundle) -> "Neighbours":
        values = map(bundle.get, ("centre", "smoothed", "radius", "count", "texts", "genuine"))
        return cls(Index.read(bundle), *values)

    def write(self, bundle: Bundle) -> None:
        self.index.write(bundle)
        for name in ("centre", "smoothed", "radius", "count", "texts", "genuine"):
            if (value := getattr(self, name)) is not None:
                bundle.put(name, value)

    def around(self, own: np.ndarray) -> Found:
        return self.index.search(own, self.count)

    def genuine_around(self, own: np.ndarray, nodes: np.ndarray, count: int) -> Found:
        """Return the nearest genuine texts. A node of the graph does not find itself."""
        assert self.genuine is not None
        found = self._genuine_index.search(own, count + 1)
        return Found(np.append(self.genuine, -2)[found.rows], found.cosines).without(nodes)

    @cached_property
    def _genuine_index(self) -> Index:
        assert self.genuine is not None
        vectors, lists = self.index.vectors[self.genuine], self.index.lists
        if lists is None or len(vectors) <= MAX_EXACT_ROWS:
            return Index(vectors)
        return Index(vectors, self.index.centroids, lists[self.genuine])

    def radii(self, nearest: np.ndarray) -> np.ndarray:
        return (self.radius[nearest] * (nearest >= 0)).sum(1) / (nearest >= 0).sum(1).clip(min=1)

    def smooth(self, own: np.ndarray, nearest: np.ndarray) -> np.ndarray:
        z = weighted_rows(mean_over(nearest, len(self.radius)), self.smoothed)
        z *= self.radii(nearest).astype(np.float32)[:, None]
        z += own
        return unit_rows(z)
