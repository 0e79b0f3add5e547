from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np
import torch
from scipy import sparse

from gainer_cli.config.schema import Count, NonNegative, Positive, Rate, TrainConfig
from gainer_cli.graphs.homophily import adjusted_homophily
from gainer_cli.models.base import Fitted, Items, Model, Setup, TrainingData
from gainer_cli.models.hosts.node_graph import NodeClassifier
from gainer_cli.models.learnt import Learnt
from gainer_cli.models.linear import LinearClassifier
from gainer_cli.models.nodes.gcn import GCN
from gainer_cli.models.nodes.mlp import MLP
from gainer_cli.models.nodes.network import NodeNetwork, Nodes
from gainer_cli.models.nodes.residual import Residual
from gainer_cli.models.nodes.sgr import SGR
from gainer_cli.models.plus.blend import blend_weights, blended
from gainer_cli.models.plus.consistent import ConsistentRadius
from gainer_cli.models.plus.sizes import fit_on_sizes, log_sizes
from gainer_cli.models.plus.trees import MOST_CLASSES, HopTrees, hop_features
from gainer_cli.progress import note
from gainer_cli.radius.smoothing import smooth
from gainer_cli.runtime.bundle import Bundle
from gainer_cli.sparse import mapped
from gainer_cli.sparse.backend import Backend
from gainer_cli.sparse.graph import Graph
from gainer_cli.training.targets import ONE_CLASS, TAGS, Target, target_of

# In the order of the class docstring.
PRIOR, DOUBT = (0.5, 0.5, 0.2, 0.2, 0.3, 0.5, 0.5), 2.0
# Citation graphs have an adjusted homophily near 0.7, and those that need more experts under 0.2.
LEAST_HOMOPHILY = 0.4
# On those the first expert counts for little, and gets few epochs.
MIXED_EPOCHS, DEEP_EPOCHS = 60, 200
DEEP_SHAPE, DEEP_LR = {"hidden": 24, "layers": 8, "dropout": 0.125}, 0.01
# The hidden layer's dropout, as a share of that on the input and the nodes.
HIDDEN_DROPOUT = 0.6
# The two plain networks train briefly, with larger steps.
PLAIN_SHAPE = {"hidden": 64, "dropout": 0.5}
PLAIN_EPOCHS, PLAIN_LR, MLP_WEIGHT_DECAY = 150, 0.05, 5e-5
# Weight decay is a prior, so with more labels than this it shrinks in proportion.
FEW_LABELS = 500
# Above the first size a graph always trains in batches, and above the second if its labels are
# many or batches are asked for. With few labels, batches cost accuracy.
MOST_NODES, MANY_NODES, MANY_LABELS = 200_000, 25_000, 5_000
BATCHED_WIDTH = 128
BATCHED: dict[str, Any] = {"lr": 0.01, "validate_every": 1, "patience": 3}
BATCHED_EPOCHS, BATCHES, BATCH_SIZES = 50, 48, (256, 4096)


class OneHop(SGR):
    def prepare(self, nodes: Nodes) -> Nodes:
        return super().prepare(replace(nodes, radius=torch.ones_like(nodes.radius)))


