from torch import Tensor

from gainer_cli.config.schema import Count
from gainer_cli.models.layers import Linear
from gainer_cli.models.nodes.network import NodeNetwork, Nodes


class SimpleSTCSGC(NodeNetwork):
    """SimpleSTC with SGC in place of its GCN, on one-hot words.

        H = Â^K W

    Â^K would be dense, so W is propagated at every pass instead.
    Yadati, "GAINER", EACL 2024, Appendix A.3.
    """

    one_hot = True

    def __init__(self, in_dim: int, out_dim: int, *, hops: Count) -> None:
        super().__init__()
        self.hops = hops
        self.linear = Linear(in_dim, out_dim, bias=False)

    def forward(self, nodes: Nodes) -> Tensor:
        h = self.linear(nodes.x)
        for _ in range(self.hops):
            h = nodes.graph.propagate(h)
        return h
