"""Radius rules that look at the training labels, and so at whether smoothing helps a node.

    confident   the first l ≥ 0 at which the pilot's doubt, 1 − max p(l), is at most τ
    stable      the first l ≥ 1 at which ‖p(l) − p(l − 1)‖ is at most τ
    label       the distance to the nearest other training node, plus `hops`
    gate        the l ≥ 0 of least error, as predicted from degree, agreement and confidence

The pilot is a ridge classifier on the nodes' own features, and p(l) the softmax of its scores'
mean over hops 0 to l. Doubts and changes are scaled as signed distances are.
"""

from collections.abc import Iterator
from functools import cached_property
from itertools import islice, pairwise

import numpy as np
import torch
from scipy.sparse.csgraph import dijkstra
from sklearn.linear_model import Ridge
from sklearn.preprocessing import normalize, scale
from torch import Tensor

from gainer_cli.config.schema import RadiusConfig
from gainer_cli.radius.distances import Matrix, anchor_scale, first_within
from gainer_cli.radius.stored import LabelledNodes
from gainer_cli.sparse.graph import Graph

FOLDS = 4
# The root mean square of the logits at every hop, since averaging alone shrinks them.
SHARPNESS = 1.5


class GuidedRules:
    def __init__(self, graph: Graph, x: Matrix, known: LabelledNodes, max_radius: int) -> None:
        self.graph, self.x, self.known, self.max_radius = graph, x, known, max_radius

    def radii(self, rule: RadiusConfig, tau: float) -> np.ndarray:
        if rule.name == "confident":
            return first_within(self.doubts, tau) - 1
        if rule.name == "stable":
            return first_within(self.changes, tau)
        if rule.name == "label":
            return np.minimum(self.label_distance + rule.hops, self.max_radius).astype(np.int64)
        gate = Ridge(rule.penalty * len(self.known.nodes))
        return gate.fit(self.traits[self.known.nodes], self.errors).predict(self.traits).argmin(1)

    @cached_property
    def scores(self) -> Tensor:
        """The pilot's. A training node's come from a pilot that did not see its label."""
        x, nodes = normalize(self.x), self.known.nodes
        targets = np.eye(self.known.labels.max() + 1, dtype=np.float32)[self.known.labels]

        def predict(seen: np.ndarray, asked: np.ndarray | slice) -> np.ndarray:
            ridge = Ridge(tol=1e-2).fit(x[nodes[seen]], targets[seen])
            return ridge.predict(x[asked]).reshape(-1, targets.shape[1])

        scores = predict(np.arange(len(nodes)), slice(None))
        fold = np.argsort(np.argsort(self.known.labels, kind="stable")) % FOLDS
        for each in np.unique(fold) if len(nodes) > 1 else ():
            scores[nodes[fold == each]] = predict(fold != each, nodes[fold == each])
        scores -= scores.mean(axis=1, keepdims=True)
        return torch.from_numpy(scores).to(self.graph.backend.device, torch.float32)

    def probabilities(self) -> Iterator[Tensor]:
        """p(0), p(1), … p(max_radius)"""
        total = h = self.scores
        for _ in range(self.max_radius + 1):
            yield (SHARPNESS * total / total.square().mean().sqrt().clamp(min=1e-9)).softmax(1)
            h = self.graph.walk(h)
            total = total + h

    @cached_property
    def doubts(self) -> np.ndarray:
        doubts = torch.stack([1 - p.amax(1) for p in self.probabilities()]).cpu().numpy()
        return doubts * anchor_scale(doubts[1:])

    @cached_property
    def changes(self) -> np.ndarray:
        steps = [(after - before).norm(dim=1) for before, after in pairwise(self.probabilities())]
        changes = torch.stack(steps).cpu().numpy()
        return changes * anchor_scale(changes)

    @cached_property
    def label_distance(self) -> np.ndarray:
        """Infinite where no other training node can be reached."""
        adjacency, nodes = self.graph.adjacency, self.known.nodes
        distance, _, nearest = dijkstra(
            adjacency, indices=nodes, unweighted=True, min_only=True, return_predecessors=True
        )
        # The way to the nearest other one leaves the nodes that are nearest to it by some edge.
        here, there = adjacency.nonzero()
        leaving = (nearest[here] != nearest[there]) & (nearest[here] >= 0)
        here, there = here[leaving], there[leaving]
        lengths = distance[here] + 1 + distance[there]
        distance[nodes] = np.inf
        np.minimum.at(distance, nearest[here], lengths)
        return distance

    @cached_property
    def traits(self) -> np.ndarray:
        """Log degree, agreement with the neighbours, and confidence alone and with them."""
        own, degree = self.scores, self.graph.degree
        agreement = torch.cosine_similarity(own, self.graph.looped @ own - own)
        confidence = [p.amax(1) for p in islice(self.probabilities(), 2)]
        traits = torch.stack([degree.log(), agreement, *confidence], dim=1)
        return scale(traits.cpu().double().numpy())

    @cached_property
    def errors(self) -> np.ndarray:
        """[training nodes, hops]: 1 − p(l) of the node's class."""
        nodes, labels = self.known.nodes, self.known.labels
        return 1 - np.column_stack([p.cpu().numpy()[nodes, labels] for p in self.probabilities()])
