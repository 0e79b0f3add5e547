"""What an encoder is tuned for. Each turns a batch's vectors into a loss, and is then discarded."""

from abc import abstractmethod
from collections.abc import Callable

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import normalize

from gainer_cli.text.encoder import Encoder
from gainer_cli.training.targets import label_loss, target_of
from gainer_cli.tuning.labelled import Labelled

TEMPERATURE = 0.1
REMEMBERED = 4096


class Criterion(nn.Module):
    """`forward` takes the vectors of some `rows` of `texts`."""

    texts: list[str]

    @abstractmethod
    def forward(self, vectors: Tensor, rows: Tensor) -> Tensor: ...


class Head(Criterion):
    """The loss of Linear(LayerNorm(x)), which starts at the classes' shares."""

    labels: Tensor

    def __init__(self, examples: Labelled, encoder: Encoder) -> None:
        super().__init__()
        target, self.texts = target_of(examples.labels), examples.texts
        shares = target.indicator(examples.labels, examples.classes).mean(axis=0)
        self.linear = nn.Linear(encoder.size, examples.classes)
        self.linear.weight.data.zero_()
        self.linear.bias.data.copy_(torch.from_numpy(target.logits(shares)))
        self.register_buffer("labels", torch.from_numpy(examples.labels.copy()), persistent=False)

    def forward(self, vectors: Tensor, rows: Tensor) -> Tensor:
        logits = self.linear(torch.layer_norm(vectors, vectors.shape[1:]))
        return label_loss(logits, self.labels[rows])


class Contrast(Criterion):
    """Draws a text toward those that share a class with it, among the texts and the class names.

        loss = −mean over its fellows p of log softmax(x · others / T)_p

    Khosla et al., NeurIPS 2020. A batch holds few fellows when the classes are many, so the others
    also take in the latest vector of up to `REMEMBERED` texts outside it.
    """

    latest: Tensor
    members: Tensor

    def __init__(self, examples: Labelled, encoder: Encoder) -> None:
        super().__init__()
        target, named = target_of(examples.labels), np.flatnonzero(list(map(bool, examples.names)))
        labels = np.concatenate([examples.labels, target.of_classes(named, examples.classes)])
        self.texts = [*examples.texts, *(examples.names[c] for c in named)]
        members = torch.from_numpy(target.indicator(labels, examples.classes).toarray() > 0)
        self.register_buffer("members", members, persistent=False)
        self.register_buffer("latest", torch.zeros(len(self.texts), encoder.size))

    def forward(self, vectors: Tensor, rows: Tensor) -> Tensor:
        x = normalize(vectors)
        self.latest[rows] = 0
        seen = self.latest.any(dim=1).nonzero()[:, 0]
        seen = seen[torch.randperm(len(seen))[:REMEMBERED]]
        others, their_rows = torch.cat([x, self.latest[seen]]), torch.cat([rows, seen])
        self.latest[rows] = x.detach()

        itself = rows[:, None] == their_rows
        fellows = (self.members[rows].float() @ self.members[their_rows].float().T > 0) & ~itself
        log_p = (x @ others.T / TEMPERATURE).masked_fill(itself, -1e4).log_softmax(dim=1)
        return -((log_p * fellows).sum(1) / fellows.sum(1).clamp(min=1)).mean()


CRITERIA: dict[str, Callable[[Labelled, Encoder], Criterion]] = {"head": Head, "contrast": Contrast}
