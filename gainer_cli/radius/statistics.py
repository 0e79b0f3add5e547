"""How the radii are spread, and how they relate to each node's connectivity."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse, stats

from gainer_cli.runtime.record import Record

TWO_HOP_SAMPLE = 3000
CROWDED_SHARE = 0.95


@dataclass(frozen=True)
class Connectivity(Record):
    """Every node's degree, and the two-hop size of the nodes in `sample`."""

    degree: np.ndarray
    sample: np.ndarray
    two_hop: np.ndarray

    @classmethod
    def of(cls, adjacency: sparse.csr_array) -> "Connectivity":
        nodes = adjacency.shape[0]
        sample = np.sort(np.random.default_rng(0).permutation(nodes)[:TWO_HOP_SAMPLE])
        links = adjacency.astype(bool)
        sizes = []
        for rows in np.array_split(sample, len(sample) // 200 + 1):
            own = (np.ones(len(rows), bool), rows, np.arange(len(rows) + 1))
            one_hop = links[rows] + sparse.csr_array(own, shape=(len(rows), nodes))
            sizes.append(np.diff((one_hop @ links + one_hop).indptr) - 1)
        return cls(np.diff(adjacency.indptr), sample, np.concatenate(sizes))


def summarise(radius: np.ndarray, connectivity: Connectivity) -> dict[str, Any]:
    values, counts = np.unique(radius, return_counts=True)
    return {
        "mean": float(radius.mean()),
        "histogram": {str(value): int(count) for value, count in zip(values, counts, strict=True)},
        "spearman_degree": _spearman(radius, connectivity.degree),
        "spearman_two_hop": _spearman(radius[connectivity.sample], connectivity.two_hop),
    }


def is_crowded(radius: np.ndarray) -> bool:
    return bool(np.bincount(radius).max() > CROWDED_SHARE * len(radius))


def _spearman(a: np.ndarray, b: np.ndarray) -> float | None:
    """None where one side is constant, so that there is no order to compare."""
    return float(stats.spearmanr(a, b).statistic) if np.ptp(a) and np.ptp(b) else None
