"""Word vectors: from a table (a file, spaCy, the SVD of PMI), an encoder, or several joined."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from gainer_cli.runtime.bundle import Bundle
from gainer_cli.runtime.record import Record
from gainer_cli.runtime.tokens import Vocabulary
from gainer_cli.text.encoder import Encoder

SOURCE = "vectors_of_"


@dataclass(frozen=True)
class WordList(Record):
    """The words of any artifact that has some: tokens, a graph of words, or a table of vectors."""

    words: list[str]


@dataclass(frozen=True)
class VectorTable(WordList):
    """`centres` are those of a `Join`, by the names of its sources."""

    vectors: np.ndarray
    centres: dict[str, Sequence[float]] | None = None


class WordVectors:
    """With an encoder, the table is only a cache, and every word has a vector."""

    def __init__(self, tables: Sequence[Bundle], encoder: Encoder | None = None) -> None:
        read = [VectorTable.read(table) for table in tables]
        self.vocabulary = Vocabulary([word for table in read for word in table.words])
        self.table = np.concatenate([table.vectors for table in read])
        self.encoder = encoder

    @classmethod
    def read(cls, parts: Mapping[str, Bundle], device: str) -> "WordVectors":
        tables = [parts[name] for name in ("vectors", "more_vectors") if name in parts]
        if any(name.startswith(SOURCE) for name in parts):
            return JoinedVectors(tables, parts, device)
        return cls(tables, Encoder.read(parts["encoder"], device) if tables[1:] else None)

    def has(self, word: str) -> bool:
        return self.encoder is not None or word in self.vocabulary.index

    def look_up(self, words: Sequence[str]) -> np.ndarray:
        """[words, size], with zeros for a word that has no vector."""
        rows = np.array([self.vocabulary.index.get(word, -1) for word in words], dtype=np.int64)
        vectors, missing = np.empty((len(rows), self.table.shape[1]), np.float32), rows < 0
        vectors[~missing] = self.table[rows[~missing]]
        if missing.any():
            vectors[missing] = self._outside([words[i] for i in np.flatnonzero(missing).tolist()])
        return vectors

    def _outside(self, words: list[str]) -> np.ndarray | float:
        return self.encoder.encode(words) if self.encoder else 0.0


@dataclass(frozen=True)
class Join:
    """Sources side by side. Each is at unit length less its centre, and at unit length again, so
    that all weigh alike. A source that lacks a word gives zeros."""

    sources: Sequence[WordVectors]
    centres: Sequence[Sequence[float]]

    @classmethod
    def centred_on(cls, sources: Sequence[WordVectors], words: Sequence[str]) -> "Join":
        tables = [at_unit_length(source.look_up(words)) for source in sources]
        return cls(sources, [centre_of(table).tolist() for table in tables])

    def has(self, word: str) -> bool:
        return any(source.has(word) for source in self.sources)

    def look_up(self, words: Sequence[str]) -> np.ndarray:
        each = zip(self.sources, map(np.array, self.centres), strict=True)
        return np.hstack([centred(source.look_up(words), centre) for source, centre in each])


class JoinedVectors(WordVectors):
    """The tables are a cache of a `Join`, whose large sources are read only for other words."""

    def __init__(self, tables: Sequence[Bundle], parts: Mapping[str, Bundle], device: str) -> None:
        super().__init__(tables)
        self.parts, self.device = parts, device

    @cached_property
    def join(self) -> Join:
        centres = VectorTable.open(self.parts["vectors"]).centres or {}
        return Join([self._source(name) for name in centres], list(centres.values()))

    def has(self, word: str) -> bool:
        return word in self.vocabulary.index or self.join.has(word)

    def _outside(self, words: list[str]) -> np.ndarray:
        return self.join.look_up(words)

    def _source(self, name: str) -> WordVectors:
        """Beside the run's own encoder, e5 is only a table, as the parts hold one encoder."""
        is_held = name == ("encoder" if SOURCE + "encoder" in self.parts else "e5")
        encoder = Encoder.read(self.parts["encoder"], self.device) if is_held else None
        return WordVectors([self.parts[SOURCE + name]], encoder)


def at_unit_length(rows: np.ndarray) -> np.ndarray:
    lengths = np.linalg.norm(rows, axis=1, keepdims=True)
    return (rows / np.where(lengths > 0, lengths, 1)).astype(np.float32)


def centre_of(rows: np.ndarray) -> np.ndarray:
    """The mean of the rows that are not zero."""
    return rows.sum(axis=0) / max(int(rows.any(axis=1).sum()), 1)


def centred(rows: np.ndarray, centre: np.ndarray) -> np.ndarray:
    """Sources differ in scale, and an encoder's vectors all lean one way. Zero rows stay zero."""
    return at_unit_length(at_unit_length(rows) - centre * rows.any(axis=1, keepdims=True))


def svd_vectors(matrix: sparse.csr_array, size: int) -> np.ndarray:
    """U √S of the leading singular values, each row at unit length."""
    from sklearn.preprocessing import normalize
    from sklearn.utils.extmath import randomized_svd

    left, values, _ = randomized_svd(matrix, min(size, *matrix.shape), n_iter=4, random_state=0)
    vectors = left * np.sqrt(values)
    vectors[np.diff(matrix.indptr) == 0] = 0
    return normalize(vectors).astype(np.float32)
