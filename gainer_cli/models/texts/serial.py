"""TextGCN, then a second model that attends to its errors ("simplified boosting").

A reconstruction from the abstract of Zeng et al., Neural Processing Letters 54, 2022,
https://doi.org/10.1007/s11063-022-10843-4. The abstract gives the two steps and no equations.
"""

from dataclasses import replace
from typing import Annotated

import numpy as np
import torch
from pydantic import Field
from scipy.special import softmax
from torch import Tensor, nn
from torch.nn.functional import pad

from gainer_cli.config.schema import Count, Positive, Rate
from gainer_cli.graphs.document_word_graph import DocumentWordGraph
from gainer_cli.models.base import Fitted, Items, Model, Setup, TrainingData
from gainer_cli.models.layers import mlp
from gainer_cli.models.learnt import Learnt
from gainer_cli.models.texts.corpus_gcn import CorpusGCN, WordStateReader, WordStates, node_states
from gainer_cli.models.texts.transformer import FineTunedEncoder
from gainer_cli.progress import track
from gainer_cli.runtime.bundle import Bundle

Folds = Annotated[int, Field(ge=2, le=100)]

FILTER_WIDTHS = (3, 4, 5)
SHARES = np.linspace(0, 1, 21)
LEAST_PROBABILITY = 1e-12


def serial_cnn(
    setup: Setup,
    *,
    gcn_hidden: Count,
    gcn_dropout: Rate,
    gcn_lr: Positive,
    gcn_epochs: Count,
    folds: Folds,
    filters: Count,
    dropout: Rate,
    max_words: Count,
) -> Model:
    gcn = CorpusGCN(setup, gcn_hidden, gcn_dropout, gcn_lr, gcn_epochs)
    return Serial(setup, gcn, folds, WordStateCNN(setup, filters, dropout, max_words))


def serial_encoder(
    setup: Setup,
    *,
    gcn_hidden: Count,
    gcn_dropout: Rate,
    gcn_lr: Positive,
    gcn_epochs: Count,
    folds: Folds,
    dropout: Rate,
) -> Model:
    gcn = CorpusGCN(setup, gcn_hidden, gcn_dropout, gcn_lr, gcn_epochs)
    return Serial(setup, gcn, folds, FineTunedEncoder(setup, dropout))


class Serial(Model):
    """p = a p_GCN + (1 − a) p_second, with the share a chosen on validation data.

    The second model meets twice each training text that TextGCN gets wrong. The errors are out of
    fold, because TextGCN fits its own training texts almost perfectly.
    """

    gcn: Learnt[np.ndarray]  # TextGCN's probabilities for every text
    share: Learnt[float]

    def __init__(self, setup: Setup, gcn: CorpusGCN, folds: int, second: Model) -> None:
        super().__init__(setup)
        self.first, self.folds, self.second = gcn, folds, second

    def fit(self, data: TrainingData) -> Fitted:
        gcn, epochs = self.first.fit(data)
        texts = self.setup.parts.graph(DocumentWordGraph).texts
        self.gcn = softmax(gcn.predict(Items(np.arange(texts))), axis=1)
        if isinstance(self.second, WordStateReader):
            self.second.states = node_states(gcn)

        boosted = np.append(np.arange(len(data.train)), self._errors(data, epochs))
        fitted = self.second.fit(_training_on(data, boosted))
        share = self._best_share(data) if len(data.validation) else data.choices.get("share", 0.5)
        self.share = share
        return replace(fitted, choices={**fitted.choices, "gcn_epochs": epochs, "share": share})

    def predict(self, items: Items) -> np.ndarray:
        return _mixed(self.share, *self._probabilities(items))

    def save(self, bundle: Bundle) -> None:
        super().save(bundle)
        self.second.save(bundle.child("second"))

    def load(self, bundle: Bundle) -> None:
        super().load(bundle)
        self.second.load(bundle.child("second"))

    def _errors(self, data: TrainingData, epochs: int) -> np.ndarray:
        """Places in `data.train`."""
        order = np.random.default_rng(self.setup.config.seed).permutation(len(data.train))
        fixed = replace(data, validation=data.train.take(order[:0]), choices={"gcn_epochs": epochs})
        errors = [order[:0]]
        for held in track(np.array_split(order, self.folds), "Finding TextGCN's errors"):
            if 0 < len(held) < len(order):
                gcn, _ = self.first.fit(_training_on(fixed, np.setdiff1d(order, held)))
                errors.append(
                    held[gcn.predict(data.train.take(held)).argmax(1) != data.labels[held]]
                )
        return np.concatenate(errors)

    def _probabilities(self, items: Items) -> tuple[np.ndarray, np.ndarray]:
        return self.gcn[items.rows], softmax(self.second.predict(items), axis=1)

    def _best_share(self, data: TrainingData) -> float:
        both, labels = self._probabilities(data.validation), data.validation_labels

        def rank(share: float) -> tuple[float, float]:
            logs = _mixed(share, *both)
            return (logs.argmax(1) == labels).mean(), logs[np.arange(len(labels)), labels].mean()

        return max(SHARES.round(2).tolist(), key=rank)


class WordStateCNN(WordStateReader):
    """logits = Linear(dropout(each filter's maximum ReLU response over the text's windows))

    A window starts at each word, and runs on into zeros at the end of the text.
    """

    def __init__(self, setup: Setup, filters: int, dropout: float, max_words: int) -> None:
        super().__init__(setup, max_words)
        self.filters, self.dropout = filters, dropout

    def build(self) -> nn.Module:
        size, filters = self.states.shape[1], self.filters
        return nn.ModuleDict(
            {
                "filters": nn.ModuleList(nn.Conv1d(size, filters, w) for w in FILTER_WIDTHS),
                "head": mlp(filters * len(FILTER_WIDTHS), 0, self.setup.classes, self.dropout),
            }
        )

    def logits(self, batch: WordStates) -> Tensor:
        x, present = batch.x.permute(1, 2, 0), batch.present.T[:, None]
        each = zip(self.network.filters, FILTER_WIDTHS, strict=True)
        responses = [convolve(pad(x, (0, width - 1))).relu() * present for convolve, width in each]
        return self.network.head(torch.cat(responses, dim=1).amax(2))


def _training_on(data: TrainingData, places: np.ndarray) -> TrainingData:
    return replace(data, train=data.train.take(places), labels=data.labels[places])


def _mixed(share: float, first: np.ndarray, second: np.ndarray) -> np.ndarray:
    return np.log((share * first + (1 - share) * second).clip(min=LEAST_PROBABILITY))
