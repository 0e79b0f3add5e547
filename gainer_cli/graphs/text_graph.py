"""gainer-plus's graph: each training or unlabelled text, linked to its nearest others."""

from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse

from gainer_cli.graphs.adjacency import from_edges
from gainer_cli.graphs.nearest import build_index, search_all
from gainer_cli.limits import require_memory
from gainer_cli.runtime.neighbours import centred
from gainer_cli.runtime.products import unit_rows
from gainer_cli.runtime.record import Record
from gainer_cli.runtime.representation import Blocks
from gainer_cli.runtime.search import Found, Index

COPIES_OF_FEATURES = 5
# The part that all texts share is cut to this length, in units of their spread. It is 0.3 to 0.5
# for MiniLM, where it tells of the largest class, and near 2 for e5, where it says nothing.
LONGEST_OFFSET = 0.4


@dataclass(frozen=True)
class TextGraph(Record):
    """`features` are the texts' vectors, less their mean `centre`, at unit length. Adding
    `offset` turns one back, nearly, into the direction that it had.

    `nearest` lists each text's own neighbours, and `adjacency` makes them mutual.
    """

    features: np.ndarray
    centre: np.ndarray
    offset: np.ndarray
    index: Index
    nearest: Found
    adjacency: sparse.csr_array
    blocks: Blocks | None = None

    @classmethod
    def of_encodings(cls, encodings: np.ndarray, widths: list[int], neighbours: int) -> "TextGraph":
        """Join the encoders' vectors, which have these `widths`, on one scale."""
        blocks = Blocks.of(encodings, widths)
        graph, longest = cls.of(blocks(encodings), neighbours), LONGEST_OFFSET / len(widths) ** 0.5
        offsets = [
            c * longest / max(np.linalg.norm(c), longest) for c in blocks.split(graph.centre)
        ]
        return replace(graph, offset=np.hstack(offsets, dtype=np.float32), blocks=blocks)

    def directions(self, names: np.ndarray) -> np.ndarray:
        """Return the encodings of class names as unit vectors that compare with the texts'."""
        if self.blocks is None:
            return names
        shifted = self.blocks.split(self.blocks(names) - self.centre + self.offset)
        return unit_rows(np.hstack(list(map(unit_rows, shifted)))) * names.any(
            axis=1, keepdims=True
        )

    @classmethod
    def of(cls, vectors: np.ndarray, neighbours: int) -> "TextGraph":
        texts = len(vectors)
        require_memory(
            COPIES_OF_FEATURES * vectors.nbytes + 40 * texts * neighbours,
            f"The graph of {texts:,} texts",
            "Use encoder=none, lower graph.neighbours, or use fewer rows.",
        )
        centre = vectors.mean(axis=0)
        features = centred(vectors, centre)
        index = build_index(features)
        nearest = search_all(index, features, neighbours + 1).without(np.arange(texts))
        linked = nearest.rows >= 0
        edges = np.stack([np.nonzero(linked)[0], nearest.rows[linked]], axis=1)
        spread = np.sqrt(vectors.var(axis=0).sum()).clip(min=1e-6)
        return cls(features, centre, centre / spread, index, nearest, from_edges(edges, texts))
