from itertools import pairwise

import torch
from torch import Tensor, nn

from gainer_cli.config.schema import Count, Rate
from gainer_cli.models.layers import Dropout, Linear
from gainer_cli.models.nodes.network import NodeNetwork, Nodes
from gainer_cli.training.loop import ParameterGroup


class GCN(NodeNetwork):
    """Graph convolutional network.

        H(0) = X;  H(l+1) = ReLU(Â H(l) W(l) + b(l)), with no ReLU after the last layer

    Weight decay applies to the first layer only, as in the authors' code.
    Kipf and Welling, ICLR 2017, https://arxiv.org/abs/1609.02907
    """

    def __init__(
        self, in_dim: int, out_dim: int, *, hidden: Count, layers: Count, dropout: Rate
    ) -> None:
        super().__init__()
        sizes = [in_dim, *[hidden] * (layers - 1), out_dim]
        self.dropout = Dropout(dropout)
        self.layers = nn.ModuleList(Linear(a, b, bias=False) for a, b in pairwise(sizes))
        self.biases = nn.ParameterList(torch.zeros(size) for size in sizes[1:])

    def forward(self, nodes: Nodes) -> Tensor:
        h = nodes.x
        for layer, bias in zip(self.layers, self.biases, strict=True):
            output = nodes.graph.propagate(layer(self.dropout(h))) + bias
            h = output.relu()
        return output

    def parameter_groups(self) -> list[ParameterGroup]:
        first, *others = self.layers.parameters()
        return [{"params": [first]}, {"params": [*others, *self.biases], "weight_decay": 0.0}]
