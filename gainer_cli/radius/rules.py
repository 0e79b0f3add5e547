"""The radii of the training graph, and of nodes that join it later."""

from dataclasses import dataclass

import numpy as np

from gainer_cli.config.schema import RunConfig
from gainer_cli.radius.distances import Matrix, Yardstick, first_within, measure, rule_of
from gainer_cli.radius.known import Known
from gainer_cli.runtime.bundle import Bundle
from gainer_cli.sparse.graph import Graph


@dataclass(frozen=True)
class Radii:
    """The training graph's radii, and the `basis` on which any other node gets its own."""

    values: np.ndarray
    basis: Yardstick | Known | None
    config: RunConfig

    @classmethod
    def read(cls, bundle: Bundle, config: RunConfig) -> "Radii":
        basis: Yardstick | Known | None = None
        if config.radius.guided:
            basis = bundle.get_fields(Known)
        elif config.radius.name != "fixed":
            basis = bundle.get_fields(Yardstick)
        return cls(bundle.get("radius"), basis, config)

    def on(self, graph: Graph, x: Matrix) -> np.ndarray:
        config, rule = self.config, self.config.radius
        if self.basis is None:
            return np.full(graph.size, rule.hops)
        if isinstance(self.basis, Known):
            from gainer_cli.radius.guided import Guide  # imports scikit-learn, which is slow

            return Guide(graph, x, self.basis, config.max_radius).radii(rule, config.tau)
        distances, _ = measure(graph, x, rule_of(rule), config.max_radius, self.basis)
        return first_within(distances, config.tau)
