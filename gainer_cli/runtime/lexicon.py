"""The words and word pairs that the fast model has a row for, found by their hashes."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from .hashed_words import HashedWords
from .tokens import spans

SHORTEST_STEM, LONGEST_STEM = 4, 24
BUCKETS_PER_KEY = 4


@dataclass(frozen=True)
class Lexicon:
    """`keys` are hashes in rising order. One more row, the last, stands for all that it lacks.

    A word that it lacks counts as its longest beginning that is a word here.
    """

    keys: np.ndarray

    def __len__(self) -> int:
        return len(self.keys) + 1

    def counts(self, texts: Sequence[str]) -> sparse.csr_array:
        """[texts, rows] of 1 + ln(count). A pair that it lacks is not counted."""
        blocks = [self._counts(words) for words in HashedWords.in_blocks(texts)]
        return sparse.vstack(blocks, format="csr") if blocks[1:] else blocks[0]

    def rows_of(self, hashes: np.ndarray) -> np.ndarray:
        """Starts at the first key with the same leading bits, and steps on while keys are lower."""
        shift, first, keys = self._buckets
        rows = first.take((hashes >> shift).view(np.int64))
        behind = np.flatnonzero(keys.take(rows) < hashes)
        while len(behind):
            rows[behind] += 1
            behind = behind[keys.take(rows[behind]) < hashes[behind]]
        return np.where(keys.take(rows) == hashes, rows, np.int32(len(self.keys)))

    def _counts(self, words: HashedWords) -> sparse.csr_array:
        pairs = self.rows_of(words.pair_hashes)
        rows = np.column_stack([self._rows_of_words(words), pairs]).ravel()
        ones = np.ones(len(rows), np.float32)
        ones[1::2] = pairs < len(self.keys)
        offsets = (2 * words.offsets).astype(np.int32)
        counts = sparse.csr_array((ones, rows, offsets), shape=(len(offsets) - 1, len(self)))
        counts.eliminate_zeros()
        counts.sum_duplicates()
        counts.data = 1 + np.log(counts.data)
        return counts

    def _rows_of_words(self, words: HashedWords) -> np.ndarray:
        rows = self.rows_of(words.hashes)
        lacking = np.flatnonzero(rows == len(self.keys))
        starts, ends = words.starts[lacking], words.ends[lacking]
        tries = ((ends - starts - 1).clip(max=LONGEST_STEM) - SHORTEST_STEM + 1).clip(min=0)
        stem_ends = spans(starts + SHORTEST_STEM, tries)[1]
        stems = self.rows_of(words.between(np.repeat(starts, tries), stem_ends))
        found = stems < len(self.keys)
        places, stems = np.repeat(lacking, tries)[found], stems[found]
        longest = np.diff(places, append=-1) != 0
        rows[places[longest]] = stems[longest]
        return rows

    @cached_property
    def _buckets(self) -> tuple[np.uint64, np.ndarray, np.ndarray]:
        bits = (BUCKETS_PER_KEY * len(self)).bit_length()
        shift = np.uint64(64 - bits)
        sizes = np.bincount((self.keys >> shift).view(np.int64), minlength=2**bits)
        first = (np.cumsum(sizes) - sizes).astype(np.int32)
        return shift, first, np.append(self.keys, np.uint64(2**64 - 1))
