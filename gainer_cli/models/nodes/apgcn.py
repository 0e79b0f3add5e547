import math

import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy

from gainer_cli.config.schema import Count, NonNegative, Rate
from gainer_cli.models.layers import Dropout, Linear, mlp
from gainer_cli.models.nodes.network import NodeNetwork, Nodes, Query
from gainer_cli.training.loop import ParameterGroup

BUDGET = 0.99
HALTING_TRAINED_EVERY = 5


class APGCN(NodeNetwork):
    """Adaptive propagation: each node learns after how many steps to halt.

        z(0) = MLP(X);  z(k) = Â z(k−1);  c(k) = Σ_{j≤k} σ(q·z(j) + b)
        output = (1/K) Σ_{k≤K} p(k) z(k) + (1 − p(k)) z(k−1)

    K is the node's first step with c(k) ≥ 0.99, or `hops`. As in the authors' code, p(k) = c(k)
    before that step and the remainder R = 1 − c(K−1) at it, the loss adds `penalty` × (K + R),
    the halting unit learns on every fifth step, and only the first layer's weights decay.
    Spinelli et al., IEEE TNNLS 2021, https://arxiv.org/abs/2002.10306
    """

    steps_trained: Tensor

    def __init__(
        self,
        in_dim: int,
        out_dim: int,
        *,
        hidden: Count,
        hops: Count,
        penalty: NonNegative,
        dropout: Rate,
    ) -> None:
        super().__init__()
        self.hops, self.penalty = hops, penalty
        self.mlp = mlp(in_dim, hidden, out_dim, dropout)
        self.halting = Linear(out_dim, 1, bias=False)
        self.halting_bias = nn.Parameter(torch.tensor(-math.log(hops)))
        self.dropout = Dropout(dropout)
        self.register_buffer("steps_trained", torch.tensor(0))

    def forward(self, nodes: Nodes) -> Tensor:
        return self.output_and_cost(nodes)[0]

    def output_and_cost(self, nodes: Nodes) -> tuple[Tensor, Tensor]:
        z = self.dropout(self.mlp(nodes.x))
        total, spent, steps = torch.zeros_like(z), z.new_zeros(len(z), 1), z.new_zeros(len(z), 1)
        running = torch.ones_like(spent, dtype=torch.bool)
        for hop in range(1, self.hops + 1):
            previous, z = z, nodes.graph.propagate(z)
            raised = spent + (self.halting(z) + self.halting_bias).sigmoid()
            continues = running & (raised < BUDGET) & (hop < self.hops)
            share = torch.where(continues, raised, 1 - spent)
            total = total + running * self.dropout(previous.lerp(z, share))
            spent, steps, running = raised.where(continues, spent), steps + running, continues
        return total / steps, steps + 1 - spent

    def loss(self, query: Query, labels: Tensor) -> Tensor:
        for weights in (self.halting.weight, self.halting_bias):
            weights.requires_grad_(int(self.steps_trained) % HALTING_TRAINED_EVERY == 0)
        self.steps_trained += 1
        output, cost = self.output_and_cost(query.nodes)
        return cross_entropy(query.pick(output), labels) + self.penalty * query.pick(cost).mean()

    def parameter_groups(self) -> list[ParameterGroup]:
        first, *others = self.mlp.parameters()
        others += [self.halting.weight, self.halting_bias]
        return [{"params": [first]}, {"params": others, "weight_decay": 0.0}]
