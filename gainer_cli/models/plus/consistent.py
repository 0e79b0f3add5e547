import torch
from torch import Tensor, nn

from gainer_cli.models.layers import Dropout, Linear, mlp
from gainer_cli.models.nodes.network import NodeNetwork, Nodes, Query
from gainer_cli.radius.smoothing import read_out
from gainer_cli.training.loop import ParameterGroup
from gainer_cli.training.targets import label_loss, target_of


class ConsistentRadius(NodeNetwork):
    """Smoothing to each node's own radius, trained so that random views of the graph agree.

        p_s = softmax(head(ReLU(mean over k = 0…r(v) of [Â^k DropNode_s(X W)]_v)))
        loss = mean_s cross-entropy(p_s) + λ mean over s and all nodes of ‖p_s − t‖²

    The loss and its sharpened target t are GRAND's. The views sit side by side as columns, so
    one sparse product a hop serves them all. `input_decay` is the weight decay of W.
    """

    def __init__(
        self,
        in_dim: int,
        out_dim: int,
        *,
        hidden: int,
        dropout: float,
        hidden_dropout: float,
        input_decay: float,
        views: int,
        consistency: float,
        temperature: float,
    ) -> None:
        super().__init__()
        self.views, self.consistency, self.temperature = views, consistency, temperature
        self.dropout = Dropout(dropout)
        self.project = Linear(in_dim, hidden, bias=False)
        self.bias = nn.Parameter(torch.zeros(hidden))
        self.head = mlp(hidden, 0, out_dim, hidden_dropout)
        self.input_decay = input_decay

    def parameter_groups(self) -> list[ParameterGroup]:
        first: ParameterGroup = {"params": [self.project.weight], "weight_decay": self.input_decay}
        return [first, {"params": [self.bias, *self.head.parameters()]}]

    def forward(self, nodes: Nodes) -> Tensor:
        return self._views(nodes, 1)[:, 0]

    def loss(self, query: Query, labels: Tensor) -> Tensor:
        logits = self._views(query.nodes, self.views)
        supervised = label_loss(
            query.pick(logits).flatten(0, 1), labels.repeat_interleave(self.views, 0)
        )
        # With nodes on the last axis, softmax runs several times faster.
        kind = target_of(labels)
        probabilities = kind.network_probabilities(logits.permute(1, 2, 0).contiguous(), 1)
        target = kind.sharpened(probabilities.detach().mean(0), self.temperature)
        return supervised + self.consistency * (probabilities - target).square().sum(1).mean()

    def _views(self, nodes: Nodes, views: int) -> Tensor:
        """[nodes, views, classes]"""
        h = self.project(self.dropout(nodes.x))
        h = h[:, None] * self.dropout(h.new_ones(len(h), views, 1))
        smoothed = read_out(nodes.graph.propagate, h.flatten(1), nodes.radius, "mean")
        return self.head((smoothed.view(h.shape) + self.bias).relu())
