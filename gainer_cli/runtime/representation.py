"""A text's representation: the vectors that some layers of one or two encoders give it."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count, takewhile

import numpy as np

from .bundle import Bundle
from .encoder import OnnxEncoder
from .products import unit_rows
from .record import Record


def by_layer(vectors: np.ndarray, layers: int) -> np.ndarray:
    """Return [texts, layers, size], with each vector at unit length and in half precision."""
    shape = (len(vectors), layers, vectors.shape[1] // layers)
    return unit_rows(vectors.reshape(-1, shape[2])).reshape(shape).astype(np.float16)


def joined(encodings: Sequence[np.ndarray]) -> np.ndarray:
    """Lay the encoders' layers side by side: first each one's deepest, and then the others."""
    inner = (each[:, layer] for each in encodings for layer in range(1, each.shape[1]))
    return np.hstack([*(each[:, 0] for each in encodings), *inner])


@dataclass(frozen=True)
class Encoders:
    members: Sequence[OnnxEncoder]

    @classmethod
    def read(cls, bundle: Bundle) -> "Encoders | None":
        found = (OnnxEncoder.read(bundle.child(str(place))) for place in count())
        members = list(filter(None, takewhile(bool, found)))
        return cls(members) if members else None

    def write(self, bundle: Bundle) -> None:
        for place, member in enumerate(self.members):
            member.write(bundle.child(str(place)))

    def encode(self, texts: Sequence[str]) -> np.ndarray:
        return joined([by_layer(each.encode(texts), len(each.outputs)) for each in self.members])


@dataclass(frozen=True)
class Blocks(Record):
    """Makes the vector by which a text joins the graph, from each encoder's deepest layer.

    Encoders differ in how far apart they put texts: e5's cosines all lie above 0.7, and MiniLM's
    reach 0. The `scales` give each block of columns an equal share of a total variance of 1.
    """

    widths: list[int]
    scales: list[float]

    @classmethod
    def of(cls, encodings: np.ndarray, widths: list[int]) -> "Blocks":
        unscaled = cls(widths, [1.0] * len(widths))
        variances = [unit_rows(block).var(axis=0).sum() for block in unscaled.split(encodings)]
        return cls(widths, [float(max(len(widths) * v, 1e-12) ** -0.5) for v in variances])

    def split(self, vectors: np.ndarray) -> list[np.ndarray]:
        blocks = np.split(vectors, np.cumsum(self.widths), axis=-1)[:-1]
        return [block.astype(np.float32) for block in blocks]

    def __call__(self, encodings: np.ndarray) -> np.ndarray:
        pairs = zip(self.split(encodings), self.scales, strict=True)
        return np.hstack([np.float32(scale) * unit_rows(block) for block, scale in pairs])
