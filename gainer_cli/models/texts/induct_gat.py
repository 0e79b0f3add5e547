from typing import Literal

import torch
from torch import Tensor, nn
from torch.nn.functional import elu
from torch.utils.checkpoint import checkpoint

from gainer_cli.config.schema import Count, Rate
from gainer_cli.models.base import Setup
from gainer_cli.models.layers import Dropout, Linear
from gainer_cli.models.texts.induct import Corpus, InductiveModel, NewTexts
from gainer_cli.sparse.attention import attention
from gainer_cli.sparse.matrix import SparseMatrix

EdgeWeights = Literal["ignored", "log"]
States = tuple[list[Tensor], Tensor]

# Past this many hidden values, each head is recomputed in the backward pass and not kept.
MAX_KEPT_VALUES = 60_000_000


class InductGAT(InductiveModel):
    """InducT-GCN's graph and test step, with two layers of attention.

        h_i = ‖_heads ELU(Σ_j α_ij x_j W1 + b1);  logits_i = Σ_j α'_ij h_j W2 + b2
        α_ij = softmax_j(LeakyReLU(a · [x_i W ‖ x_j W]) + ln A_ij)

    The paper does not say how edge weights enter; `edge_weights=ignored` drops ln A_ij.
    Roy et al., "Short Text Classification using Inductive Graph Attention Network".
    """

    def __init__(
        self,
        setup: Setup,
        *,
        heads: Count,
        hidden: Count,
        dropout: Rate,
        edge_weights: EdgeWeights,
        pretrained: bool,
        smooth: bool,
    ) -> None:
        super().__init__(setup)
        self.sizes = (heads, hidden, setup.classes, dropout, edge_weights)

    def build(self) -> nn.Module:
        return Network(self.corpus.feature_size, *self.sizes)


class Attention(nn.Module):
    """One head, on features that are already projected."""

    def __init__(self, width: int, edge_weights: EdgeWeights) -> None:
        super().__init__()
        self.score = Linear(width, 2, bias=False)
        self.bias = nn.Parameter(torch.zeros(width))
        self.weighted = edge_weights == "log"

    def forward(self, edges: SparseMatrix, sources: Tensor, first_target: int = 0) -> Tensor:
        as_target, as_source = self.score(sources).T.contiguous()
        targets = as_target[first_target : first_target + edges.shape[0]]
        bias = edges.weights.log() if self.weighted else None
        return attention(edges, targets, as_source, bias) @ sources + self.bias


class Head(nn.Module):
    """A first-layer head with its share of W2, so that the heads are summed and never joined."""

    def __init__(self, in_dim: int, hidden: int, classes: int, dropout: float, edges: EdgeWeights):
        super().__init__()
        self.first, self.second = Linear(in_dim, hidden, False), Linear(hidden, classes, False)
        self.attend, self.dropout = Attention(hidden, edges), Dropout(dropout)

    def forward(self, edges: SparseMatrix, xw: Tensor, first_target: int = 0) -> Tensor:
        return self.second(self.dropout(elu(self.attend(edges, xw, first_target), inplace=True)))

    def on_graph(self, corpus: Corpus) -> Tensor:
        return self(corpus.graph.looped, self.dropout(corpus.project(self.first)))


class Network(nn.Module):
    def __init__(
        self, in_dim: int, heads: int, hidden: int, classes: int, dropout: float, edges: EdgeWeights
    ) -> None:
        super().__init__()
        self.width = heads * hidden
        self.heads: list[Head] = nn.ModuleList(  # type: ignore[assignment]
            Head(in_dim, hidden, classes, dropout, edges) for _ in range(heads)
        )
        self.output = Attention(classes, edges)

    def forward(self, corpus: Corpus) -> Tensor:
        if corpus.graph.size * self.width > MAX_KEPT_VALUES:
            hw = sum(checkpoint(head.on_graph, corpus, use_reentrant=False) for head in self.heads)
        else:
            hw = sum(head.on_graph(corpus) for head in self.heads)
        return self.output(corpus.text_rows, hw)

    def states(self, corpus: Corpus) -> States:
        """The words' x W1 for each head, and their h W2."""
        tables, shares = [], []
        for head in self.heads:
            xw = corpus.project(head.first)
            shares.append(head(corpus.word_rows, xw, corpus.texts))
            tables.append(xw[corpus.texts :].clone())
        return tables, torch.stack(shares).sum(0)

    def infer(self, states: States, new: NewTexts) -> Tensor:
        (tables, hw), words = states, len(new.words)
        own = [
            head(new.edges, new.project(t), words)
            for head, t in zip(self.heads, tables, strict=True)
        ]
        return self.output(new.edges, torch.cat([hw[new.words], torch.stack(own).sum(0)]), words)
