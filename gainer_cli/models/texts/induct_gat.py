from dataclasses import dataclass
from typing import Any, Literal

import torch
from torch import Tensor, nn
from torch.utils.checkpoint import checkpoint

from gainer_cli.config.schema import Count, Rate
from gainer_cli.models.base import Setup
from gainer_cli.models.layers import Dropout, Linear
from gainer_cli.models.texts.induct import Corpus, InductiveModel, NewTexts
from gainer_cli.sparse.attention import attention
from gainer_cli.sparse.matrix import SparseMatrix

EdgeWeights = Literal["ignored", "log", "scaled"]
States = tuple[list[Tensor], Tensor]

# Past this many hidden values, each head is recomputed in the backward pass and not kept.
MAX_KEPT_VALUES = 60_000_000


@dataclass(frozen=True)
class Shape:
    heads: int
    hidden: int
    classes: int
    dropout: float
    edge_weights: EdgeWeights


class InductGAT(InductiveModel):
    """InducT-GCN's graph and test step, with two layers of attention.

        h_i = ‖_heads ReLU(Σ_j α_ij x_j W1 + b1);  logits_i = Σ_j α'_ij h_j W2 + b2
        α_ij = c_i softmax_j(LeakyReLU(a · [x_i W ‖ x_j W]) + ln w_ij)

    The paper does not say how edge weights enter, so `edge_weights` offers three ways:
    `ignored` (w = c = 1), `log` (w = A + I, c = 1), and `scaled`, where w is InducT-GCN's weight
    and c_i = Σ_j w_ij, so that attention shares out the weight that the GCN gives to a node.
    A new text is then on another scale than in training, so `scaled` scores unit-length x W.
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
        self.shape = Shape(heads, hidden, setup.classes, dropout, edge_weights)

    @property
    def normalised(self) -> bool:
        return self.shape.edge_weights == "scaled"

    def build(self) -> nn.Module:
        return Network(self.corpus.feature_size, self.shape)


class Attention(nn.Module):
    """One head, on features that are already projected."""

    def __init__(self, width: int, shape: Shape) -> None:
        super().__init__()
        self.score = Linear(width, 2, bias=False)
        self.bias = nn.Parameter(torch.zeros(width))
        self.edge_weights = shape.edge_weights

    def forward(self, edges: SparseMatrix, sources: Tensor, first_target: int = 0) -> Tensor:
        scores = self.score(sources)
        if self.edge_weights == "scaled":
            scores = scores / sources.detach().norm(dim=1, keepdim=True).clamp(min=1e-6)
        as_target, as_source = scores.T.contiguous()
        targets = as_target[first_target : first_target + edges.shape[0]]
        alpha = attention(
            edges,
            targets,
            as_source,
            None if self.edge_weights == "ignored" else edges.weights.log(),
        )
        if self.edge_weights == "scaled":
            alpha = alpha.with_values(alpha.weights * edges.at_rows(edges.row_sums(edges.weights)))
        return alpha @ sources + self.bias


class Head(nn.Module):
    """A first-layer head with its share of W2, so that the heads are summed and never joined."""

    def __init__(self, in_dim: int, shape: Shape) -> None:
        super().__init__()
        self.first = Linear(in_dim, shape.hidden, bias=False)
        self.second = Linear(shape.hidden, shape.classes, bias=False)
        self.attend, self.dropout = Attention(shape.hidden, shape), Dropout(shape.dropout)

    def forward(self, edges: SparseMatrix, xw: Tensor, first_target: int = 0) -> Tensor:
        return self.second(self.dropout(self.attend(edges, xw, first_target).relu_()))

    def on_graph(self, corpus: Corpus) -> Tensor:
        return self(corpus.edges, self.dropout(corpus.project(self.first)))


class Network(nn.Module):
    def __init__(self, in_dim: int, shape: Shape) -> None:
        super().__init__()
        self.width = shape.heads * shape.hidden
        self.heads: Any = nn.ModuleList(Head(in_dim, shape) for _ in range(shape.heads))
        self.output = Attention(shape.classes, shape)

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
