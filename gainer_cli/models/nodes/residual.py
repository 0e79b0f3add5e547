import torch
from torch import Tensor, nn

from gainer_cli.config.schema import Count, Rate
from gainer_cli.models.layers import Dropout, Linear
from gainer_cli.models.nodes.network import NodeNetwork, Nodes
from gainer_cli.sparse.graph import Graph

DEGREE_SCALE = 10  # brings their logarithms to about the size of the features


def log_degrees(graph: Graph) -> Tensor:
    """Return [nodes, 3]: the logarithms of a node's degree, and its neighbours' mean and total."""
    own = graph.degree[:, None]
    mean = graph.walk(own.clone())
    return torch.hstack([own, mean, own * mean]).log()


def neighbours_mean(graph: Graph, x: Tensor) -> Tensor:
    degree = graph.degree[:, None]
    return (degree * graph.walk(x) - x) / (degree - 1).clamp(min=1)


class Residual(NodeNetwork):
    """A deep network that keeps a node's own state apart from its neighbours', as graphs need
    whose neighbours differ in class:

        h = x W + degrees U;   h ← h + ReLU([n, M n] W₁) W₂, where n = BatchNorm(h)

    M averages a node's neighbours. After Platonov et al., ICLR 2023,
    https://arxiv.org/abs/2302.11640
    """

    def __init__(
        self, in_dim: int, out_dim: int, *, hidden: Count, layers: Count, dropout: Rate
    ) -> None:
        super().__init__()
        self.features, self.degrees = Linear(in_dim, hidden), Linear(3, hidden, bias=False)
        self.norms = nn.ModuleList(nn.BatchNorm1d(hidden) for _ in range(layers + 1))
        self.blocks = nn.ModuleList(
            nn.Sequential(
                Linear(2 * hidden, hidden), nn.ReLU(), Dropout(dropout), Linear(hidden, hidden)
            )
            for _ in range(layers)
        )
        self.output = Linear(hidden, out_dim)

    def prepare(self, nodes: Nodes) -> Nodes:
        self._log_degrees = log_degrees(nodes.graph) / DEGREE_SCALE
        return nodes

    def forward(self, nodes: Nodes) -> Tensor:
        h = self.features(nodes.x) + self.degrees(self._log_degrees)
        for norm, block in zip(self.norms, self.blocks, strict=False):
            h = h + block(torch.hstack([n := norm(h), neighbours_mean(nodes.graph, n)]))
        return self.output(self.norms[-1](h))
