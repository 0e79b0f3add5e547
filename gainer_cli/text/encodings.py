"""The artifacts of an encoder. The key of every encoding covers this file, so it holds no more."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from gainer_cli.runtime.record import Record


@dataclass(frozen=True)
class NamedEncoder(Record):
    """Which encoder, without its weights. `precision` is None if it could not be exported.

    An export has a vector of `size` numbers for each of its `layers`.
    """

    config: dict[str, Any]
    precision: str | None = None
    layers: list[int] | None = None
    size: int | None = None


@dataclass(frozen=True)
class Encodings(Record):
    """Holds [texts, size], or from an exported encoder [texts, layers, size].

    `hashes` of the texts let a later data set find those that it shares.
    """

    encodings: np.ndarray
    hashes: np.ndarray | None = None
