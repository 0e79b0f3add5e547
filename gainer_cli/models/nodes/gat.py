import torch
from torch import Tensor, nn
from torch.nn.functional import elu

from gainer_cli.config.schema import Count, Rate
from gainer_cli.models.layers import Dropout, Linear
from gainer_cli.models.nodes.network import NodeNetwork, Nodes
from gainer_cli.sparse.attention import attend
from gainer_cli.sparse.matrix import Features, SparseMatrix


class GAT(NodeNetwork):
    """Graph attention network of two layers. In each head, over i and its neighbours j:

        α_ij = softmax_j LeakyReLU(a·W h_i + a'·W h_j);  h'_i = Σ_j α_ij W h_j + b

    The first layer's heads are concatenated and pass an ELU; the second's are averaged. The heads
    share one dropout mask on their input, where the authors' code draws one for each.
    Veličković et al., ICLR 2018, https://arxiv.org/abs/1710.10903
    """

    def __init__(
        self,
        in_dim: int,
        out_dim: int,
        *,
        hidden: Count,
        heads: Count,
        output_heads: Count,
        dropout: Rate,
    ) -> None:
        super().__init__()
        self.first = AttentionLayer(in_dim, hidden, heads, dropout)
        self.second = AttentionLayer(heads * hidden, out_dim, output_heads, dropout)

    def forward(self, nodes: Nodes) -> Tensor:
        edges = nodes.graph.looped
        return self.second(edges, elu(self.first(edges, nodes.x).flatten(1))).mean(1)


class AttentionLayer(nn.Module):
    """[nodes, in_dim] -> [nodes, heads, width]"""

    def __init__(self, in_dim: int, width: int, heads: int, dropout: float) -> None:
        super().__init__()
        self.dropout = Dropout(dropout)
        self.linear = Linear(in_dim, heads * width, bias=False)
        self.target = nn.Parameter(nn.init.xavier_uniform_(torch.empty(heads, width)))
        self.source = nn.Parameter(nn.init.xavier_uniform_(torch.empty(heads, width)))
        self.bias = nn.Parameter(torch.zeros(heads, width))

    def forward(self, edges: SparseMatrix, x: Features) -> Tensor:
        h = self.linear(self.dropout(x)).unflatten(1, self.bias.shape)
        target, source = (h * self.target).sum(2), (h * self.source).sum(2)
        rate = self.dropout.rate if self.training else 0.0
        return attend(edges, target, source, self.dropout(h), dropout=rate) + self.bias
