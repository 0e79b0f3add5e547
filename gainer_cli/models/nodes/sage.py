from itertools import pairwise

from torch import Tensor, nn

from gainer_cli.config.schema import Count, Rate
from gainer_cli.models.layers import Dropout, Linear
from gainer_cli.models.nodes.network import NodeNetwork, Nodes


class SAGE(NodeNetwork):
    """GraphSAGE with the mean aggregator, on whole neighbourhoods instead of samples.

        h'_v = ReLU(W_self h_v + W mean of h_u over v and its neighbours u + b)

    The last layer has no ReLU. `own_weight=false` drops W_self: the paper's "GCN" aggregator.
    Hamilton et al., NeurIPS 2017, https://arxiv.org/abs/1706.02216
    """

    def __init__(
        self,
        in_dim: int,
        out_dim: int,
        *,
        hidden: Count,
        layers: Count,
        own_weight: bool,
        dropout: Rate,
    ) -> None:
        super().__init__()
        sizes = list(pairwise([in_dim, *[hidden] * (layers - 1), out_dim]))
        self.dropout = Dropout(dropout)
        self.neighbours = nn.ModuleList(Linear(a, b) for a, b in sizes)
        self.own = nn.ModuleList(Linear(a, b, bias=False) for a, b in sizes if own_weight)

    def forward(self, nodes: Nodes) -> Tensor:
        h = nodes.x
        for depth, layer in enumerate(self.neighbours):
            h = self.dropout(h)
            output = nodes.graph.walk(layer(h))
            if self.own:
                output = output + self.own[depth](h)
            h = output.relu()
        return output
