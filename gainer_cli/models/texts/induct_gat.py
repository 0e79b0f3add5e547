from dataclasses import dataclass, replace
from typing import Any, Literal

import torch
from torch import Tensor, nn
from torch.utils.checkpoint import checkpoint

from gainer_cli.config.schema import Count, Rate
from gainer_cli.errors import InputError
from gainer_cli.models.base import Fitted, Setup, TrainingData
from gainer_cli.models.layers import Dropout, Linear
from gainer_cli.models.texts.induct import Corpus, InductiveModel, NewTexts
from gainer_cli.models.texts.induct_gcn import InductGCN
from gainer_cli.models.texts.induct_gcn import Network as Convolution
from gainer_cli.sparse.attention import attention, dynamic_attention
from gainer_cli.sparse.matrix import SparseMatrix
from gainer_cli.training.loop import ParameterGroup
from gainer_cli.training.targets import target_of

EdgeWeights = Literal["ignored", "log", "scaled"]
States = tuple[list[Tensor], Tensor]

# Past this many hidden values, each head is recomputed in the backward pass and not kept.
MAX_KEPT_VALUES = 60_000_000
GATV2_WIDTH = 8
# With `start=gcn`: InducT-GCN's own width, and the share of train.lr at which its weights go on.
GCN_HIDDEN, GCN_PACE = 200, 0.05


@dataclass(frozen=True)
class Shape:
    heads: int
    hidden: int
    classes: int
    dropout: float
    edge_weights: EdgeWeights
    gatv2: bool
    residual: bool


class InductGAT(InductiveModel):
    """InducT-GCN's graph and test step, with two layers of attention.

        h_i = ‖_heads ReLU(Σ_j α_ij x_j W1 + b1);  logits_i = Σ_j α'_ij h_j W2 + b2
        α_ij = c_i softmax_j(LeakyReLU(a · [x_i W ‖ x_j W]) + ln w_ij)

    The paper does not say how edge weights enter, so `edge_weights` offers three ways:
    `ignored` (w = c = 1), `log` (w = A + I, c = 1), and `scaled`, where w is InducT-GCN's weight
    and c_i = Σ_j w_ij, so that attention shares out the weight that the GCN gives to a node.
    A new text is then on another scale than in training, so `scaled` scores unit-length x W.

    Not in the paper: `gatv2` scores by a · LeakyReLU(U x_i W + V x_j W), and `residual` adds
    ρ ⊙ x_i W. `start=gcn` trains InducT-GCN first and goes on from the weights at which the two
    are equal, which it keeps unless an epoch validates better.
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
        gatv2: bool,
        residual: bool,
        start: Literal["random", "gcn"],
    ) -> None:
        super().__init__(setup)
        self.shape = Shape(heads, hidden, setup.classes, dropout, edge_weights, gatv2, residual)
        self.start = start
        self.convolution: Convolution | None = None
        if start == "gcn" and edge_weights != "scaled":
            raise InputError(
                f"start=gcn needs edge_weights=scaled: with {edge_weights}, no weights make "
                "InducT-GAT equal to InducT-GCN."
            )

    @property
    def normalised(self) -> bool:
        return self.shape.edge_weights == "scaled"

    def build(self) -> nn.Module:
        network = Network(self.corpus.feature_size, self.shape)
        if self.convolution:
            network.start_from(self.convolution)
        return network

    def parameter_groups(self) -> list[ParameterGroup]:
        if self.start == "random":
            return super().parameter_groups()
        named = dict(self.network.named_parameters())
        taken = [name for name in named if name.endswith(("first.weight", "second.weight", "bias"))]
        slow, lr = list(map(named.pop, taken)), GCN_PACE * self.setup.config.train.lr
        return [{"params": slow, "lr": lr}, {"params": list(named.values())}]

    def fit(self, data: TrainingData) -> Fitted:
        if self.start == "random":
            return super().fit(data)
        shape = self.shape
        hidden = min(GCN_HIDDEN, shape.heads * shape.hidden)
        # The last two settings only decide which parts the setup has.
        gcn = InductGCN(
            self.setup, hidden=hidden, dropout=shape.dropout, pretrained=False, smooth=False
        )
        gcn.corpus = self.corpus
        checkpoint = data.checkpoint and data.checkpoint.with_stem("gcn")
        choices = {"epochs": data.choices.get("gcn_epochs")}
        first = gcn.fit(replace(data, choices=choices, checkpoint=checkpoint))
        self.convolution, start = gcn.network, {"gcn_epochs": first.choices["epochs"]}

        def right(model: InductiveModel) -> float:
            labels = data.validation_labels
            return target_of(labels).quality(model.predict(data.validation), labels)

        if data.choices.get("epochs") != 0:
            second = super().fit(data)
            if not len(data.validation) or right(self) > right(gcn):
                return Fitted({**second.choices, **start}, second.curve)
        self.network = self.build().to(self.backend.device).eval()
        with torch.no_grad():
            self.precompute()
        return Fitted({"epochs": 0} | start, first.curve)


class Attention(nn.Module):
    """One head, on features that are already projected."""

    def __init__(self, width: int, shape: Shape) -> None:
        super().__init__()
        self.score = Linear(width, 2 * GATV2_WIDTH if shape.gatv2 else 2, bias=False)
        self.a = nn.Parameter(torch.randn(GATV2_WIDTH) / GATV2_WIDTH) if shape.gatv2 else None
        self.rho = nn.Parameter(torch.zeros(width)) if shape.residual else None
        self.bias = nn.Parameter(torch.zeros(width))
        self.edge_weights = shape.edge_weights

    def forward(self, edges: SparseMatrix, sources: Tensor, first_target: int = 0) -> Tensor:
        scores = self.score(sources)
        if self.edge_weights == "scaled":
            scores = scores / sources.detach().norm(dim=1, keepdim=True).clamp(min=1e-6)
        targets = slice(first_target, first_target + edges.shape[0])
        log_weights = None if self.edge_weights == "ignored" else edges.weights.log()
        if self.a is None:
            as_target, as_source = scores.T.contiguous()
            alpha = attention(edges, as_target[targets], as_source, log_weights)
        else:
            as_target, as_source = (half.contiguous() for half in scores.chunk(2, dim=1))
            alpha = dynamic_attention(edges, as_target[targets], as_source, self.a, log_weights)
        if self.edge_weights == "scaled":
            alpha = alpha.with_values(alpha.weights * edges.at_rows(edges.row_sums(edges.weights)))
        received = alpha @ sources + self.bias
        return received if self.rho is None else received + self.rho * sources[targets]

    def attend_evenly(self) -> None:
        """With all scores 0, `scaled` attention is the convolution."""
        nn.init.zeros_(self.score.weight if self.a is None else self.a)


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

    @torch.no_grad()
    def start_from(self, gcn: Convolution) -> None:
        """Deals the GCN's hidden units out to the heads. The other units start unheard."""
        for index, head in enumerate(self.heads):
            units = slice(index, None, len(self.heads))
            count = len(gcn.b1[units])
            head.first.weight[:, :count] = gcn.first.weight[:, units]
            head.attend.bias[:count] = gcn.b1[units]
            head.second.weight.zero_()[:count] = gcn.second.weight[units]
            head.attend.attend_evenly()
        self.output.bias.copy_(gcn.b2)
        self.output.attend_evenly()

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
