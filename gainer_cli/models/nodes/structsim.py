from dataclasses import replace
from typing import Literal

from torch import Tensor, nn

from gainer_cli.config.schema import Count, Rate
from gainer_cli.models.layers import Dropout, Linear
from gainer_cli.models.nodes.network import NodeNetwork, Nodes
from gainer_cli.sparse.matrix import dense


class StructSim(NodeNetwork):
    """A two-layer GCN without biases, for the document-subgraph graph.

        output = Â dropout(ReLU(Â X W1)) W2

    Its authors' code draws the first weights from a standard normal, which is `init=normal`.
    Liu, Fu and Strube, "Modeling Structural Similarities between Documents for Coherence
    Assessment with Graph Convolutional Networks", ACL 2023.
    """

    def __init__(
        self,
        in_dim: int,
        out_dim: int,
        *,
        hidden: Count,
        dropout: Rate,
        init: Literal["glorot", "normal"],
    ) -> None:
        super().__init__()
        first, second = Linear(in_dim, hidden, bias=False), Linear(hidden, out_dim, bias=False)
        self.layers = nn.Sequential(first, nn.ReLU(), Dropout(dropout), second)
        if init == "normal":
            nn.init.normal_(first.weight)
            nn.init.normal_(second.weight)

    def prepare(self, nodes: Nodes) -> Nodes:
        return replace(nodes, x=nodes.graph.propagate(dense(nodes.x)))

    def forward(self, nodes: Nodes) -> Tensor:
        return nodes.graph.propagate(self.layers(nodes.x))
