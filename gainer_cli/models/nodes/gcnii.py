import math

import torch
from torch import Tensor, nn

from gainer_cli.config.schema import Count, NonNegative, Positive, Rate, Share
from gainer_cli.models.layers import Dropout, mlp
from gainer_cli.models.nodes.network import NodeNetwork, Nodes
from gainer_cli.training.loop import ParameterGroup


class GCNII(NodeNetwork):
    """A deep GCN with an initial residual and an identity mapping.

        H(0) = ReLU(X W_in);  β(l) = ln(1 + λ / l)
        H(l) = ReLU(((1 − α) Â H(l−1) + α H(0)) ((1 − β(l)) I + β(l) W(l)));  output = H(L) W_out

    λ is `strength`. The W(l) decay by `layer_decay`, the other weights by `train.weight_decay`.
    Chen et al., ICML 2020, https://arxiv.org/abs/2007.02133
    """

    def __init__(
        self,
        in_dim: int,
        out_dim: int,
        *,
        hidden: Count,
        layers: Count,
        alpha: Share,
        strength: Positive,
        layer_decay: NonNegative,
        dropout: Rate,
    ) -> None:
        super().__init__()
        self.alpha, self.strength, self.layer_decay = alpha, strength, layer_decay
        self.project = mlp(in_dim, 0, hidden, dropout)
        self.dropout = Dropout(dropout)
        bound = hidden**-0.5
        self.weights = nn.Parameter(torch.empty(layers, hidden, hidden).uniform_(-bound, bound))
        self.head = mlp(hidden, 0, out_dim, dropout)

    def forward(self, nodes: Nodes) -> Tensor:
        h = first = self.project(nodes.x).relu()
        identity = torch.eye(h.shape[1], device=h.device)
        for depth, weight in enumerate(self.weights, start=1):
            mixed = nodes.graph.propagate(self.dropout(h)).lerp(first, self.alpha)
            h = (mixed @ identity.lerp(weight, math.log1p(self.strength / depth))).relu_()
        return self.head(h)

    def parameter_groups(self) -> list[ParameterGroup]:
        outer = [*self.project.parameters(), *self.head.parameters()]
        return [{"params": outer}, {"params": [self.weights], "weight_decay": self.layer_decay}]
