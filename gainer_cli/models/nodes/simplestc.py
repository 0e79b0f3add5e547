from torch import Tensor

from gainer_cli.config.schema import Count
from gainer_cli.models.layers import Linear
from gainer_cli.models.nodes.network import NodeNetwork, Nodes


class SimpleSTC(NodeNetwork):
    """SimpleSTC's word encoder: a two-layer GCN on one-hot words.

        H = A ReLU(A W1) W2

    Its authors leave A as PMI + I. With `normalise`, A is Â.
    Zheng et al., "Simplified Graph Learning for Inductive Short Text Classification", EMNLP 2022.
    """

    one_hot = True

    def __init__(self, in_dim: int, out_dim: int, *, hidden: Count, normalise: bool) -> None:
        super().__init__()
        self.normalise = normalise
        self.first = Linear(in_dim, hidden, bias=False)
        self.second = Linear(hidden, out_dim, bias=False)

    def forward(self, nodes: Nodes) -> Tensor:
        a = nodes.graph.normalised if self.normalise else nodes.graph.looped
        return self.second(a @ (a @ self.first(nodes.x)).relu())
