"""The radii of a graph that new nodes have joined."""

import numpy as np

from gainer_cli.config.schema import RunConfig
from gainer_cli.radius.distances import Matrix, first_within, measure, rule_of
from gainer_cli.radius.stored import LabelledNodes, Radii
from gainer_cli.sparse.graph import Graph


def radii_on(graph: Graph, x: Matrix, trained: Radii, config: RunConfig) -> np.ndarray:
    """By the rule, and on the basis, that gave the `trained` graph its own."""
    rule, basis = config.radius, trained.basis
    if basis is None:
        return np.full(graph.size, rule.hops)
    if isinstance(basis, LabelledNodes):
        from gainer_cli.radius.guided import GuidedRules  # imports scikit-learn, which is slow

        return GuidedRules(graph, x, basis, config.max_radius).radii(rule, config.tau)
    distances, _ = measure(graph, x, rule_of(rule), config.max_radius, basis)
    return first_within(distances, config.tau)
