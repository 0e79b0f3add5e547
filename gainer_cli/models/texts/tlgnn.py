import numpy as np
import torch
from torch import Tensor, nn

from gainer_cli.config.schema import Rate
from gainer_cli.models.base import Items, Setup, TrainingData
from gainer_cli.models.layers import mlp
from gainer_cli.models.learnt import Learnt
from gainer_cli.models.texts.word_model import Reach, TextGraphs, WordModel
from gainer_cli.text.pmi import window_pmi

PMI_WINDOW = 20


class PairWeights(nn.Module):
    """A learned number, 1 at first, for each of the sorted `codes`, and one for all other codes."""

    codes: Tensor

    def __init__(self, codes: np.ndarray) -> None:
        super().__init__()
        closed = np.append(codes, np.iinfo(np.int64).max)
        self.register_buffer("codes", torch.from_numpy(closed), persistent=False)
        # Stored as the change from 1, so that weight decay leaves unmet pairs alone.
        self.change = nn.Parameter(torch.zeros(len(closed)))

    def forward(self, codes: Tensor) -> Tensor:
        places = torch.searchsorted(self.codes, codes)
        places[self.codes[places] != codes] = len(self.codes) - 1
        return 1 + self.change.index_select(0, places)


class TLGNN(WordModel):
    """Text-level GNN: a graph for each text, with edge weights that all texts share.

        h_i = max over j of e_ij x_j;  logits = Linear(dropout(ReLU(Σ_i h_i)))

    j runs over i and the words within `reach` of it. An ordered pair of words with positive
    PMI in the training texts has its own e; all other pairs share one.
    Huang et al., EMNLP 2019, https://arxiv.org/abs/1910.02356. As in their code, no gate mixes
    x_i back into h_i.
    """

    pairs: Learnt[np.ndarray]

    def __init__(self, setup: Setup, *, reach: Reach, dropout: Rate) -> None:
        super().__init__(setup)
        self.reach, self.dropout = reach, dropout

    def remember(self, data: TrainingData) -> None:
        super().remember(data)
        pairs = window_pmi(data.train.tokens.within(self.vocabulary), PMI_WINDOW).tocoo()
        targets, sources = (axis.astype(np.int64) + 1 for axis in pairs.coords)
        self.pairs = np.sort(targets * (len(self.vocabulary) + 1) + sources)

    def build(self) -> nn.Module:
        embed, weigh = self.embedding(), PairWeights(self.pairs)
        head = nn.Sequential(nn.ReLU(), mlp(embed.size, 0, self.setup.classes, self.dropout))
        return nn.ModuleDict({"embed": embed, "weigh": weigh, "head": head})

    def collate(self, items: Items) -> TextGraphs:
        return self.text_graphs(items, self.reach)

    def logits(self, batch: TextGraphs) -> Tensor:
        edges, numbers = batch.graph.looped, batch.words.numbers
        pairs = edges.at_rows(numbers) * (len(self.vocabulary) + 1) + edges.at_columns(numbers)
        x, e = self.network.embed(batch.words), self.network.weigh(pairs)
        h = edges.row_maxima(e[:, None] * edges.at_columns(x))
        return self.network.head(batch.members @ h)
