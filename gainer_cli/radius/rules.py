"""From distances to radii, for the training graph and for nodes that join it later."""

from dataclasses import dataclass

import numpy as np

from gainer_cli.artifacts.bundle import Bundle
from gainer_cli.config.schema import RunConfig
from gainer_cli.radius.distances import Matrix, Yardstick, measure
from gainer_cli.sparse.graph import Graph


def first_within(distances: np.ndarray, tau: float) -> np.ndarray:
    """r(v, τ): the first hop whose distance is at most τ, or the last hop if there is none."""
    within = distances <= np.float32(tau)
    return np.where(within.any(axis=0), within.argmax(axis=0) + 1, len(distances))


@dataclass(frozen=True)
class Radii:
    """The training graph's radii, and the means to give any other node its own."""

    values: np.ndarray
    yardstick: Yardstick | None
    config: RunConfig

    @classmethod
    def read(cls, bundle: Bundle, config: RunConfig) -> "Radii":
        yardstick = None if config.radius.name == "fixed" else bundle.get_fields(Yardstick)
        return cls(bundle.get("radius"), yardstick, config)

    def on(self, graph: Graph, x: Matrix) -> np.ndarray:
        rule = self.config.radius
        if rule.name == "fixed":
            return np.full(graph.size, rule.hops)
        distances, _ = measure(graph, x, rule.name, self.config.max_radius, self.yardstick)
        return first_within(distances, self.config.tau)
