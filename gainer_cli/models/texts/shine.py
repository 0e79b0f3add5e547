from dataclasses import dataclass
from functools import cached_property

import numpy as np
import torch
from scipy import sparse
from torch import Tensor, nn
from torch.nn.functional import normalize

from gainer_cli.config.schema import Count, Rate, Share
from gainer_cli.graphs.views import View, most_similar
from gainer_cli.models.base import Items, Setup
from gainer_cli.models.layers import Dropout, Linear, mlp
from gainer_cli.models.neural import NeuralModel
from gainer_cli.runtime.tfidf import divide_rows
from gainer_cli.sparse.graph import Graph
from gainer_cli.sparse.matrix import SparseMatrix

# About the length of a GloVe vector.
VECTOR_LENGTH = 5
PASSES_BETWEEN_SEARCHES = 25


@dataclass(frozen=True)
class Texts:
    """Some texts' pooling weights in each view, and their pooled word vectors."""

    pooling: list[SparseMatrix]
    vectors: Tensor


@dataclass(frozen=True)
class TwoHops:
    """`weights` are some rows of S S, cut down to the `texts` that they reach."""

    weights: SparseMatrix
    texts: Texts


class ViewLayers(nn.Module):
    """H = A (A X W1) W2"""

    def __init__(self, adjacency: SparseMatrix, x: Tensor | None, hidden: int) -> None:
        super().__init__()
        self.adjacency, self.x = adjacency, x
        sizes = (adjacency.shape[0] if x is None else x.shape[1], hidden)
        self.first, self.second = (
            nn.Parameter(torch.empty(size, hidden).uniform_(-1, 1) / hidden**0.5) for size in sizes
        )

    def forward(self) -> Tensor:
        projected = self.first if self.x is None else self.x @ self.first
        return self.adjacency @ (self.adjacency @ projected) @ self.second


class SHINE(NeuralModel):
    """Pools graphs of words, tags and entities into texts, and links the texts that come out alike.

        x = ‖ over the views of unit(T dropout(H)), with the word vectors appended to the words' H
        S = the rows of x xᵀ, where above `threshold` × views or on the diagonal, summing to 1
        logits = Linear(dropout(S S dropout(Linear(x)) W3 W4))

    Wang et al., EMNLP 2021, https://arxiv.org/abs/2111.00180. The source rebuilds all of S, with
    gradients, at every pass. Here a text keeps at most `neighbours`, only the rows in use are
    built, and training holds them for 25 passes.
    """

    def __init__(
        self,
        setup: Setup,
        *,
        hidden: Count,
        normalise: bool,
        threshold: Share,
        neighbours: Count,
        dropout: Rate,
    ) -> None:
        super().__init__(setup)
        self.hidden, self.normalise, self.dropout = hidden, normalise, dropout
        self.threshold, self.neighbours = threshold, neighbours
        self._passes = 0
        self._x: np.ndarray | None = None
        self._training_hops: tuple[np.ndarray, TwoHops] | None = None

    @cached_property
    def views(self) -> list[View]:
        return self.setup.parts.views()

    @cached_property
    def pooled_vectors(self) -> np.ndarray:
        vectors = np.asarray(self.setup.parts.word_features())
        return self.views[0].pooling @ (VECTOR_LENGTH * vectors)

    def build(self) -> nn.Module:
        hidden, drop = self.hidden, Dropout(self.dropout)
        width = hidden * len(self.views) + self.pooled_vectors.shape[1]
        transform = (Linear(hidden, hidden, bias=False) for _ in range(2))
        return nn.ModuleDict(
            {
                "views": nn.ModuleList(map(self._layers, self.views)),
                "drop": drop,
                "project": nn.Sequential(Linear(width, hidden), drop),
                "head": nn.Sequential(*transform, mlp(hidden, 0, self.setup.classes, self.dropout)),
            }
        )

    def collate(self, items: Items) -> np.ndarray:
        return items.rows

    def logits(self, rows: np.ndarray) -> Tensor:
        net = self.network
        hops = self._held_two_hops(rows) if net.training else self._two_hops(rows)
        return net.head(hops.weights @ net.project(self._represent(hops.texts, net.drop)))

    @torch.no_grad()
    def precompute(self) -> None:
        self._x = self._represent(self._all_texts, nn.Identity()).cpu().numpy()

    def _layers(self, view: View) -> ViewLayers:
        graph = Graph(view.adjacency, self.backend)
        x = None if view.features is None else self.tensor(view.features)
        return ViewLayers(graph.normalised if self.normalise else graph.looped, x, self.hidden)

    def _represent(self, texts: Texts, drop: nn.Module) -> Tensor:
        each = zip(texts.pooling, self.network.views, strict=True)
        words, *others = (pooling @ drop(layers()) for pooling, layers in each)
        return torch.cat([*map(normalize, [torch.cat([words, texts.vectors], 1), *others])], 1)

    def _held_two_hops(self, rows: np.ndarray) -> TwoHops:
        if self._passes % PASSES_BETWEEN_SEARCHES == 0:
            self.precompute()
            self._training_hops = None
        self._passes += 1
        if self._training_hops is None or self._training_hops[0] is not rows:
            self._training_hops = rows, self._two_hops(rows)
        return self._training_hops[1]

    def _two_hops(self, rows: np.ndarray) -> TwoHops:
        first = self._links(rows)
        between = np.unique(first.indices)
        weights = first[:, between] @ self._links(between)
        reached = np.unique(weights.indices)
        return TwoHops(SparseMatrix.of(weights[:, reached], self.backend), self._texts(reached))

    def _links(self, rows: np.ndarray) -> sparse.csr_array:
        """Rows of S. A text without entities would fall under the threshold even with itself."""
        x, views = self._x, len(self.views)
        assert x is not None
        others = most_similar(x, rows, self.threshold * views, self.neighbours)
        own = np.square(x[rows]).sum(axis=1).clip(min=1)
        loops = sparse.csr_array((own, (np.arange(len(rows)), rows)), shape=others.shape)
        return divide_rows(others + loops)

    @cached_property
    def _all_texts(self) -> Texts:
        return self._texts(np.arange(len(self.pooled_vectors)))

    def _texts(self, rows: np.ndarray) -> Texts:
        pooling = [SparseMatrix.of(view.pooling[rows], self.backend) for view in self.views]
        return Texts(pooling, self.tensor(self.pooled_vectors[rows]))