class OfNetworks(Model):
    """Trains several node networks, in the way that the graph's size and its labels call for."""

    labels: Learnt[int] = 1
    in_batches: Learnt[bool] = False

    @cached_property
    def graph(self) -> Graph:
        return Graph(
            self.setup.parts.adjacency(),
            Backend(self.setup.config.engine, self.setup.config.device),
        )

    @cached_property
    def own(self) -> NodeClassifier:
        """The MLP on each node's own features."""
        if self.in_batches:
            return self._hosted(MLP, self._batched_shape, self._batched)
        decay = self._relief * MLP_WEIGHT_DECAY
        return self._hosted(MLP, PLAIN_SHAPE, replace(self._plain, weight_decay=decay))

    def _size_up(self, data: TrainingData) -> None:
        """A run without validation rows trains as those did whose choices it keeps."""
        self.labels = len(data.labels)
        wanted = self.labels >= MANY_LABELS or self.setup.config.train.batch_size > 0
        large = self.graph.size > MOST_NODES or (wanted and self.graph.size > MANY_NODES)
        self.in_batches = data.choices.get("in_batches", large)

    @property
    def _relief(self) -> float:
        return min(1, FEW_LABELS / self.labels)

    @property
    def _relieved(self) -> TrainConfig:
        train = self.setup.config.train
        return replace(train, weight_decay=self._relief * train.weight_decay)

    @property
    def _plain(self) -> TrainConfig:
        epochs, measure = min(self._relieved.epochs, PLAIN_EPOCHS), self.setup.config.measure
        return replace(
            self._relieved, epochs=epochs, lr=PLAIN_LR, validate_every=2, monitor=measure
        )

    @property
    def _batched(self) -> TrainConfig:
        train = self.setup.config.train
        size = train.batch_size or int(np.clip(self.labels // BATCHES, *BATCH_SIZES))
        epochs, decay = min(train.epochs, BATCHED_EPOCHS), 1e-4 * (self.labels < MANY_LABELS)
        return replace(train, epochs=epochs, batch_size=size, weight_decay=decay, **BATCHED)

    @property
    def _batched_shape(self) -> dict[str, Any]:
        return {"hidden": BATCHED_WIDTH, "dropout": 0.5 if self.labels < MANY_LABELS else 0.2}

    def _hosted(
        self, network: type[NodeNetwork], settings: dict[str, Any], train: TrainConfig
    ) -> NodeClassifier:
        setup = replace(self.setup, config=replace(self.setup.config, train=train))
        host = NodeClassifier(setup, network, settings)
        host.graph = self.graph
        return host

    def recognises(self, items: Items) -> np.ndarray:
        return self.own.recognises(items)


class FeaturesAlone(OfNetworks):
    """gainer-plus's MLP by itself, against which `fit` measures what the edges gain."""

    def fit(self, data: TrainingData) -> Fitted:
        self._size_up(data)
        return self.own.fit(data)

    def predict(self, items: Items) -> np.ndarray:
        return self.own.predict(items)

    def save(self, bundle: Bundle) -> None:
        super().save(bundle)
        self.own.save(bundle.child("own"))

    def load(self, bundle: Bundle) -> None:
        super().load(bundle)
        self.own.load(bundle.child("own"))


class NodePlus(OfNetworks):
    """gainer-plus on a graph of nodes. The experts' logits are blended on validation data:

    1. `ConsistentRadius`, a network that smooths each node over its own radius;
    2. the logarithm of its probabilities, smoothed over the same radii;
    3. an MLP on the node's own features, which takes over where the graph misleads;
    4. a GCN, for graphs whose neighbours differ in class but still tell it.

    Where labelled neighbours are seldom of one class, the graph is `mixed`, and three more join:

    5. `Residual`, a deep network that keeps a node's own state apart and reads its degree;
    6. a linear model on the `log_sizes` of the node and its neighbours;
    7. `HopTrees`, boosted trees on each hop's features.

    With a fixed radius of 0 no expert may read the edges, so the GCN is left out.

    A large graph is too slow to pass through at every step. It is smoothed once, so that the
    networks train in batches: SGR stands in for 1, and SGR over one hop for 4. In 2, the `known`
    nodes then spread their labels in place of their probabilities.
    """

    weights: Learnt[list[float]]
    exclusive: Learnt[bool] = True
    mixed: Learnt[bool] = False
    on_sizes: LinearClassifier | None = None
    trees: HopTrees | None = None
    known: Learnt[np.ndarray | None] = None
    known_labels: Learnt[np.ndarray | None] = None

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
    def networks(self) -> dict[str, NodeClassifier]:
        if self.in_batches:
            graph = self._hosted(SGR, self._batched_shape | {"readout": "mean"}, self._batched)
            local = self._hosted(OneHop, self._batched_shape | {"readout": "last"}, self._batched)
        else:
            # DropNode scales by 1 / (1 − dropout), which weakens the decay by its square.
            decay = self._relieved.weight_decay / (1 - self.settings["dropout"]) ** 2
            settings = self.settings | {"input_decay": decay}
            graph = self._hosted(
                ConsistentRadius, settings, self._brief if self.mixed else self._relieved
            )
            local = self._hosted(GCN, PLAIN_SHAPE | {"layers": 2}, self._plain)
        networks = {"graph": graph, "own": self.own} | ({} if self._edgeless else {"local": local})
        if self.mixed:
            epochs = min(self._relieved.epochs, DEEP_EPOCHS)
            train = replace(self._relieved, epochs=epochs, lr=DEEP_LR, weight_decay=0, patience=40)
            networks["deep"] = self._hosted(Residual, DEEP_SHAPE, train)
        return networks

    @property
    def _edgeless(self) -> bool:
        return self.setup.config.radius.name == "fixed" and not self.setup.config.radius.hops

    @property
    def _brief(self) -> TrainConfig:
        return replace(self._relieved, epochs=min(self._relieved.epochs, MIXED_EPOCHS))

    def _is_mixed(self, data: TrainingData) -> bool:
        if self.in_batches or self._edgeless or not self.exclusive:
            return False
        nodes = np.append(data.train.rows, data.validation.rows)
        labels = np.append(data.labels, data.validation_labels)
        homophily = adjusted_homophily(self.graph.adjacency, nodes, labels)
        return homophily is not None and homophily < LEAST_HOMOPHILY

    @cached_property
    def _features(self) -> np.ndarray | sparse.csr_array:
        return self.setup.parts.joined_node_features()

    @cached_property
    def _sizes(self) -> np.ndarray:
        return log_sizes(self.graph, self._features)

    @cached_property
    def _hop_features(self) -> np.ndarray:
        assert self.trees, "only the trees read them"
        return hop_features(self.graph, self._features, self.trees.basis)

    def _in_turn(self) -> Iterator[tuple[str, NodeClassifier]]:
        """The MLP first. Smoothing would make a large graph's sparse features dense, so the others
        read them through its first layer, which is linear and so commutes with smoothing."""
        yield "own", self.own
        others = {name: each for name, each in self.networks.items() if each is not self.own}
        if self.known is not None:
            narrowed = list(map(_through_first_layer, self.own.sources, self.own.network))
            for each in others.values():
                each.sources = narrowed
        yield from others.items()

    def fit(self, data: TrainingData) -> Fitted:
        self._size_up(data)
        self.exclusive = target_of(data.labels).exclusive
        self.mixed = data.choices["mixed"] if "mixed" in data.choices else self._is_mixed(data)
        if self.in_batches:
            self.known, self.known_labels = data.train.rows, data.labels
        elif self.graph.size > MANY_NODES:
            note(
                "With few labels, every training step reads the whole graph. "
                "train.batch_size=256 is many times faster, and somewhat less accurate."
            )
        fitted = {}
        for name, network in self._in_turn():
            checkpoint = data.checkpoint and data.checkpoint.with_stem(name)
            epochs = {"epochs": data.choices.get(f"{name}_epochs")}
            fitted[name] = network.fit(replace(data, choices=epochs, checkpoint=checkpoint))
        classes, seed = self.setup.classes, self.setup.config.seed
        if self.mixed:
            self.on_sizes = fit_on_sizes(self._sizes[data.train.rows], data.labels, classes)
        if self.mixed and len(np.unique(data.labels)) == classes <= MOST_CLASSES:
            self.trees = HopTrees.fit(
                self.graph, self._features, data.train.rows, data.labels, seed
            )
        prior = PRIOR[: 1 + len(self.networks) + self.mixed + bool(self.trees)]
        chosen = data.choices.get("weights", [])
        weights = [*chosen, *prior[len(chosen) :]][: len(prior)]
        if len(data.validation):
            logits = self._experts(data.validation)
            weights = blend_weights(logits, data.validation_labels, prior, DOUBT)
        self.weights = weights
        choices = {f"{name}_epochs": fitted[name].choices["epochs"] for name in self.networks}
        choices |= {"weights": weights, "in_batches": self.in_batches, "mixed": self.mixed}
        return Fitted(choices, fitted["graph"].curve)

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
        sizes = [self.on_sizes(self._sizes[items.rows])] if self.on_sizes else []
        trees = [self.trees.logits(self._hop_features[items.rows])] if self.trees else []
        return [logits, self._target.logits(smoothed), *plain, *sizes, *trees]

    @cached_property
    def _smoothed_chances(self) -> np.ndarray:
        network, probabilities = (
            self.networks["graph"],
            mapped.empty(self.graph.size, self.setup.classes),
        )
        for rows in network.chunks_of(np.arange(self.graph.size)):
            probabilities[rows] = self._target.probabilities(network.predict(Items(rows)))
        if self.known_labels is not None:
            known = self._target.indicator(self.known_labels, self.setup.classes)
            for places in network.chunks_of(np.arange(known.shape[0])):
                probabilities[np.asarray(self.known)[places]] = known[places].toarray()
        radius = network.sources[0].radius
        return smooth(self.graph, network.tensor(probabilities), radius, "mean").cpu().numpy()

    def save(self, bundle: Bundle) -> None:
        super().save(bundle)
        for name, network in self.networks.items():
            network.save(bundle.child(name))
        if self.on_sizes:
            self.on_sizes.write(bundle.child("sizes"))
        if self.trees:
            self.trees.write(bundle.child("trees"))

    def load(self, bundle: Bundle) -> None:
        super().load(bundle)
        for name, network in self._in_turn():
            network.load(bundle.child(name))
        self.on_sizes = (
            LinearClassifier.read(bundle.child("sizes")) if bundle.has("sizes") else None
        )
        self.trees = HopTrees.read(bundle.child("trees")) if bundle.has("trees") else None

    def radii(self, items: Items) -> np.ndarray | None:
        return self.networks["graph"].radii(items)


@torch.no_grad()
def _through_first_layer(nodes: Nodes, network: MLP) -> Nodes:
    if isinstance(nodes.x, torch.Tensor):
        return nodes
    return replace(nodes, x=nodes.x @ network.get_parameter("layers.1.weight"))
