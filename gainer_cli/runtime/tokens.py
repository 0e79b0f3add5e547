"""Many tokenised texts as two flat arrays, so that nothing loops over tokens."""

from array import array
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import count

import numpy as np
from scipy import sparse

from .hashes import hashes_of
from .record import Record


@dataclass(frozen=True)
class Tokens(Record):
    """Text t is `words[i] for i in ids[offsets[t]:offsets[t + 1]]`."""

    words: Sequence[str]
    ids: np.ndarray
    offsets: np.ndarray

    @classmethod
    def of(cls, texts: Iterable[list[str]]) -> "Tokens":
        index: defaultdict[str, int] = defaultdict(count().__next__)
        ids, offsets = array("i"), array("q", [0])
        for words in texts:
            ids.extend(map(index.__getitem__, words))
            offsets.append(len(ids))
        return cls(list(index), np.asarray(ids), np.asarray(offsets))

    def __len__(self) -> int:
        return len(self.offsets) - 1

    @property
    def lengths(self) -> np.ndarray:
        return np.diff(self.offsets)

    def take(self, rows: np.ndarray) -> "Tokens":
        starts = self.offsets[rows]
        offsets, positions = spans(starts, self.offsets[rows + 1] - starts)
        return Tokens(self.words, self.ids[positions], offsets)

    def followed_by(self, others: "Tokens") -> "Tokens":
        vocabulary = Vocabulary(list(dict.fromkeys([*self.words, *others.words])))
        ids = np.concatenate([self.ids, others.numbers_in(vocabulary)])
        offsets = np.concatenate([self.offsets, self.offsets[-1] + others.offsets[1:]])
        return Tokens(vocabulary.words, ids, offsets)

    def counts(self) -> sparse.csr_array:
        """[texts, words]"""
        entries = (np.ones(len(self.ids), np.float32), self.ids, self.offsets)
        counts = sparse.csr_array(entries, shape=(len(self), len(self.words)), copy=True)
        counts.sum_duplicates()
        return counts

    def used_words(self) -> list[str]:
        return [self.words[i] for i in np.unique(self.ids)]

    def vocabulary(self, min_count: int = 1, max_words: int | None = None) -> "Vocabulary":
        """The words seen at least `min_count` times, commonest first."""
        frequency = np.bincount(self.ids, minlength=len(self.words))
        frequent = np.flatnonzero(frequency >= min_count).tolist()
        ranked = sorted(frequent, key=lambda i: (-frequency[i], self.words[i]))
        return Vocabulary([self.words[i] for i in ranked[:max_words]])

    def numbers_in(self, vocabulary: "Vocabulary | HashedVocabulary") -> np.ndarray:
        """Each token's number in `vocabulary`, or −1."""
        used = np.flatnonzero(np.bincount(self.ids, minlength=len(self.words)))
        renumbered = np.full(len(self.words), -1, np.int32)
        renumbered[used] = vocabulary.numbers_of([self.words[i] for i in used.tolist()])
        return renumbered[self.ids]

    def within(self, vocabulary: "Vocabulary | HashedVocabulary") -> "Tokens":
        """The same texts numbered by `vocabulary`, without the words that it lacks."""
        ids = self.numbers_in(vocabulary)
        kept = np.flatnonzero(ids >= 0)
        return Tokens(vocabulary.words, ids[kept], np.searchsorted(kept, self.offsets))


class Vocabulary:
    def __init__(self, words: Sequence[str]) -> None:
        self.words = list(words)
        self.index: Mapping[str, int] = {word: i for i, word in enumerate(self.words)}

    def __len__(self) -> int:
        return len(self.words)

    def numbers_of(self, words: list[str]) -> list[int]:
        return [self.index.get(word, -1) for word in words]


class HashedVocabulary:
    """Numbers the words by their `hashes`. It cannot spell them, so its `words` are all empty."""

    def __init__(self, hashes: np.ndarray) -> None:
        self.words = [""] * len(hashes)
        order = np.argsort(hashes)
        self._sorted, self._numbers = np.append(hashes[order], np.uint64(0)), np.append(order, -1)

    def __len__(self) -> int:
        return len(self.words)

    def numbers_of(self, words: list[str]) -> np.ndarray:
        places = np.searchsorted(self._sorted[:-1], hashes := hashes_of(words))
        return np.where(self._sorted[places] == hashes, self._numbers[places], -1)


def spans(starts: np.ndarray, lengths: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The ranges [start, start + length) laid end to end: their offsets, and their positions."""
    offsets = np.concatenate([[0], np.cumsum(lengths)])
    return offsets, np.arange(offsets[-1]) + np.repeat(starts - offsets[:-1], lengths)
