"""Classes that are the leaves of a tree, and how far down it a prediction is sure."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from .record import Record
from .trust import STANDARD_ERRORS, wilson_bounds

THRESHOLDS_TRIED = np.round(1 - np.geomspace(0.5, 1e-4, 80), 4)


@dataclass(frozen=True)
class Hierarchy:
    """The `leaves` are paths joined by `separator`. The nodes are the leaves, then the `inner`."""

    leaves: Sequence[str]
    separator: str

    def cut(self, path: str, depth: int) -> str:
        return self.separator.join(path.split(self.separator)[:depth])

    def depth_of(self, path: str) -> int:
        return path.count(self.separator) + 1 if path else 0

    @cached_property
    def depth(self) -> int:
        return max(map(self.depth_of, self.leaves))

    @cached_property
    def inner(self) -> list[str]:
        above = (self.cut(leaf, d) for leaf in self.leaves for d in range(1, self.depth_of(leaf)))
        return sorted(set(above))

    def level(self, depth: int, paths: Sequence[str]) -> tuple[list[int], list[int]]:
        """Number the nodes at that depth, and return each leaf's and each inner path's, or −1.

        A leaf that lies higher stands for itself.
        """
        numbers: dict[str, int] = {}
        of_leaves = [
            numbers.setdefault(self.cut(each, depth), len(numbers)) for each in self.leaves
        ]
        return of_leaves, [numbers.get(self.cut(path, depth), -1) for path in paths]

    def likeliest_inner(self, probabilities: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return [rows, levels] of each level's likeliest inner node, and of its probability.

        A node's probability is the sum of its leaves'.
        """
        sums, depths = probabilities @ self._members, np.array(list(map(self.depth_of, self.inner)))
        nodes = np.empty((len(sums), self.depth - 1), int)
        for level in range(self.depth - 1):
            own = np.flatnonzero(depths == level + 1)
            nodes[:, level] = own[sums[:, own].argmax(axis=1)]
        return len(self.leaves) + nodes, np.take_along_axis(sums, nodes, axis=1)

    def are_above(self, nodes: np.ndarray, leaves: np.ndarray) -> np.ndarray:
        """Mark where each inner node holds its leaf. The arrays broadcast."""
        nodes, leaves = np.broadcast_arrays(nodes - len(self.leaves), leaves)
        if not nodes.size:
            return np.zeros(nodes.shape, bool)
        return np.asarray(self._members[leaves.ravel(), nodes.ravel()]).reshape(nodes.shape) > 0

    @cached_property
    def _members(self) -> sparse.csr_array:
        number = {name: place for place, name in enumerate(self.inner)}
        pairs = [
            (row, number[self.cut(leaf, depth)])
            for row, leaf in enumerate(self.leaves)
            for depth in range(1, self.depth_of(leaf))
        ]
        places = tuple(np.array(pairs, int).reshape(-1, 2).T)
        return sparse.csr_array((np.ones(len(pairs)), places), (len(self.leaves), len(number)))


def deepest(confidence: np.ndarray, least: float) -> np.ndarray:
    """Return each row's last column that reaches `least`, or −1."""
    return ((confidence >= least) * np.arange(1, confidence.shape[1] + 1)).max(
        axis=1, initial=0
    ) - 1


@dataclass(frozen=True)
class BackOff(Record):
    """The held-back rows' predictions, [rows, levels]: the inner nodes, and last the leaf."""

    confidence: np.ndarray
    right: np.ndarray

    def threshold_for(self, precision: float, of_leaves: float) -> float:
        """Return the confidence from which a row whose leaf is in doubt may get an inner node.

        Those answers alone must be right that often, and all answers together beyond chance.
        """
        sure = self.confidence[:, -1] >= of_leaves
        confidence, right = self.confidence[~sure, :-1], self.right[~sure, :-1]
        for least in THRESHOLDS_TRIED.tolist():
            rows = np.flatnonzero((level := deepest(confidence, least)) >= 0)
            hits = int(right[rows, level[rows]].sum())
            together = hits + self.right[sure, -1].sum(), max(len(rows) + sure.sum(), 1)
            assured = wilson_bounds(*together, STANDARD_ERRORS)[0] >= precision
            if len(rows) and assured and hits >= precision * len(rows):
                return float(least)
        return np.inf
