from dataclasses import replace

import torch
from torch import Tensor, nn

from gainer_cli.config.schema import Count, Rate
from gainer_cli.models.layers import mlp
from gainer_cli.models.nodes.network import NodeNetwork, Nodes
from gainer_cli.sparse.matrix import dense


class SIGN(NodeNetwork):
    """Scalable inception GNN: each precomputed hop has its own layer.

        output = ReLU(X W(0) ‖ Â X W(1) ‖ … ‖ Â^K X W(K)) W

    Of the paper's operators, only the powers of Â are used. `own_features=false` leaves out hop 0.
    Frasca et al., 2020, https://arxiv.org/abs/2004.11198
    """

    row_wise = True

    def __init__(
        self,
        in_dim: int,
        out_dim: int,
        *,
        hidden: Count,
        hops: Count,
        own_features: bool,
        dropout: Rate,
    ) -> None:
        super().__init__()
        self.used = range(0 if own_features else 1, hops + 1)
        self.layers = nn.ModuleList(mlp(in_dim, 0, hidden, dropout) for _ in self.used)
        self.head = mlp(len(self.used) * hidden, 0, out_dim, dropout)

    def prepare(self, nodes: Nodes) -> Nodes:
        hops = [dense(nodes.x)]
        for _ in range(self.used[-1]):
            hops.append(nodes.graph.propagate(hops[-1]))
        return replace(nodes, x=torch.cat(hops[self.used[0] :], dim=1))

    def forward(self, nodes: Nodes) -> Tensor:
        hops = dense(nodes.x).chunk(len(self.layers), dim=1)
        each = [layer(x) for layer, x in zip(self.layers, hops, strict=True)]
        return self.head(torch.cat(each, dim=1).relu())
