import torch
from torch import Tensor, nn

from gainer_cli.config.schema import Count, Rate
from gainer_cli.models.base import Setup
from gainer_cli.models.layers import Dropout, Linear
from gainer_cli.models.texts.induct import Corpus, InductiveModel, NewTexts


class InductGCN(InductiveModel):
    """A two-layer GCN on the document-word graph of the training texts.

        H = ReLU(Â X W1 + b1);  logits = Â H W2 + b2

    A new text takes the same two steps over its own edges, which the authors' code leaves
    unnormalised. `normalise_new` scales them as in training.
    Wang, Han and Poon, "InducT-GCN", ICPR 2022.
    """

    def __init__(
        self,
        setup: Setup,
        *,
        hidden: Count,
        dropout: Rate,
        normalise_new: bool,
        pretrained: bool,
        smooth: bool,
    ) -> None:
        super().__init__(setup)
        self.sizes = (hidden, setup.classes, dropout, normalise_new)

    def build(self) -> nn.Module:
        return _Network(self.corpus.feature_size, *self.sizes)


class _Network(nn.Module):
    def __init__(self, in_dim: int, hidden: int, classes: int, dropout: float, normalise_new: bool):
        super().__init__()
        self.normalise_new = normalise_new
        self.first, self.second = Linear(in_dim, hidden), Linear(hidden, classes)
        self.dropout = Dropout(dropout)

    def forward(self, corpus: Corpus) -> Tensor:
        xw = self.dropout(corpus.project(self.first))
        return corpus.graph.propagate(self._hw(corpus.graph.propagate(xw))) + self.second.bias

    def states(self, corpus: Corpus) -> tuple[Tensor, Tensor, Tensor]:
        """The words' X W1, H W2 and degrees."""
        xw, words = corpus.project(self.first), slice(corpus.texts, None)
        return xw[words], self._hw(corpus.graph.propagate(xw)[words]), corpus.graph.degree[words]

    def infer(self, states: tuple[Tensor, Tensor, Tensor], new: NewTexts) -> Tensor:
        (xw, hw, degree), edges = states, new.edges
        if self.normalise_new:
            own = edges.row_sums(edges.weights)
            scale = edges.at_rows(own) * edges.at_columns(torch.cat([degree[new.words], own]))
            edges = edges.with_values(edges.weights * scale.rsqrt())
        own_hw = self._hw(edges @ new.project(xw))
        return edges @ torch.cat([hw[new.words], own_hw]) + self.second.bias

    def _hw(self, received: Tensor) -> Tensor:
        return self.dropout((received + self.first.bias).relu()) @ self.second.weight
