import torch
from torch import Tensor, nn

from gainer_cli.config.schema import Count, CountOrZero, Rate, Share
from gainer_cli.models.base import Items, Setup
from gainer_cli.models.layers import Linear, mlp
from gainer_cli.models.texts.word_model import Reach, TextGraphs, WordModel
from gainer_cli.sparse.attention import attend
from gainer_cli.sparse.matrix import SparseMatrix


class AttentionDiffusion(nn.Module):
    """The mean over heads of Σ_k θ_k H(k), with H(0) the input and H(k) = α H(k−1).

    α_ij = softmax_j LeakyReLU(a·[h_i ‖ h_j] + b) is computed afresh from H(k−1) at each hop.
    θ is learned, and starts as personalised PageRank's weights.
    """

    def __init__(self, width: int, heads: int, hops: int, teleport: float) -> None:
        super().__init__()
        self.target = nn.Parameter(nn.init.xavier_uniform_(torch.empty(heads, width)))
        self.source = nn.Parameter(nn.init.xavier_uniform_(torch.empty(heads, width)))
        self.bias = nn.Parameter(torch.zeros(heads))
        theta = (1.0 - teleport) ** torch.arange(hops + 1)
        theta[:-1] *= teleport
        self.theta = nn.Parameter(theta)

    def forward(self, edges: SparseMatrix, x: Tensor) -> Tensor:
        h = x[:, None].expand(-1, len(self.bias), -1)
        total = self.theta[0] * h
        for theta in self.theta[1:]:
            h = attend(edges, (h * self.target).sum(2) + self.bias, (h * self.source).sum(2), h)
            total = total + theta * h
        return total.mean(1)


class DADGNN(WordModel):
    """Deep attention diffusion on each text's graph of words.

        h = MLP(x), one column a class;  `layers` times: h ← AttentionDiffusion(h)
        logits = Σ_i σ(w·h_i + b) h_i

    Each word attends to itself and to the words within `reach`.
    Liu et al., EMNLP 2021, https://aclanthology.org/2021.emnlp-main.642
    """

    def __init__(
        self,
        setup: Setup,
        *,
        reach: Reach,
        hidden: CountOrZero,
        layers: CountOrZero,
        heads: Count,
        hops: Count,
        teleport: Share,
        dropout: Rate,
    ) -> None:
        super().__init__(setup)
        self.reach, self.hidden, self.layers, self.dropout = reach, hidden, layers, dropout
        self.diffusion = (heads, hops, teleport)

    def build(self) -> nn.Module:
        embed, classes = self.embedding(), self.setup.classes
        layers = [AttentionDiffusion(classes, *self.diffusion) for _ in range(self.layers)]
        return nn.ModuleDict(
            {
                "score": nn.Sequential(embed, mlp(embed.size, self.hidden, classes, self.dropout)),
                "layers": nn.ModuleList(layers),
                "gate": Linear(classes, 1),
            }
        )

    def collate(self, items: Items) -> TextGraphs:
        return self.text_graphs(items, self.reach)

    def logits(self, batch: TextGraphs) -> Tensor:
        h = self.network.score(batch.words)
        for layer in self.network.layers:
            h = layer(batch.graph.looped, h)
        return batch.members @ (torch.sigmoid(self.network.gate(h)) * h)
