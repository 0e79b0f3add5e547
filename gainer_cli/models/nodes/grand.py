import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy

from gainer_cli.config.schema import Count, NonNegative, Positive, Rate
from gainer_cli.models.layers import Dropout, Linear, mlp
from gainer_cli.models.nodes.network import NodeNetwork, Nodes, Query
from gainer_cli.sparse.matrix import dense


class InputNorm(nn.Module):
    """Batch norm on the propagated features, folded into the next layer so that they stay sparse.

    The batch is the whole graph, so its statistics hardly vary, and are measured once.
    """

    mean: Tensor
    variance: Tensor

    def __init__(self, width: int) -> None:
        super().__init__()
        self.gain = nn.Parameter(torch.ones(width))
        self.mean, self.variance = nn.Buffer(torch.zeros(width)), nn.Buffer(torch.ones(width))

    def measure(self, x: Tensor) -> None:
        self.variance, self.mean = torch.var_mean(x, dim=0, correction=0)

    def folded_into(self, weight: Tensor) -> tuple[Tensor, Tensor]:
        """W' and b' such that x W' + b' = norm(x) W."""
        folded = weight * (self.gain * (self.variance + 1e-5).rsqrt())[:, None]
        return folded, -self.mean @ folded


class GRAND(NodeNetwork):
    """Graph random neural network: copies with nodes dropped at random should agree.

        p_s = softmax(MLP(mean over k = 0…K of Â^k DropNode_s(X)))
        loss = mean_s cross-entropy(p_s) + λ mean over s and all nodes of ‖p_s − t‖²

    The target t is the copies' mean, sharpened by `temperature`. The first linear layer commutes
    with Â, so it comes first and X stays sparse. Input dropout therefore precedes propagation,
    where the authors' follows it. They halve X when testing, and here DropNode doubles it when
    training, which is the same with `features.row_sum=0.5`.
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
        input_norm: bool,
    ) -> None:
        super().__init__()
        self.hops, self.copies = hops, copies
        self.consistency, self.temperature = consistency, temperature
        self.drop_nodes = Dropout(node_dropout)
        self.project = nn.Sequential(Dropout(input_dropout), Linear(in_dim, hidden, bias=False))
        self.bias = nn.Parameter(torch.zeros(hidden))
        self.norm = nn.BatchNorm1d(hidden) if batch_norm else nn.Identity()
        self.head = mlp(hidden, 0, out_dim, dropout)
        self.input_norm = InputNorm(in_dim) if input_norm else None

    def prepare(self, nodes: Nodes) -> Nodes:
        if self.input_norm:
            self.input_norm.measure(self._augmented(nodes, dense(nodes.x)))
        return nodes

    def forward(self, nodes: Nodes) -> Tensor:
        if self.input_norm:
            weight, shift = self.input_norm.folded_into(self.project.get_parameter("1.weight"))
            h = self._augmented(nodes, self.project[0](nodes.x) @ weight) + shift
        else:
            h = self._augmented(nodes, self.project(nodes.x))
        return self.head(self.norm((h + self.bias).relu()))

    def _augmented(self, nodes: Nodes, x: Tensor) -> Tensor:
        total = x = x * (self.drop_nodes(x.new_ones(len(x), 1)) / (self.hops + 1))
        for _ in range(self.hops):
            total = x + nodes.graph.propagate(total)
        return total

    def loss(self, query: Query, labels: Tensor) -> Tensor:
        outputs = [self(query.nodes) for _ in range(self.copies)]
        supervised = torch.stack([cross_entropy(query.pick(each), labels) for each in outputs])
        # With classes before nodes, softmax runs along a long axis, several times faster.
        probabilities = torch.stack([each.T for each in outputs]).softmax(1)
        target = (probabilities.detach().mean(0).log() / self.temperature).softmax(0)
        return (
            supervised.mean() + self.consistency * (probabilities - target).square().sum(1).mean()
        )
