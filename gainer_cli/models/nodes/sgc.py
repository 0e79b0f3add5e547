from dataclasses import replace

from torch import Tensor

from gainer_cli.config.schema import CountOrZero, Rate
from gainer_cli.models.layers import mlp
from gainer_cli.models.nodes.network import NodeNetwork, Nodes
from gainer_cli.sparse.matrix import dense


class SGC(NodeNetwork):
    """Simple graph convolution: smooth every node over the same hops, once, then train a head.

        output = head(Â^K X)

    The paper's head is linear, which is `hidden=0`.
    Wu et al., ICML 2019, https://arxiv.org/abs/1902.07153
    """

    row_wise = True

    def __init__(
        self, in_dim: int, out_dim: int, *, hops: CountOrZero, hidden: CountOrZero, dropout: Rate
    ) -> None:
        super().__init__()
        self.hops = hops
        self.head = mlp(in_dim, hidden, out_dim, dropout)

    def prepare(self, nodes: Nodes) -> Nodes:
        x = dense(nodes.x)
        for _ in range(self.hops):
            x = nodes.graph.propagate(x)
        return replace(nodes, x=x)

    def forward(self, nodes: Nodes) -> Tensor:
        return self.head(nodes.x)
