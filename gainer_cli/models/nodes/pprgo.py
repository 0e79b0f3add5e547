from dataclasses import dataclass
from functools import cached_property
from typing import Annotated

import numpy as np
from pydantic import Field
from scipy import sparse
from torch import Tensor
from torch.nn.functional import cross_entropy

from gainer_cli.config.schema import Count, Positive, Rate
from gainer_cli.graphs.pagerank import top_pagerank
from gainer_cli.models.layers import mlp
from gainer_cli.models.nodes.network import NodeNetwork, Nodes, Query
from gainer_cli.sparse.matrix import SparseMatrix


class PPRGo(NodeNetwork):
    """Train on each labelled node's `top` largest personalised PageRank scores.

        Π = α (I − (1 − α) P)^-1;  output_i = Σ_j √(d_i / d_j) Π_ij MLP(x_j)

    Prediction takes `hops` steps of Z ← (1 − α) Â Z + α MLP(X) instead, which tend to the same
    sum over all j. Unlike the paper, P and Â have self-loops, so isolated nodes need no exception.
    Bojchevski et al., KDD 2020, https://arxiv.org/abs/2007.01570
    """

    def __init__(
        self,
        in_dim: int,
        out_dim: int,
        *,
        hidden: Count,
        alpha: Annotated[float, Field(ge=0.01, le=1)],
        top: Count,
        tolerance: Positive,
        hops: Count,
        dropout: Rate,
    ) -> None:
        super().__init__()
        self.alpha, self.top, self.tolerance, self.hops = alpha, top, tolerance, hops
        self.mlp = mlp(in_dim, hidden, out_dim, dropout)

    def forward(self, nodes: Nodes) -> Tensor:
        z = h = self.mlp(nodes.x)
        for _ in range(self.hops):
            z = nodes.graph.propagate(z).lerp(h, self.alpha)
        return z

    def query(self, prepared: Nodes, rows: np.ndarray) -> Query:
        return PageRankQuery(prepared, super().query(prepared, rows).rows, rows, self)

    def loss(self, query: Query, labels: Tensor) -> Tensor:
        assert isinstance(query, PageRankQuery)
        return cross_entropy(query.weights @ self.mlp(query.nodes.x), labels)


@dataclass(frozen=True)
class PageRankQuery(Query):
    """Only the training rows ever ask for their `weights`."""

    starts: np.ndarray
    network: PPRGo

    @cached_property
    def weights(self) -> SparseMatrix:
        graph, model = self.nodes.graph, self.network
        looped = graph.looped.to_scipy()
        scores = top_pagerank(looped, self.starts, model.alpha, model.tolerance, model.top)
        root = np.sqrt(looped.sum(axis=1))
        symmetric = sparse.diags_array(root[self.starts]) @ scores @ sparse.diags_array(1 / root)
        return SparseMatrix.of(symmetric, graph.backend)
