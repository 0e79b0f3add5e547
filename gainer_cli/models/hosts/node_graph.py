"""Classifies the nodes of one graph with a node network (GAINER §5.2)."""

from functools import cached_property

import numpy as np
import torch
from torch import Tensor, nn

from gainer_cli.models.base import Items
from gainer_cli.models.hosts.host import Host
from gainer_cli.models.nodes.network import Nodes, Query
from gainer_cli.training.loop import ParameterGroup


class NodeClassifier(Host):
    """As in TAPE, each source of features has its own network, and their logits are averaged."""

    @property
    def items_per_prediction(self) -> int:  # type: ignore[override]
        """A network that reads the graph runs over all of it for each chunk."""
        return 100_000 if self.network_type.row_wise else 1_000_000

    @cached_property
    def sources(self) -> list[Nodes]:
        radius = self.node_radii.values if self.node_radii else None
        return [Nodes.of(self.graph, x, radius) for x in self.setup.parts.node_features()]

    def chunks_of(self, rows: np.ndarray) -> list[np.ndarray]:
        size = self.items_per_prediction
        return [rows[start : start + size] for start in range(0, len(rows), size)]

    def build(self) -> nn.Module:
        networks = [
            self.new_network(nodes.x.shape[1], self.setup.classes) for nodes in self.sources
        ]
        self.sources = [net.prepare(n) for net, n in zip(networks, self.sources, strict=True)]
        return nn.ModuleList(networks)

    def collate(self, items: Items) -> list[Query]:
        return [net.query(n, items.rows) for net, n in zip(self.network, self.sources, strict=True)]

    def logits(self, batch: list[Query]) -> Tensor:
        each = [q.pick(net(q.nodes)) for net, q in zip(self.network, batch, strict=True)]
        return torch.stack(each).mean(0)

    def loss(self, batch: list[Query], labels: Tensor) -> Tensor:
        each = [net.loss(query, labels) for net, query in zip(self.network, batch, strict=True)]
        return torch.stack(each).sum()

    def parameter_groups(self) -> list[ParameterGroup]:
        return [group for network in self.network for group in network.parameter_groups()]

    def recognises(self, items: Items) -> np.ndarray:
        return np.ones(len(items), dtype=bool)

    def radii(self, items: Items) -> np.ndarray | None:
        return self.node_radii.values[items.rows] if self.node_radii else None
