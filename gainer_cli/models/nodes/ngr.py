from collections.abc import Callable

import torch
from torch import Tensor, nn

from gainer_cli.config.schema import Count, Rate
from gainer_cli.models.layers import mlp
from gainer_cli.models.nodes.network import NodeNetwork, Nodes
from gainer_cli.radius.smoothing import Readout, read_out


class NGR(NodeNetwork):
    """Neural-GAINER: one weight matrix for every hop, and each node read at its own radius.

        H(0) = X W_in + b;  H(l+1) = ReLU(Â H(l) W);  output_v = head(H(r(v))_v)

    With `readout=mean`, the head reads the mean over hops 0 to r(v). An unconstrained W,
    applied up to 20 times, explodes or collapses, so W = exp(B − Bᵀ): orthogonal, and I at first.
    Yadati, "GAINER", EACL 2024, Equation 5.
    """

    activation: Callable[[Tensor], Tensor] = staticmethod(torch.relu)

    def __init__(
        self, in_dim: int, out_dim: int, *, hidden: Count, dropout: Rate, readout: Readout
    ) -> None:
        super().__init__()
        self.readout = readout
        self.project = mlp(in_dim, 0, hidden, dropout)
        self.generator = nn.Parameter(torch.zeros(hidden, hidden))
        self.head = mlp(hidden, 0, out_dim, dropout)

    def forward(self, nodes: Nodes) -> Tensor:
        w = torch.matrix_exp(self.generator - self.generator.T)

        def step(h: Tensor) -> Tensor:
            return self.activation(nodes.graph.preferring_dgl.propagate(h) @ w)

        return self.head(read_out(step, self.project(nodes.x), nodes.radius, self.readout))
