"""The artifacts of compute-radius. Reading them needs no torch."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from gainer_cli.runtime.bundle import Bundle
from gainer_cli.runtime.record import Record


@dataclass(frozen=True)
class DistanceScale(Record):
    """What the training graph fixes, so that nodes added later are measured the same way."""

    limit: np.ndarray
    signed: bool
    scale: float


@dataclass(frozen=True)
class Distances(Record):
    """[hops, nodes], with row 0 for the first hop. Their `DistanceScale` lies beside them."""

    distances: np.ndarray


@dataclass(frozen=True)
class LabelledNodes(Record):
    """The training nodes and their classes, which guide some radius rules."""

    nodes: np.ndarray
    labels: np.ndarray


@dataclass(frozen=True)
class Radii(Record):
    """The training graph's radii, and the `basis` on which any other node gets its own."""

    values: np.ndarray
    basis: DistanceScale | LabelledNodes | None

    @classmethod
    def read(cls, bundle: Bundle) -> Self:
        if bundle.has("nodes.npy"):
            return cls(bundle.get("radius"), LabelledNodes.read(bundle))
        scale = DistanceScale.read(bundle) if bundle.has("limit.npy") else None
        return cls(bundle.get("radius"), scale)

    def write(self, bundle: Bundle) -> None:
        bundle.put("radius", self.values)
        if self.basis:
            self.basis.write(bundle)


@dataclass(frozen=True)
class Smoothed(Record):
    """Each node's vector, averaged over the hops of its radius."""

    vectors: np.ndarray
