from typing import Literal

import torch
from torch import Tensor, nn

from gainer_cli.config.schema import Count, Rate
from gainer_cli.models.layers import mlp
from gainer_cli.models.nodes.network import NodeNetwork, Nodes


class JKNet(NodeNetwork):
    """Jumping-knowledge network: the output layer reads every graph convolution, not just the last.

        H(l) = ReLU(Â H(l−1) W(l));  output = jump(H(1), …, H(L)) W

    `jump` concatenates the layers or takes their element-wise maximum.
    Xu et al., ICML 2018, https://arxiv.org/abs/1806.03536
    """

    def __init__(
        self,
        in_dim: int,
        out_dim: int,
        *,
        hidden: Count,
        layers: Count,
        jump: Literal["concat", "max"],
        dropout: Rate,
    ) -> None:
        super().__init__()
        self.jump = jump
        inputs = [in_dim, *[hidden] * (layers - 1)]
        self.layers = nn.ModuleList(mlp(size, 0, hidden, dropout) for size in inputs)
        self.head = mlp(hidden * layers if jump == "concat" else hidden, 0, out_dim, dropout)

    def forward(self, nodes: Nodes) -> Tensor:
        h, states = nodes.x, []
        for layer in self.layers:
            h = nodes.graph.propagate(layer(h)).relu()
            states.append(h)
        jumped = torch.cat(states, 1) if self.jump == "concat" else torch.stack(states).amax(0)
        return self.head(jumped)
