from dataclasses import replace

from torch import Tensor

from gainer_cli.config.schema import Count, Rate
from gainer_cli.models.layers import mlp
from gainer_cli.models.nodes.network import NodeNetwork, Nodes
from gainer_cli.sparse.matrix import dense


class StructSimSGC(NodeNetwork):
    """StructSim with SGC in place of its GCN.

        output = dropout(Â^K X) W + b

    Yadati, "GAINER", EACL 2024, Appendix C.3.
    """

    row_wise = True

    def __init__(self, in_dim: int, out_dim: int, *, hops: Count, dropout: Rate) -> None:
        super().__init__()
        self.hops = hops
        self.head = mlp(in_dim, 0, out_dim, dropout)

    def prepare(self, nodes: Nodes) -> Nodes:
        x = dense(nodes.x)
        for _ in range(self.hops):
            x = nodes.graph.propagate(x)
        return replace(nodes, x=x)

    def forward(self, nodes: Nodes) -> Tensor:
        return self.head(nodes.x)
