"""The texts of the graph, from which any text receives."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from .bundle import Bundle
from .products import unit_rows, weighted_rows
from .search import Found, Index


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
    """

    index: Index
    centre: np.ndarray
    smoothed: np.ndarray
    radius: np.ndarray
    count: int
    texts: list[str] | None = None

    @classmethod
    def read(cls, bundle: Bundle) -> "Neighbours":
        values = map(bundle.get, ("centre", "smoothed", "radius", "count", "texts"))
        return cls(Index.read(bundle), *values)

    def write(self, bundle: Bundle) -> None:
        self.index.write(bundle)
        for name in ("centre", "smoothed", "radius", "count", *(["texts"] if self.texts else [])):
            bundle.put(name, getattr(self, name))

    def around(self, own: np.ndarray) -> Found:
        return self.index.search(own, self.count)

    def radii(self, nearest: np.ndarray) -> np.ndarray:
        return (self.radius[nearest] * (nearest >= 0)).sum(1) / (nearest >= 0).sum(1).clip(min=1)

    def smooth(self, own: np.ndarray, nearest: np.ndarray) -> np.ndarray:
        z = weighted_rows(mean_over(nearest, len(self.radius)), self.smoothed)
        z *= self.radii(nearest).astype(np.float32)[:, None]
        z += own
        return unit_rows(z)
