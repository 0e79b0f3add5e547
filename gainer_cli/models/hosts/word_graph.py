"""Classifies texts with a node network on the word graph (GAINER §5.1)."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import torch
from scipy import sparse
from torch import Tensor, nn

from gainer_cli.graphs.word_graph import WordGraph, word_features
from gainer_cli.models.base import Items, TrainingData
from gainer_cli.models.hosts.host import Host
from gainer_cli.models.hosts.text_head import TextHead
from gainer_cli.models.layers import Dropout
from gainer_cli.models.learnt import Learnt
from gainer_cli.models.nodes.network import Nodes, Query
from gainer_cli.runtime.tfidf import divide_rows, weigh
from gainer_cli.runtime.tokens import Vocabulary
from gainer_cli.sparse.graph import Graph
from gainer_cli.sparse.matrix import SparseMatrix
from gainer_cli.text.vectors import WordVectors

# About the length of a GloVe vector, which the paper's learning rate was chosen for.
VECTOR_LENGTH = 5


@dataclass(frozen=True)
class Batch:
    """The words of some texts: first those `inside` the graph, then those `outside` it."""

    inside: Query
    outside: Nodes | None
    pooling: SparseMatrix
    pooled_vectors: Tensor
    radius: np.ndarray


class WordGraphClassifier(Host):
    """A text is the TF-IDF-weighted mean of its words' states and vectors, side by side.

    A word that has a vector but is not in the corpus is a node without neighbours.
    """

    linked_texts: Learnt[int]
    _labelled_items: Items | None = None
    _labelled: Batch | None = None
    _states: Tensor | None = None

    @cached_property
    def words(self) -> WordGraph:
        return self.setup.parts.graph(WordGraph)

    @cached_property
    def vocabulary(self) -> Vocabulary:
        return Vocabulary(self.words.words)

    @cached_property
    def vectors(self) -> WordVectors:
        return self.setup.parts.word_vectors(self.backend.device)

    @cached_property
    def nodes(self) -> Nodes:
        radius = self.node_radii.values if self.node_radii else None
        identity = sparse.eye_array(self.graph.size)
        x = identity if self.network_type.one_hot else VECTOR_LENGTH * self.words.features
        return self.network.words.prepare(Nodes.of(self.graph, x, radius))

    def remember(self, data: TrainingData) -> None:
        linked = len(data.train) <= self.setup.config.text_head.max_texts
        self.linked_texts = len(data.train) if linked else 0
        self._labelled_items = data.train if linked else None

    def build(self) -> nn.Module:
        head, (words, size) = self.setup.config.text_head, self.words.features.shape
        return nn.ModuleDict(
            {
                "words": self.new_network(
                    words if self.network_type.one_hot else size, head.hidden
                ),
                "dropout": Dropout(head.dropout),
                "head": TextHead(head.hidden + size, self.setup.classes, self.linked_texts, head),
            }
        )

    def collate(self, items: Items) -> Batch:
        index, used = self.vocabulary.index, items.tokens.used_words()
        inside = [word for word in used if word in index]
        outside = [word for word in used if word not in index and self.vectors.has(word)]
        rows = np.array([index[word] for word in inside], dtype=np.int64)
        vectors = word_features(self.vectors.look_up(outside), self.words.centre)
        isolated = self._isolated(vectors) if outside else None
        idf = np.concatenate([self.words.idf[rows], np.full(len(outside), self.words.outside_idf)])
        counts = items.tokens.within(Vocabulary(inside + outside)).counts()
        pooling = divide_rows(weigh(counts, idf))
        radii = [self.nodes.radius[rows], *([isolated.radius] if isolated else [])]
        return Batch(
            self.network.words.query(self.nodes, rows),
            isolated,
            SparseMatrix.of(pooling, self.backend),
            VECTOR_LENGTH * self.tensor(pooling @ np.vstack([self.words.features[rows], vectors])),
            pooling @ torch.cat(radii).cpu().numpy(),
        )

    def logits(self, batch: Batch) -> Tensor:
        return self.network.head(self._pool(batch))

    def precompute(self) -> None:
        self._states = None if self.network_type.row_wise else self.network.words(self.nodes)
        if self._labelled_items:
            self._labelled = self._labelled or self.collate(self._labelled_items)
            self.network.head.store_labelled(self._pool(self._labelled))

    def recognises(self, items: Items) -> np.ndarray:
        known = Vocabulary([word for word in items.tokens.used_words() if self.vectors.has(word)])
        return items.tokens.within(known).lengths > 0

    def radii(self, items: Items) -> np.ndarray | None:
        """The weighted mean over a text's words."""
        return self.collate(items).radius if self.node_radii else None

    def _pool(self, batch: Batch) -> Tensor:
        network = self.network.words
        held = None if self.network.training else self._states
        states = batch.inside.pick(network(batch.inside.nodes) if held is None else held)
        if batch.outside:
            states = torch.cat([states, network(batch.outside)])
        return torch.cat([batch.pooling @ self.network.dropout(states), batch.pooled_vectors], 1)

    def _isolated(self, vectors: np.ndarray) -> Nodes:
        graph = Graph(sparse.csr_array((len(vectors),) * 2, dtype=np.float32), self.backend)
        no_identity = sparse.csr_array((len(vectors), self.graph.size))
        x = no_identity if self.network_type.one_hot else VECTOR_LENGTH * vectors
        return self.network.words.prepare(Nodes.of(graph, x, self.radii_on(graph, vectors)))
