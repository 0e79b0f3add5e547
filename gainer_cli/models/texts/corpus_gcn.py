"""TextGCN as the first step of another model, and the networks that read its word states."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import torch
from torch import Tensor

from gainer_cli.graphs.document_word_graph import DocumentWordGraph
from gainer_cli.models.base import Items, Setup, TrainingData
from gainer_cli.models.hosts.node_graph import NodeClassifier
from gainer_cli.models.learnt import Learnt
from gainer_cli.models.neural import NeuralModel
from gainer_cli.models.nodes.gcn import GCN
from gainer_cli.runtime.tokens import Vocabulary

PATIENCE = 10


@dataclass(frozen=True)
class CorpusGCN:
    """`model=textgcn` or `stgcn`, whichever the graph is, apart from the run's `train` settings."""

    setup: Setup
    hidden: int
    dropout: float
    lr: float
    epochs: int

    def fit(self, data: TrainingData) -> tuple[NodeClassifier, int]:
        """The fitted model, and the epoch kept. `data.choices` may fix `gcn_epochs`."""
        train = replace(
            self.setup.config.train,
            epochs=self.epochs,
            lr=self.lr,
            weight_decay=0.0,
            batch_size=0,
            patience=PATIENCE,
            validate_every=1,
            schedule="constant",
        )
        setup = replace(self.setup, config=replace(self.setup.config, train=train))
        settings = {"hidden": self.hidden, "layers": 2, "dropout": self.dropout}
        model, choices = NodeClassifier(setup, GCN, settings), data.choices.get("gcn_epochs")
        fitted = model.fit(replace(data, choices={"epochs": choices}, checkpoint=None))
        return model, fitted.choices["epochs"]


@torch.no_grad()
def node_states(gcn: NodeClassifier) -> np.ndarray:
    """H = ReLU(Â W1 + b1), scaled to a root mean square of 1, as a next network expects."""
    (network,) = gcn.network
    states = (gcn.graph.propagate(network.layers[0].weight) + network.biases[0]).relu()
    return (states / states.square().mean().sqrt().clamp(min=1e-12)).cpu().numpy()


@dataclass(frozen=True)
class WordStates:
    """`x` [steps, texts, width] is zero where `present` is not. `rows` are the texts' nodes."""

    x: Tensor
    present: Tensor
    rows: Tensor


class WordStateReader(NeuralModel):
    """Reads a text as the rows of its words in `states`, which stay fixed."""

    states: Learnt[np.ndarray]
    items_per_prediction = 128

    def __init__(self, setup: Setup, max_words: int) -> None:
        super().__init__(setup)
        self.max_words = max_words

    @cached_property
    def table(self) -> Tensor:
        return self.tensor(self.states)

    @cached_property
    def vocabulary(self) -> Vocabulary:
        return Vocabulary(self.setup.parts.graph(DocumentWordGraph).words)

    @cached_property
    def first_word(self) -> int:
        return self.setup.parts.graph(DocumentWordGraph).texts

    def lengths(self, items: Items) -> np.ndarray:
        return items.tokens.within(self.vocabulary).lengths

    def collate(self, items: Items) -> WordStates:
        tokens = items.tokens.within(self.vocabulary)
        lengths = tokens.lengths.clip(max=self.max_words)
        steps = np.arange(lengths.max(initial=1))[:, None]
        present = steps < lengths
        nodes = np.zeros(present.shape, np.int64)
        nodes[present] = self.first_word + tokens.ids[(tokens.offsets[:-1] + steps)[present]]
        mask = self.tensor(present)
        x = self.table[self.tensor(nodes)] * mask[:, :, None]
        return WordStates(x, mask, self.tensor(items.rows))
