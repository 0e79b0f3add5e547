from torch import Tensor

from gainer_cli.config.schema import Count, Rate
from gainer_cli.models.layers import mlp
from gainer_cli.models.nodes.network import NodeNetwork, Nodes


class Residual(NodeNetwork):
    """H = MLP(X);  output = H + Â H"""

    def __init__(self, in_dim: int, out_dim: int, *, hidden: Count, dropout: Rate) -> None:
        super().__init__()
        self.mlp = mlp(in_dim, hidden, out_dim, dropout)

    def forward(self, nodes: Nodes) -> Tensor:
        h = self.mlp(nodes.x)
        return h + nodes.graph.propagate(h)
