from dataclasses import replace

from torch import Tensor

from gainer_cli.config.schema import CountOrZero, Rate
from gainer_cli.models.layers import mlp
from gainer_cli.models.nodes.network import NodeNetwork, Nodes
from gainer_cli.radius.smoothing import Readout, smooth


class SGR(NodeNetwork):
    """Simple-GAINER: smooth each node over its own radius, once, then train a head.

        s_v = [Â^r(v) X]_v;  output_v = head(s_v)

    With `readout=mean`, s_v is the mean over hops 0 to r(v). `hidden=0` is a linear head.
    Yadati, "GAINER", EACL 2024, Equation 3.
    """

    row_wise = True

    def __init__(
        self, in_dim: int, out_dim: int, *, hidden: CountOrZero, dropout: Rate, readout: Readout
    ) -> None:
        super().__init__()
        self.readout = readout
        self.head = mlp(in_dim, hidden, out_dim, dropout)

    def prepare(self, nodes: Nodes) -> Nodes:
        return replace(nodes, x=smooth(nodes.graph, nodes.x, nodes.radius, self.readout))

    def forward(self, nodes: Nodes) -> Tensor:
        return self.head(nodes.x)
