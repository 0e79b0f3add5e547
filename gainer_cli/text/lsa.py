"""Latent semantic analysis: text vectors that need no download."""

from dataclasses import dataclass

import numpy as np

from gainer_cli.artifacts.bundle import Bundle
from gainer_cli.text.ngrams import Ngrams
from gainer_cli.text.tokens import Tokens

SIZE = 128
MAX_TEXTS = 100_000


@dataclass(frozen=True)
class LSA:
    """A text's TF-IDF weights, projected on their leading singular vectors, at unit length."""

    ngrams: Ngrams
    basis: np.ndarray

    @classmethod
    def of(cls, texts: Tokens) -> "LSA":
        from sklearn.utils.extmath import randomized_svd

        sample = texts.take(np.random.default_rng(0).permutation(len(texts))[:MAX_TEXTS])
        ngrams = Ngrams.of(sample, pairs=False, pieces=False)
        weights = ngrams.transform(sample)
        basis = randomized_svd(weights, min(SIZE, *weights.shape), n_iter=4, random_state=0)[2]
        return cls(ngrams, np.ascontiguousarray(basis.T, np.float32))

    @classmethod
    def read(cls, bundle: Bundle) -> "LSA":
        return cls(bundle.get_fields(Ngrams), bundle.get("basis"))

    def write(self, bundle: Bundle) -> None:
        bundle.put_fields(self.ngrams)
        bundle.put("basis", self.basis)

    def __call__(self, texts: Tokens) -> np.ndarray:
        vectors = self.ngrams.transform(texts) @ self.basis
        vectors /= np.linalg.norm(vectors, axis=1, keepdims=True).clip(min=1e-6)
        return vectors
