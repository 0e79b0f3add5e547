"""The files that the artifacts of all kinds of graph name alike."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse

from gainer_cli.runtime.bundle import Bundle
from gainer_cli.runtime.record import Record
from gainer_cli.sparse import mapped


@dataclass(frozen=True)
class Links(Record):
    adjacency: sparse.csr_array


@dataclass(frozen=True)
class GraphRows(Record):
    """The rows of the data set that a graph's first nodes stand for, in rising order.

    `left_out` counts the training and unlabelled rows for which it had no room.
    """

    rows: np.ndarray
    texts: list[str] | None = None
    left_out: int | None = None


@dataclass(frozen=True)
class NodeFeatures(Record):
    """[nodes, width]. A large array is mapped from its file, so do not write to it."""

    features: np.ndarray | sparse.csr_array

    @classmethod
    def read(cls, bundle: Bundle) -> Self:
        return cls(mapped.read(bundle, "features"))


@dataclass(frozen=True)
class PatternCounts(Record):
    """[documents, patterns]: how often each subgraph occurs among a document's sentences."""

    patterns: sparse.csr_array
