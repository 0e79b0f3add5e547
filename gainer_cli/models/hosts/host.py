"""What the hosts share."""

from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np

from gainer_cli.models.base import Setup
from gainer_cli.models.neural import NeuralModel
from gainer_cli.models.nodes.network import NodeNetwork
from gainer_cli.radius.rules import radii_on
from gainer_cli.radius.stored import Radii
from gainer_cli.sparse.graph import Graph


class Host(NeuralModel):
    def __init__(
        self, setup: Setup, network_type: type[NodeNetwork], settings: dict[str, Any]
    ) -> None:
        super().__init__(setup)
        self.network_type = network_type
        self.new_network: Callable[[int, int], NodeNetwork] = lambda in_dim, out_dim: network_type(
            in_dim, out_dim, **settings
        )

    @cached_property
    def graph(self) -> Graph:
        return Graph(self.setup.parts.adjacency(), self.backend)

    @cached_property
    def node_radii(self) -> Radii | None:
        return self.setup.parts.radii()

    def radii_on(self, graph: Graph, x: np.ndarray) -> np.ndarray | None:
        """For a graph other than the one that the model trained on."""
        return radii_on(graph, x, self.node_radii, self.setup.config) if self.node_radii else None
