"""SHINE's views of a corpus: graphs of words, tags or entities, and their share in each text."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse

from gainer_cli.graphs.adjacency import strongest_in_rows, unweighted
from gainer_cli.graphs.word_graph import pmi_edges
from gainer_cli.runtime.bundle import Bundle
from gainer_cli.runtime.record import Record
from gainer_cli.runtime.tfidf import divide_rows, document_frequency, smooth_idf, weigh
from gainer_cli.runtime.tokens import Tokens
from gainer_cli.text.vectors import at_unit_length

ENTRIES_PER_BLOCK = 4_000_000


@dataclass(frozen=True)
class View(Record):
    """`pooling` [texts, nodes] has rows that sum to 1 or 0. No `features` means one-hot."""

    words: list[str]
    adjacency: sparse.csr_array
    pooling: sparse.csr_array
    features: np.ndarray | None = None

    @classmethod
    def of_sequences(cls, tokens: Tokens, window: int, word_edges: int) -> "View":
        """Linked by PMI, and pooled by TF-IDF."""
        counts = tokens.counts()
        weights = weigh(counts, smooth_idf(document_frequency(counts), len(tokens)))
        return cls(list(tokens.words), pmi_edges(tokens, window, word_edges), divide_rows(weights))

    @classmethod
    def of_entities(cls, tokens: Tokens, vectors: np.ndarray, neighbours: int) -> "View":
        """Linked to their nearest by cosine, and pooled evenly."""
        unit = at_unit_length(vectors)
        nearest = most_similar(unit, np.arange(len(unit)), 0, neighbours)
        pooling = divide_rows(unweighted(tokens.counts()))
        return cls(list(tokens.words), nearest.maximum(nearest.T), pooling, unit)


@dataclass(frozen=True)
class AnnotatedViews(Record):
    """`tags`, and `entities` if they are asked for and found. Each has a folder."""

    views: dict[str, View]

    @classmethod
    def read(cls, bundle: Bundle) -> Self:
        return cls({name: View.read(bundle.child(name)) for name in bundle.get("views")})

    def write(self, bundle: Bundle) -> None:
        bundle.put("views", list(self.views))
        for name, view in self.views.items():
            view.write(bundle.child(name))


def most_similar(x: np.ndarray, rows: np.ndarray, threshold: float, keep: int) -> sparse.csr_array:
    """[rows, all]: each row's `keep` largest products with the others that exceed `threshold`."""
    blocks, size = [], max(ENTRIES_PER_BLOCK // len(x), 1)
    for block in np.split(rows, range(size, len(rows), size)):
        products = x[block] @ x.T
        products[np.arange(len(block)), block] = 0
        least = np.partition(products, -min(keep, len(x)), axis=1)[:, [-min(keep, len(x))]]
        places = np.nonzero((products > threshold) & (products >= least))
        found = sparse.csr_array((products[places], places), shape=products.shape)
        blocks.append(strongest_in_rows(found, keep))
    return sparse.vstack(blocks, format="csr")
