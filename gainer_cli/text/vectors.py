"""Word vectors: from a table (a file, or the SVD of PMI), or from an encoder for any word."""

from collections.abc import Mapping, Sequence

import numpy as np
from scipy import sparse

from gainer_cli.artifacts.bundle import Bundle
from gainer_cli.text.encoder import Encoder
from gainer_cli.text.tokens import Vocabulary


class WordVectors:
    """With an encoder, the table is only a cache, and every word has a vector."""

    def __init__(self, tables: Sequence[Bundle], encoder: Encoder | None = None) -> None:
        self.vocabulary = Vocabulary([word for table in tables for word in table.get("words")])
        self.table = np.concatenate([table.get("vectors") for table in tables])
        self.encoder = encoder

    @classmethod
    def read(cls, parts: Mapping[str, Bundle], device: str) -> "WordVectors":
        encoder = Encoder.read(parts["encoder"], device) if "more_vectors" in parts else None
        return cls([parts[name] for name in ("vectors", "more_vectors") if name in parts], encoder)

    def has(self, word: str) -> bool:
        return self.encoder is not None or word in self.vocabulary.index

    def look_up(self, words: Sequence[str]) -> np.ndarray:
        """[words, size], with zeros for a word that has no vector."""
        rows = np.array([self.vocabulary.index.get(word, -1) for word in words], dtype=np.int64)
        missing = np.flatnonzero(rows < 0)
        vectors = self.table[rows]
        vectors[missing] = 0
        if self.encoder and len(missing):
            vectors[missing] = self.encoder.encode([words[i] for i in missing.tolist()])
        return vectors


def svd_vectors(matrix: sparse.csr_array, size: int) -> np.ndarray:
    """U √S of the leading singular values, each row at unit length."""
    from sklearn.preprocessing import normalize
    from sklearn.utils.extmath import randomized_svd

    left, values, _ = randomized_svd(matrix, min(size, *matrix.shape), n_iter=4, random_state=0)
    vectors = left * np.sqrt(values)
    vectors[np.diff(matrix.indptr) == 0] = 0
    return normalize(vectors).astype(np.float32)
