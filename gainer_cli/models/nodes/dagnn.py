from torch import Tensor

from gainer_cli.config.schema import Count, Rate
from gainer_cli.models.layers import Linear, mlp
from gainer_cli.models.nodes.network import NodeNetwork, Nodes


class DAGNN(NodeNetwork):
    """Deep adaptive GNN: each node weighs its scores from every hop with one shared gate.

        Z(k) = Â^k MLP(X);  output_v = Σ_{k=0}^{K} σ(s·Z(k)_v + b) Z(k)_v

    Liu et al., KDD 2020, https://arxiv.org/abs/2007.09296
    """

    def __init__(
        self, in_dim: int, out_dim: int, *, hidden: Count, hops: Count, dropout: Rate
    ) -> None:
        super().__init__()
        self.hops = hops
        self.mlp = mlp(in_dim, hidden, out_dim, dropout)
        self.gate = Linear(out_dim, 1)

    def forward(self, nodes: Nodes) -> Tensor:
        z = self.mlp(nodes.x)
        output = self.gate(z).sigmoid() * z
        for _ in range(self.hops):
            z = nodes.graph.propagate(z)
            output = output.addcmul(self.gate(z).sigmoid(), z)
        return output
