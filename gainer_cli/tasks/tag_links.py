"""How a graph's edges were read, so that new ones are read alike."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from gainer_cli.graphs.adjacency import Edges, from_links
from gainer_cli.runtime.bundle import Bundle
from gainer_cli.runtime.record import Record


@dataclass(frozen=True)
class EdgeReading(Record):
    """Weights are in units of their median, which is also what a node gives itself."""

    directed: bool = False
    weight_column: str | None = None
    unit: float = 1.0

    @classmethod
    def of(cls, edges: Edges, directed: bool, weight_column: str | None) -> "EdgeReading":
        positive = np.empty(0) if edges.weights is None else edges.weights[edges.weights > 0]
        return cls(directed, weight_column, float(np.median(positive)) if len(positive) else 1.0)

    @classmethod
    def read(cls, graph: Bundle) -> "EdgeReading":
        return super().read(graph.child("linking")) if graph.has("linking") else cls()

    def write(self, graph: Bundle) -> None:
        if self != EdgeReading():
            super().write(graph.child("linking"))

    def __call__(self, edges: Edges, nodes: int) -> sparse.csr_array:
        weights = None if edges.weights is None else edges.weights / self.unit
        return from_links(edges.ends, nodes, weights, self.directed)
