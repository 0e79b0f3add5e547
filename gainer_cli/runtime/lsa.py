"""Latent semantic analysis: text vectors that need no download."""

from dataclasses import dataclass

import numpy as np

from .bundle import Bundle
from .ngrams import Ngrams
from .products import unit_rows, weighted_rows
from .tokens import Tokens


@dataclass(frozen=True)
class LSA:
    """A text's TF-IDF weights, projected on their leading singular vectors, at unit length."""

    ngrams: Ngrams
    basis: np.ndarray

    @classmethod
    def read(cls, bundle: Bundle) -> "LSA":
        return cls(Ngrams.read(bundle), bundle.get("basis"))

    def write(self, bundle: Bundle) -> None:
        self.ngrams.write(bundle)
        bundle.put("basis", self.basis)

    def __call__(self, texts: Tokens) -> np.ndarray:
        return unit_rows(weighted_rows(self.ngrams.transform(texts), self.basis))
