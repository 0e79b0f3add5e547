from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np
import torch

from gainer_cli.config.schema import Count, NonNegative, Positive, Rate, TrainConfig
from gainer_cli.models.base import Fitted, Items, Model, Setup, TrainingData
from gainer_cli.models.hosts.node_graph import NodeClassifier
from gainer_cli.models.learnt import Learnt
from gainer_cli.models.nodes.gcn import GCN
from gainer_cli.models.nodes.mlp import MLP
from gainer_cli.models.nodes.network import NodeNetwork, Nodes
from gainer_cli.models.nodes.sgr import SGR
from gainer_cli.models.plus.blend import blend_weights, blended
from gainer_cli.models.plus.consistent import ConsistentRadius
from gainer_cli.radius.smoothing import smooth
from gainer_cli.runtime.bundle import Bundle
from gainer_cli.sparse import mapped
from gainer_cli.sparse.backend import Backend
from gainer_cli.sparse.graph import Graph
from gainer_cli.training.targets import ONE_CLASS, TAGS, Target, target_of

# In the order of the class docstring.
PRIOR, DOUBT = (0.5, 0.5, 0.2, 0.2), 2.0
# The hidden layer's dropout, as a share of that on the input and the nodes.
HIDDEN_DROPOUT = 0.6
# The two plain networks train briefly, with larger steps.
PLAIN_SHAPE = {"hidden": 64, "dropout": 0.5}
PLAIN_EPOCHS, PLAIN_LR, MLP_WEIGHT_DECAY = 150, 0.05, 5e-5
# Weight decay is a prior, so with more labels than this it shrinks in proportion.
FEW_LABELS = 500
MOST_NODES = 200_000
BATCHED_SHAPE = {"hidden": 128, "dropout": 0.2}
BATCHED: dict[str, Any] = {"lr": 0.01, "weight_decay": 0.0, "validate_every": 1, "patience": 3}
BATCHED_EPOCHS, BATCH_SIZE = 50, 4096


class OneHop(SGR):
    def prepare(self, nodes: Nodes) -> Nodes:
        return super().prepare(replace(nodes, radius=torch.ones_like(nodes.radius)))


