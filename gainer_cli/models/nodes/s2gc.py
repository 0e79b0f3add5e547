from dataclasses import replace

from torch import Tensor

from gainer_cli.config.schema import Count, Rate, Share
from gainer_cli.models.layers import mlp
from gainer_cli.models.nodes.network import NodeNetwork, Nodes
from gainer_cli.sparse.matrix import dense


class S2GC(NodeNetwork):
    """Simple spectral graph convolution: a linear layer on the mean of all hops.

        output = (α X + (1 − α) / K Σ_{k=1}^{K} Â^k X) W

    Zhu and Koniusz, "Simple Spectral Graph Convolution", ICLR 2021.
    """

    row_wise = True

    def __init__(
        self, in_dim: int, out_dim: int, *, hops: Count, alpha: Share, dropout: Rate
    ) -> None:
        super().__init__()
        self.hops, self.alpha = hops, alpha
        self.head = mlp(in_dim, 0, out_dim, dropout)

    def prepare(self, nodes: Nodes) -> Nodes:
        x = dense(nodes.x)
        total = self.alpha * x
        for _ in range(self.hops):
            x = nodes.graph.propagate(x)
            total.add_(x, alpha=(1 - self.alpha) / self.hops)
        return replace(nodes, x=total)

    def forward(self, nodes: Nodes) -> Tensor:
        return self.head(nodes.x)
