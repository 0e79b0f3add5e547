import torch
from torch import Tensor, nn

from gainer_cli.config.schema import Count, Rate
from gainer_cli.models.base import Setup
from gainer_cli.models.layers import Dropout, Linear
from gainer_cli.models.texts.induct import Corpus, InductiveModel, NewTexts


class InductGCN(InductiveModel):
    """A two-layer GCN on the document-word graph of the training texts.

        H = ReLU(Â X W1 + b1);  logits = Â H W2 + b2

    A new text takes the same two steps over its own edges, left unnormalised as in the
    authors' code, which validates better than scaling them as in training.
    Wang, Han and Poon, "InducT-GCN", ICPR 2022.
    """

    def __init__(
        self, setup: Setup, *, hidden: Count, dropout: Rate, pretrained: bool, smooth: bool
    ) -> None:
        super().__init__(setup)
        self.hidden, self.dropout = hidden, dropout

    def build(self) -> nn.Module:
        return Network(self.corpus.feature_size, self.hidden, self.setup.classes, self.dropout)


class Network(nn.Module):
    def __init__(self, in_dim: int, hidden: int, classes: int, dropout: float) -> None:
        super().__init__()
        self.first, self.second = Linear(in_dim, hidden, False), Linear(hidden, classes, False)
        self.b1, self.b2 = nn.Parameter(torch.zeros(hidden)), nn.Parameter(torch.zeros(classes))
        self.dropout = Dropout(dropout)

    def forward(self, corpus: Corpus) -> Tensor:
        xw = self.dropout(corpus.project(self.first))
        return corpus.text_rows @ self._hw(corpus.edges @ xw) + self.b2

    def states(self, corpus: Corpus) -> tuple[Tensor, Tensor]:
        """The words' X W1 and H W2."""
        xw = corpus.project(self.first)
        return xw[corpus.texts :], self._hw(corpus.word_rows @ xw)

    def infer(self, states: tuple[Tensor, Tensor], new: NewTexts) -> Tensor:
        xw, hw = states
        own_hw = self._hw(new.edges @ new.project(xw))
        return new.edges @ torch.cat([hw[new.words], own_hw]) + self.b2

    def _hw(self, received: Tensor) -> Tensor:
        return self.second(self.dropout((received + self.b1).relu()))
