from torch import Tensor

from gainer_cli.config.schema import CountOrZero, Rate
from gainer_cli.models.layers import mlp
from gainer_cli.models.nodes.network import NodeNetwork, Nodes


class MLP(NodeNetwork):
    """The baseline that ignores the graph.

        output = ReLU(X W1) W2

    `hidden=0` is logistic regression. Weight decay applies to both layers.
    """

    row_wise = True

    def __init__(self, in_dim: int, out_dim: int, *, hidden: CountOrZero, dropout: Rate) -> None:
        super().__init__()
        self.layers = mlp(in_dim, hidden, out_dim, dropout)

    def forward(self, nodes: Nodes) -> Tensor:
        return self.layers(nodes.x)
