"""What InducT-GCN and InducT-GAT share: training on the document-word graph, and the test step.

A new text only receives messages, from words whose states are computed once. So its
prediction costs its own length, and does not depend on the other texts in its batch.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import torch
from scipy import sparse
from torch import Tensor

from gainer_cli.graphs.document_word_graph import DocumentWordGraph
from gainer_cli.models.base import Items, TrainingData
from gainer_cli.models.layers import Linear
from gainer_cli.models.neural import NeuralModel
from gainer_cli.radius.smoothing import smooth
from gainer_cli.runtime.tfidf import divide_rows
from gainer_cli.sparse.graph import Graph
from gainer_cli.sparse.matrix import SparseMatrix
from gainer_cli.training.targets import label_loss


@dataclass(frozen=True)
class Corpus:
    """The training graph. `edges` are Â or A + I.

    `vectors` replace one-hot words, and `radius` smooths the words.
    """

    graph: Graph
    edges: SparseMatrix
    text_features: SparseMatrix
    vectors: Tensor | None
    radius: Tensor | None

    @property
    def texts(self) -> int:
        return self.text_features.shape[0]

    @property
    def feature_size(self) -> int:
        return (self.text_features if self.vectors is None else self.vectors).shape[1]

    @cached_property
    def text_rows(self) -> SparseMatrix:
        """The texts' rows of `edges`: all that the last layer needs."""
        return SparseMatrix.of(self.edges.to_scipy()[: self.texts], self.graph.backend)

    @cached_property
    def word_rows(self) -> SparseMatrix:
        """The words' rows of `edges`: all that new texts depend on."""
        return SparseMatrix.of(self.edges.to_scipy()[self.texts :], self.graph.backend)

    def project(self, linear: Linear) -> Tensor:
        """X W for every node. For one-hot words, that is W itself."""
        words = linear.weight if self.vectors is None else self.vectors @ linear.weight
        if self.radius is not None:
            words = smooth(self.graph, self._with_texts(words), self.radius, "mean")[self.texts :]
        return self._with_texts(words)

    def _with_texts(self, words: Tensor) -> Tensor:
        return torch.cat([self.text_features @ words, words])


@dataclass(frozen=True)
class NewTexts:
    """`edges` run to each text from its `words`, and then from the text itself."""

    words: Tensor
    features: SparseMatrix
    edges: SparseMatrix

    def project(self, table: Tensor) -> Tensor:
        """X W of the edges' sources, given that of all the graph's words."""
        words = table[self.words]
        return torch.cat([words, self.features @ words])


class InductiveModel(NeuralModel):
    """The network has `forward(corpus)` for the graph's texts, `states(corpus)` for what new
    texts receive, and `infer(states, new_texts)`."""

    items_per_prediction = 2048
    states: Any

    @property
    def normalised(self) -> bool:
        return True

    @cached_property
    def words(self) -> DocumentWordGraph:
        return self.setup.parts.graph(DocumentWordGraph)

    @cached_property
    def corpus(self) -> Corpus:
        vectors, radii = self.setup.parts.word_features(), self.setup.parts.radii()
        graph = Graph(self.words.adjacency, self.backend)
        return Corpus(
            graph,
            graph.normalised if self.normalised else graph.looped,
            SparseMatrix.of(self.words.text_features, self.backend),
            None if vectors is None else self.tensor(vectors),
            self.tensor(radii.values) if radii else None,
        )

    def remember(self, data: TrainingData) -> None:
        self._training_rows = data.train.rows

    def collate_training(self, items: Items) -> Tensor:
        return self.tensor(np.searchsorted(self._training_rows, items.rows))

    def loss(self, batch: Tensor, labels: Tensor) -> Tensor:
        return label_loss(self.network(self.corpus)[batch], labels)

    def precompute(self) -> None:
        self.states = self.network.states(self.corpus)

    def collate(self, items: Items) -> NewTexts:
        edges, features = self.words.link(items.tokens)
        used, columns = np.unique(edges.indices, return_inverse=True)
        edges, features = (
            sparse.csr_array((matrix.data, columns, matrix.indptr), (len(items), len(used)))
            for matrix in (edges, features)
        )
        looped = sparse.hstack([edges, sparse.eye_array(len(items), format="csr")], format="csr")
        return NewTexts(
            self.tensor(used.astype(np.int64)),
            SparseMatrix.of(features, self.backend),
            SparseMatrix.of(looped, self.backend),
        )

    def logits(self, batch: NewTexts) -> Tensor:
        return self.network.infer(self.states, batch)

    def recognises(self, items: Items) -> np.ndarray:
        return items.tokens.within(self.words.vocabulary).lengths > 0

    def radii(self, items: Items) -> np.ndarray | None:
        """The weighted mean over a text's words."""
        if self.corpus.radius is None:
            return None
        edges, _ = self.words.link(items.tokens)
        return divide_rows(edges) @ self.corpus.radius[self.words.texts :].cpu().numpy()
