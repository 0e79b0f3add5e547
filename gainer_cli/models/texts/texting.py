import numpy as np
import torch
from torch import Tensor, nn

from gainer_cli.config.schema import Count, CountOrZero, Rate
from gainer_cli.models.base import Items, Setup
from gainer_cli.models.layers import Linear, mlp
from gainer_cli.models.texts.word_model import Reach, TextGraphs, WordModel
from gainer_cli.sparse.matrix import SparseMatrix


class TextING(WordModel):
    """A gated GNN on each text's graph of words, with frozen word vectors x.

        h = tanh(Linear(dropout(x)));  `steps` times: h ← GRU(input A h, state h)
        g_i = σ(w·h_i + b) tanh(Linear(h_i));  logits = Linear(dropout(mean g + max g))

    A links the words within `reach`, normalised symmetrically and without self-loops.
    Zhang et al., ACL 2020, https://arxiv.org/abs/2004.13826
    Unlike the source, it drops a word that has no vector, and its GRU is torch's.
    """

    def __init__(
        self, setup: Setup, *, reach: Reach, hidden: Count, steps: CountOrZero, dropout: Rate
    ) -> None:
        super().__init__(setup)
        self.reach, self.hidden, self.steps, self.dropout = reach, hidden, steps, dropout

    def knows(self, word: str) -> bool:
        return bool(self.vectors and self.vectors.has(word))

    def build(self) -> nn.Module:
        size, hidden = len(np.asarray(self.centre)), self.hidden
        return nn.ModuleDict(
            {
                "project": nn.Sequential(mlp(size, 0, hidden, self.dropout), nn.Tanh()),
                "gru": nn.GRUCell(hidden, hidden),
                "gate": Linear(hidden, 1),
                "emit": Linear(hidden, hidden),
                "head": mlp(hidden, 0, self.setup.classes, self.dropout),
            }
        )

    def collate(self, items: Items) -> TextGraphs:
        return self.text_graphs(items, self.reach)

    def logits(self, batch: TextGraphs) -> Tensor:
        net, members = self.network, batch.members
        links = SparseMatrix.of(batch.graph.adjacency, self.backend)
        scale = (batch.graph.degree - 1).clamp(min=1).rsqrt()[:, None]
        h = net.project(batch.words.vectors)
        for _ in range(self.steps):
            h = net.gru(scale * (links @ (scale * h)), h)
        g = torch.sigmoid(net.gate(h)) * torch.tanh(net.emit(h))
        sizes = members.pattern.offsets.diff().clamp(min=1)[:, None]
        return net.head((members @ g) / sizes + members.row_maxima(g))
