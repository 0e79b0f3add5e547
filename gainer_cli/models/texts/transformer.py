"""Any Hugging Face encoder with a linear head. `encoder.pooling` picks the vector of a text."""

from functools import cached_property

import numpy as np
from torch import Tensor, nn

from gainer_cli.config.schema import Grid, Rate
from gainer_cli.models.base import Fitted, Items, Model, Setup, TrainingData
from gainer_cli.models.layers import mlp
from gainer_cli.models.learnt import Learnt
from gainer_cli.models.linear import LinearClassifier, fit_best
from gainer_cli.models.neural import NeuralModel
from gainer_cli.text.encoder import Encoder


def transformer(
    setup: Setup, *, frozen: bool, tune_embeddings: bool, dropout: Rate, c: Grid
) -> Model:
    return FrozenEncoder(setup, c) if frozen else FineTunedEncoder(setup, dropout, tune_embeddings)


class FineTunedEncoder(NeuralModel):
    """logits = Linear(dropout(LayerNorm(encoder(text)))), with the encoder trained too.

    Devlin et al., NAACL 2019, https://arxiv.org/abs/1810.04805. In place of BERT's tanh pooler
    stands a layer norm without weights, which lets one learning rate suit every pooling.
    The embedding tables stay fixed unless `tune_embeddings`: a step would rewrite all their rows
    for the sake of the few that its batch uses.
    """

    def __init__(self, setup: Setup, dropout: float, tune_embeddings: bool = False) -> None:
        super().__init__(setup)
        self.dropout, self.tune_embeddings = dropout, tune_embeddings

    @cached_property
    def encoder(self) -> Encoder:
        return self.setup.parts.encoder(self.setup.config.device)

    def build(self) -> nn.Module:
        size = self.encoder.size
        norm = nn.LayerNorm(size, elementwise_affine=False)
        head = nn.Sequential(norm, mlp(size, 0, self.setup.classes, self.dropout))
        # Random scores at the start would send large, aimless gradients through the encoder.
        for weight in head.parameters():
            nn.init.normal_(weight, std=0.002)
        for module in self.encoder.network.modules():
            if isinstance(module, nn.Embedding):
                module.requires_grad_(self.tune_embeddings)
        return nn.ModuleDict({"encoder": self.encoder.network, "head": head})

    def collate(self, items: Items) -> list[str]:
        return items.texts

    def lengths(self, items: Items) -> np.ndarray:
        return np.array(self.encoder.lengths(items.texts))

    def logits(self, batch: list[str]) -> Tensor:
        if self.network.training:
            return self.network.head(self.encoder.embed(batch))
        return self.network.head(self.tensor(self.encoder.encode(batch)))


class FrozenEncoder(Model):
    """Logistic regression on the cached encodings, with C chosen from `c` on validation data.

    The encodings are centred and scaled to a mean squared length of 1, so one grid suits all.
    """

    centre: Learnt[np.ndarray]
    spread: Learnt[float]
    head: Learnt[LinearClassifier]

    def __init__(self, setup: Setup, grid: list[float]) -> None:
        super().__init__(setup)
        self.grid = grid

    def fit(self, data: TrainingData) -> Fitted:
        encodings = np.asarray(data.train.encodings)
        spread = float(np.sqrt(encodings.var(axis=0).sum()))
        self.centre, self.spread = encodings.mean(axis=0), spread or 1.0
        x, validation_x = self._scaled(data.train), self._scaled(data.validation)
        self.head, c = fit_best(x, validation_x, data, self.setup.classes, "logistic", self.grid)
        return Fitted({"c": c})

    def predict(self, items: Items) -> np.ndarray:
        return self.head(self._scaled(items))

    def _scaled(self, items: Items) -> np.ndarray:
        return (np.asarray(items.encodings) - self.centre) / self.spread
