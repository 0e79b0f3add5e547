from torch import Tensor

from gainer_cli.config.schema import Count, Rate, Share
from gainer_cli.models.layers import mlp
from gainer_cli.models.nodes.network import NodeNetwork, Nodes
from gainer_cli.training.loop import ParameterGroup


class APPNP(NodeNetwork):
    """Score the nodes with an MLP, then smooth the scores with personalised PageRank.

        Z(0) = H = MLP(X);  Z(k+1) = (1 − α) Â Z(k) + α H

    Weight decay applies to the first layer only. Unlike the paper, no edges are dropped.
    Gasteiger et al., ICLR 2019, https://arxiv.org/abs/1810.05997
    """

    def __init__(
        self, in_dim: int, out_dim: int, *, hidden: Count, hops: Count, alpha: Share, dropout: Rate
    ) -> None:
        super().__init__()
        self.hops, self.alpha = hops, alpha
        self.mlp = mlp(in_dim, hidden, out_dim, dropout)

    def forward(self, nodes: Nodes) -> Tensor:
        z = h = self.mlp(nodes.x)
        for _ in range(self.hops):
            z = nodes.graph.propagate(z).lerp(h, self.alpha)
        return z

    def parameter_groups(self) -> list[ParameterGroup]:
        first, *others = self.mlp.parameters()
        return [{"params": [first]}, {"params": others, "weight_decay": 0.0}]
