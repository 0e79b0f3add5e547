"""Boosted trees on a node's own features, those of its first hops, and its degrees."""

from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
import torch
from scipy import sparse

from gainer_cli.models.nodes.residual import log_degrees, neighbours_mean
from gainer_cli.runtime.record import Record
from gainer_cli.sparse.graph import Graph

HOPS, MOST_FEATURES = 2, 24
ROUNDS, LEARNING_RATE, LEAVES, ROWS_A_ROUND = 300, 0.05, 16, 25
MOST_CLASSES = 20  # Each class has a tree in each round.

Features: TypeAlias = np.ndarray | sparse.csr_array


@dataclass(frozen=True)
class HopTrees(Record):
    """The nodes of all trees, as arrays. A leaf has itself as both children.

    basis   reduces wide features to their leading components
    roots   [rounds, outputs]. Two classes have one output, the log-odds of the second.
    """

    basis: np.ndarray
    roots: np.ndarray
    feature: np.ndarray
    threshold: np.ndarray
    children: np.ndarray
    value: np.ndarray
    start: np.ndarray

    @classmethod
    def fit(
        cls, graph: Graph, x: Features, rows: np.ndarray, labels: np.ndarray, seed: int
    ) -> "HopTrees":
        from sklearn.ensemble import HistGradientBoostingClassifier
        from sklearn.utils.extmath import randomized_svd

        basis = np.eye(min(x.shape[1], MOST_FEATURES), dtype=np.float32)
        if x.shape[1] > MOST_FEATURES:
            basis = randomized_svd(x, MOST_FEATURES, random_state=seed)[2].T.astype(np.float32)
        boosted = HistGradientBoostingClassifier(
            learning_rate=LEARNING_RATE,
            max_iter=int(np.clip(len(rows) // ROWS_A_ROUND, 20, ROUNDS)),
            max_leaf_nodes=LEAVES,
            max_features=0.3,
            early_stopping=False,
            random_state=seed,
        )
        return cls.of(boosted.fit(hop_features(graph, x, basis)[rows], labels), basis)

    @classmethod
    def of(cls, boosted: object, basis: np.ndarray) -> "HopTrees":
        """Copy the trees out of scikit-learn, since a saved model holds no pickle."""
        rounds, start = vars(boosted)["_predictors"], vars(boosted)["_baseline_prediction"]
        trees = [tree.nodes for each in rounds for tree in each]
        nodes, sizes = np.concatenate(trees), list(map(len, trees))
        roots = np.cumsum([0, *sizes])[:-1]
        children = (
            np.column_stack([nodes["left"], nodes["right"]]) + np.repeat(roots, sizes)[:, None]
        )
        children = np.where(nodes["is_leaf"][:, None], np.arange(len(nodes))[:, None], children)
        feature, threshold, value = (
            nodes[n].copy() for n in ("feature_idx", "num_threshold", "value")
        )
        return cls(
            basis, roots.reshape(len(rounds), -1), feature, threshold, children, value, start[0]
        )

    def logits(self, features: np.ndarray) -> np.ndarray:
        rows, total = np.arange(len(features))[:, None], np.tile(self.start, (len(features), 1))
        for roots in self.roots:
            at = np.tile(roots, (len(features), 1))
            while (self.children[at, 0] != at).any():
                goes_right = features[rows, self.feature[at]] > self.threshold[at]
                at = self.children[at, goes_right.astype(int)]
            total += self.value[at]
        return (total if total.shape[1] > 1 else total * [-0.5, 0.5]).astype(np.float32)


@torch.no_grad()
def hop_features(graph: Graph, x: Features, basis: np.ndarray) -> np.ndarray:
    """Return each node's features, its neighbours' mean, the mean of that, and its degrees."""
    hops = [torch.from_numpy(np.asarray(x @ basis, np.float32)).to(graph.degree.device)]
    for _ in range(HOPS):
        hops.append(neighbours_mean(graph, hops[-1]))
    return torch.hstack([*hops, log_degrees(graph)]).cpu().numpy()
