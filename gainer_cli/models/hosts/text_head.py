"""SimpleSTC's text graph, which turns pooled word states into logits."""

import torch
from torch import Tensor, nn
from torch.nn.functional import normalize

from gainer_cli.config.schema import TextHeadConfig
from gainer_cli.models.layers import Dropout, Linear, mlp


class TextHead(nn.Module):
    """Labelled texts are linked where their cosine passes a threshold, anew at every pass.

        training     G = S S d W3 W4            S: the cosines, each row scaled to sum 1
        a new text   (Σ_j s_j G_j + d W3 W4) / (1 + Σ_j s_j)

    With `linked_texts=0` there is no text graph, and S = I.
    """

    def __init__(self, in_dim: int, classes: int, linked_texts: int, config: TextHeadConfig):
        super().__init__()
        self.threshold, hidden = config.threshold, config.hidden
        self.project = Linear(in_dim, hidden, bias=False)
        self.transform = nn.Sequential(
            Dropout(config.dropout),
            Linear(hidden, hidden, bias=False),
            Linear(hidden, hidden, bias=False),
        )
        self.classify = mlp(hidden, 0, classes, config.dropout)
        self.labelled_d = nn.Buffer(torch.zeros(linked_texts, hidden))
        self.labelled_g = nn.Buffer(torch.zeros(linked_texts, hidden))

    def forward(self, pooled: Tensor) -> Tensor:
        d = self.project(pooled)
        if self.training:
            return self.classify(self._among_labelled(d))
        s = self._similarity(d, self.labelled_d)
        return self.classify((s @ self.labelled_g + self.transform(d)) / (1 + s.sum(1, True)))

    def store_labelled(self, pooled: Tensor) -> None:
        self.labelled_d.copy_(self.project(pooled))
        self.labelled_g.copy_(self._among_labelled(self.labelled_d))

    def _among_labelled(self, d: Tensor) -> Tensor:
        if not len(self.labelled_d):
            return self.transform(d)
        s = normalize(self._similarity(d, d), p=1)
        return s @ (s @ self.transform(d))

    def _similarity(self, a: Tensor, b: Tensor) -> Tensor:
        cosine = normalize(a) @ normalize(b).T
        return cosine * (cosine > self.threshold)
