import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy

from gainer_cli.config.schema import Count, NonNegative, Positive, Rate
from gainer_cli.models.layers import Dropout, Linear, mlp
from gainer_cli.models.nodes.network import NodeNetwork, Nodes, Query


class GRAND(NodeNetwork):
    """Graph random neural network: copies with nodes dropped at random should agree.

        p_s = softmax(MLP(mean over k = 0…K of Â^k DropNode_s(X)))
        loss = mean_s cross-entropy(p_s) + λ mean over s and all nodes of ‖p_s − t‖²

    The target t is the copies' mean, sharpened by `temperature`. The first linear layer commutes
    with Â, so it comes first and X stays sparse. Input dropout therefore precedes propagation,
    and `batch_norm` normalises the hidden layer only; the authors apply both after propagation.
    Feng et al., NeurIPS 2020, https://arxiv.org/abs/2005.11079
    """

    def __init__(
        self,
        in_dim: int,
        out_dim: int,
        *,
        hidden: Count,
        hops: Count,
        copies: Count,
        consistency: NonNegative,
        temperature: Positive,
        node_dropout: Rate,
        input_dropout: Rate,
        dropout: Rate,
        batch_norm: bool,
    ) -> None:
        super().__init__()
        self.hops, self.copies = hops, copies
        self.consistency, self.temperature = consistency, temperature
        self.drop_nodes = Dropout(node_dropout)
        self.project = nn.Sequential(Dropout(input_dropout), Linear(in_dim, hidden, bias=False))
        self.bias = nn.Parameter(torch.zeros(hidden))
        self.norm = nn.BatchNorm1d(hidden) if batch_norm else nn.Identity()
        self.head = mlp(hidden, 0, out_dim, dropout)

    def forward(self, nodes: Nodes) -> Tensor:
        h = self.project(nodes.x)
        h = total = h * self.drop_nodes(h.new_ones(len(h), 1))
        for _ in range(self.hops):
            h = nodes.graph.propagate(h)
            total = total + h
        return self.head(self.norm((total / (self.hops + 1) + self.bias).relu()))

    def loss(self, query: Query, labels: Tensor) -> Tensor:
        outputs = [self(query.nodes) for _ in range(self.copies)]
        supervised = torch.stack([cross_entropy(query.pick(each), labels) for each in outputs])
        # With classes before nodes, softmax runs along a long axis, several times faster.
        chances = torch.stack([each.T for each in outputs]).softmax(1)
        target = (chances.detach().mean(0).log() / self.temperature).softmax(0)
        return supervised.mean() + self.consistency * (chances - target).square().sum(1).mean()