class NodePlus(Model):
    """gainer-plus on a graph of nodes. Four experts' logits are blended on validation data:

    1. `ConsistentRadius`, a network that smooths each node over its own radius;
    2. the logarithm of its probabilities, smoothed over the same radii;
    3. an MLP on the node's own features, which takes over where the graph misleads;
    4. a GCN, for graphs whose neighbours differ in class but still tell it.

    With a fixed radius of 0 no expert may read the edges, so the GCN is left out.

    A graph of over `MOST_NODES` is too large to pass through at every step. It is smoothed once,
    so that the networks train in batches: SGR stands in for 1, and SGR over one hop for 4.
    """

    weights: Learnt[list[float]]
    labels: Learnt[int] = 1
    in_batches: Learnt[bool] = False
    exclusive: Learnt[bool] = True

    def __init__(
        self,
        setup: Setup,
        *,
        hidden: Count,
        dropout: Rate,
        views: Count,
        consistency: NonNegative,
        temperature: Positive,
    ) -> None:
        super().__init__(setup)
        shape = {"hidden": hidden, "dropout": dropout, "hidden_dropout": HIDDEN_DROPOUT * dropout}
        agreement = {"views": views, "consistency": consistency, "temperature": temperature}
        self.settings = shape | agreement

    @cached_property
    def graph(self) -> Graph:
        return Graph(
            self.setup.parts.adjacency(),
            Backend(self.setup.config.engine, self.setup.config.device),
        )

    @cached_property
    def networks(self) -> dict[str, NodeClassifier]:
        train, radius = self.setup.config.train, self.setup.config.radius
        relief = min(1, FEW_LABELS / self.labels)
        train = replace(train, weight_decay=relief * train.weight_decay)
        # DropNode scales what it keeps by 1 / (1 − dropout), which weakens the decay by its square.
        decay = {"input_decay": train.weight_decay / (1 - self.settings["dropout"]) ** 2}
        plain = replace(
            train, epochs=min(train.epochs, PLAIN_EPOCHS), lr=PLAIN_LR, validate_every=2
        )
        plain = replace(plain, monitor="accuracy")
        networks: dict[str, tuple[type[NodeNetwork], dict[str, Any], TrainConfig]]
        if self.in_batches:
            batched = replace(train, epochs=min(train.epochs, BATCHED_EPOCHS), **BATCHED)
            batched = replace(batched, batch_size=train.batch_size or BATCH_SIZE)
            networks = {
                "graph": (SGR, BATCHED_SHAPE | {"readout": "mean"}, batched),
                "own": (MLP, BATCHED_SHAPE, batched),
                "local": (OneHop, BATCHED_SHAPE | {"readout": "last"}, batched),
            }
        else:
            networks = {
                "graph": (ConsistentRadius, self.settings | decay, train),
                "own": (MLP, PLAIN_SHAPE, replace(plain, weight_decay=relief * MLP_WEIGHT_DECAY)),
                "local": (GCN, PLAIN_SHAPE | {"layers": 2}, plain),
            }
        if radius.name == "fixed" and not radius.hops:
            del networks["local"]
        return {name: self._hosted(*each) for name, each in networks.items()}

    def _hosted(
        self, network: type[NodeNetwork], settings: dict[str, Any], train: TrainConfig
    ) -> NodeClassifier:
        setup = replace(self.setup, config=replace(self.setup.config, train=train))
        host = NodeClassifier(setup, network, settings)
        host.graph = self.graph
        return host

    def fit(self, data: TrainingData) -> Fitted:
        self.in_batches, self.labels = self.graph.size > MOST_NODES, len(data.labels)
        self.exclusive = target_of(data.labels).exclusive
        fitted = {}
        for name, network in self.networks.items():
            checkpoint = data.checkpoint and data.checkpoint.with_stem(name)
            epochs = {"epochs": data.choices.get(f"{name}_epochs")}
            fitted[name] = network.fit(replace(data, choices=epochs, checkpoint=checkpoint))
        prior = PRIOR[: 1 + len(self.networks)]
        weights = data.choices.get("weights", list(prior))
        if len(data.validation):
            logits = self._experts(data.validation)
            weights = blend_weights(logits, data.validation_labels, prior, DOUBT)
        self.weights = weights
        epochs = {f"{name}_epochs": each.choices["epochs"] for name, each in fitted.items()}
        return Fitted({"weights": weights, **epochs}, fitted["graph"].curve)

    def predict(self, items: Items) -> np.ndarray:
        logits = np.empty((len(items), self.setup.classes), np.float32)
        for places in self.networks["graph"].chunks_of(np.arange(len(items))):
            logits[places] = blended(self._experts(Items(items.rows[places])), self.weights)
        return logits

    @property
    def _target(self) -> Target:
        return ONE_CLASS if self.exclusive else TAGS

    def _experts(self, items: Items) -> list[np.ndarray]:
        logits, *plain = (each.predict(items) for each in self.networks.values())
        smoothed = self._smoothed_chances[items.rows]
        mapped.release()
        return [logits, self._target.logits(smoothed), *plain]

    @cached_property
    def _smoothed_chances(self) -> np.ndarray:
        network, chances = self.networks["graph"], mapped.empty(self.graph.size, self.setup.classes)
        for rows in network.chunks_of(np.arange(self.graph.size)):
            chances[rows] = self._target.chances(network.predict(Items(rows)))
        radius = network.sources[0].radius
        return smooth(self.graph, network.tensor(chances), radius, "mean").cpu().numpy()

    def save(self, bundle: Bundle) -> None:
        super().save(bundle)
        for name, network in self.networks.items():
            network.save(bundle.child(name))

    def load(self, bundle: Bundle) -> None:
        super().load(bundle)
        for name, network in self.networks.items():
            network.load(bundle.child(name))

    def recognises(self, items: Items) -> np.ndarray:
        return self.networks["graph"].recognises(items)

    def radii(self, items: Items) -> np.ndarray | None:
        return self.networks["graph"].radii(items)
