"""The graph of TextGCN, InducT-GCN and InducT-GAT: texts first, then words.

A text-word edge weighs count × ln(N / df), and a word-word edge its positive PMI. A word's
feature is one-hot, and a text's is its edge weights over its length.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from gainer_cli.errors import InputError
from gainer_cli.graphs.adjacency import bipartite
from gainer_cli.graphs.word_graph import pmi_edges
from gainer_cli.runtime.record import Record
from gainer_cli.runtime.tfidf import divide_rows, plain_idf, weigh
from gainer_cli.runtime.tokens import Tokens, Vocabulary


@dataclass(frozen=True)
class DocumentWordGraph(Record):
    words: list[str]
    idf: np.ndarray
    adjacency: sparse.csr_array
    text_features: sparse.csr_array

    @classmethod
    def of(cls, texts: Tokens, min_count: int, window: int, word_edges: int) -> "DocumentWordGraph":
        vocabulary = texts.vocabulary(min_count)
        if not len(vocabulary):
            raise InputError(
                f"No word occurs {min_count} time(s) in the training texts. "
                "Check the text column, or set graph.min_count=1."
            )
        tokens = texts.within(vocabulary)
        counts = tokens.counts()
        idf = plain_idf(counts)
        edges, pmi = weigh(counts, idf), pmi_edges(tokens, window, word_edges)
        return cls(vocabulary.words, idf, bipartite(edges, pmi), divide_rows(edges, tokens.lengths))

    @cached_property
    def vocabulary(self) -> Vocabulary:
        return Vocabulary(self.words)

    @property
    def texts(self) -> int:
        return self.text_features.shape[0]

    def link(self, texts: Tokens) -> tuple[sparse.csr_array, sparse.csr_array]:
        """New texts' edges to the words, and their features, by the training statistics."""
        tokens = texts.within(self.vocabulary)
        edges = weigh(tokens.counts(), self.idf)
        return edges, divide_rows(edges, tokens.lengths)
