"""gainer-plus's graph: each training or unlabelled text, linked to its nearest others."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from gainer_cli.graphs.adjacency import from_edges
from gainer_cli.graphs.nearest import NearestIndex, choose_centroids
from gainer_cli.graphs.word_graph import word_features
from gainer_cli.limits import require_memory

COPIES_OF_FEATURES = 5


@dataclass(frozen=True)
class TextGraph:
    """`features` are the texts' vectors, less their mean `centre`, at unit length.

    `nearest` lists each text's own neighbours, padded with −1; `adjacency` makes them mutual.
    """

    features: np.ndarray
    centre: np.ndarray
    centroids: np.ndarray
    nearest: np.ndarray
    adjacency: sparse.csr_array

    @classmethod
    def of(cls, vectors: np.ndarray, neighbours: int) -> "TextGraph":
        texts = len(vectors)
        require_memory(
            COPIES_OF_FEATURES * vectors.nbytes + 40 * texts * neighbours,
            f"The graph of {texts:,} texts",
            "Use encoder=none, lower graph.neighbours, or use fewer rows.",
        )
        centre = vectors.mean(axis=0)
        features = text_features(vectors, centre)
        centroids = choose_centroids(features)
        found = NearestIndex(features, centroids).search(features, neighbours + 1)
        # Among identical texts, a text need not be its own first match.
        others_first = np.argsort(found == np.arange(texts)[:, None], axis=1, kind="stable")
        nearest = np.take_along_axis(found, others_first, axis=1)[:, :neighbours]
        edges = np.stack([np.nonzero(nearest >= 0)[0], nearest[nearest >= 0]], axis=1)
        return cls(features, centre, centroids, nearest, from_edges(edges, texts))


def text_features(vectors: np.ndarray, centre: np.ndarray) -> np.ndarray:
    """A text with no vector stays at zero, and so has no neighbours."""
    return word_features(vectors, centre) * vectors.any(axis=1, keepdims=True)


def mean_over(nearest: np.ndarray, nodes: int) -> sparse.csr_array:
    """[texts, nodes]: the matrix that averages each text's neighbours."""
    counts = (nearest >= 0).sum(axis=1)
    weights = np.repeat(1 / np.maximum(counts, 1), counts).astype(np.float32)
    entries = (weights, nearest[nearest >= 0], np.append(0, counts.cumsum()))
    return sparse.csr_array(entries, shape=(len(nearest), nodes))
