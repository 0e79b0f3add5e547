from dataclasses import replace
from functools import cached_property

import numpy as np
import torch
from scipy.special import softmax

from gainer_cli.artifacts.bundle import Bundle
from gainer_cli.config.schema import Count, NonNegative, Positive, Rate
from gainer_cli.models.base import Fitted, Items, Model, Setup, TrainingData
from gainer_cli.models.hosts.node_graph import NodeClassifier
from gainer_cli.models.nodes.gcn import GCN
from gainer_cli.models.nodes.mlp import MLP
from gainer_cli.models.plus.blend import blend_weights, blended
from gainer_cli.models.plus.consistent import ConsistentRadius
from gainer_cli.radius.smoothing import read_out
from gainer_cli.sparse.graph import Graph

# In the order of the class docstring.
PRIOR, DOUBT = (0.5, 0.5, 0.2, 0.2), 2.0
# The two plain networks train briefly, with larger steps.
PLAIN_SHAPE = {"hidden": 64, "dropout": 0.5}
PLAIN_EPOCHS, PLAIN_LR, MLP_WEIGHT_DECAY = 150, 0.05, 5e-5


class NodePlus(Model):
    """gainer-plus on a graph of nodes. Four experts' logits are blended on validation data:

    1. `ConsistentRadius`, a network that smooths each node over its own radius;
    2. the logarithm of its probabilities, smoothed over the same radii;
    3. an MLP on the node's own features, which takes over where the graph misleads;
    4. a GCN, for graphs whose neighbours differ in class but still tell it.

    With a fixed radius of 0 no expert may read the edges, so the GCN is left out.
    """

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
        shape = {"hidden": hidden, "dropout": dropout, "views": views}
        agreement = {"consistency": consistency, "temperature": temperature}
        train = setup.config.train
        brief = replace(
            train, epochs=min(train.epochs, PLAIN_EPOCHS), lr=PLAIN_LR, validate_every=2
        )
        for_gcn, for_mlp = (
            replace(setup, config=replace(setup.config, train=each))
            for each in (brief, replace(brief, weight_decay=MLP_WEIGHT_DECAY))
        )
        self.networks = {
            "graph": NodeClassifier(setup, ConsistentRadius, shape | agreement),
            "own": NodeClassifier(for_mlp, MLP, PLAIN_SHAPE),
        }
        if setup.config.radius.name != "fixed" or setup.config.radius.hops:
            self.networks["local"] = NodeClassifier(for_gcn, GCN, PLAIN_SHAPE | {"layers": 2})

    @property
    def graph(self) -> Graph:
        return self.networks["graph"].graph

    def fit(self, data: TrainingData) -> Fitted:
        fitted = {}
        for name, network in self.networks.items():
            checkpoint = data.checkpoint and data.checkpoint.with_stem(name)
            epochs = {"epochs": data.choices.get(f"{name}_epochs")}
            fitted[name] = network.fit(replace(data, choices=epochs, checkpoint=checkpoint))
        prior = PRIOR[: 1 + len(self.networks)]
        weights = data.choices.get("weights", list(prior))
        if len(data.validation):
            logits = [each[data.validation.rows] for each in self._experts]
            weights = blend_weights(logits, data.validation_labels, prior, DOUBT)
        self.memory["weights"] = weights
        epochs = {f"{name}_epochs": each.choices["epochs"] for name, each in fitted.items()}
        return Fitted({"weights": weights, **epochs}, fitted["graph"].curve)

    def predict(self, items: Items) -> np.ndarray:
        return blended([each[items.rows] for each in self._experts], self.memory["weights"])

    @cached_property
    def _experts(self) -> list[np.ndarray]:
        """Each one's logits for every node."""
        network, everyone = self.networks["graph"], Items(np.arange(self.graph.size))
        logits, *plain = (each.predict(everyone) for each in self.networks.values())
        chances = network.tensor(softmax(logits, axis=1))
        smoothed = read_out(self.graph.propagate, chances, network.sources[0].radius, "mean")
        return [logits, torch.log(smoothed + 1e-6).cpu().numpy(), *plain]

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
