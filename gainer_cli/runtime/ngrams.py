"""TF-IDF of word and character n-grams, built from token ids without looping over texts."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy import sparse

from .bundle import Bundle
from .hashes import as_hashes, hashes_of
from .record import Record
from .tfidf import divide_rows, document_frequency, smooth_idf, weigh
from .tokens import HashedVocabulary, Tokens, Vocabulary

CHARACTER_LENGTHS = (2, 3, 4, 5)
LONGEST_SPELT_WORD = 40
MAX_FEATURES_OF_A_KIND = 300_000
START_OF_TEXT = 0
ROWS_AT_ONCE = 50_000


@dataclass(frozen=True)
class Ngrams(Record):
    """Two blocks of columns, each at unit length: words and pairs, then pieces of words.

    A pair of word numbers (a, b) is stored as (a + 1) × words + b, with a = −1 for a text's start.
    `words` and `pieces` are hashes, so that a saved model spells nothing of the user's texts.
    """

    words: np.ndarray
    pairs: np.ndarray
    pieces: np.ndarray
    idf: np.ndarray

    @classmethod
    def read(cls, bundle: Bundle) -> "Ngrams":
        saved = super().read(bundle)
        return replace(saved, words=as_hashes(saved.words), pieces=as_hashes(saved.pieces))

    @classmethod
    def of(cls, texts: Tokens, pairs: bool, pieces: bool, most: int | None = None) -> "Ngrams":
        """With the `most` commonest of each kind."""
        most = min(most or MAX_FEATURES_OF_A_KIND, MAX_FEATURES_OF_A_KIND)
        vocabulary = texts.vocabulary(max_words=most)
        kept_pairs, kept_pieces = np.empty(0, np.int64), []
        if pairs:
            codes, counts = np.unique(_pair_codes(texts, vocabulary), return_counts=True)
            commonest = np.argsort(-counts[codes >= 0], kind="stable")[:most]
            kept_pairs = np.sort(codes[codes >= 0][commonest])
        if pieces:
            spelt = Tokens.of(map(pieces_of, vocabulary.words))
            kept_pieces = spelt.vocabulary(max_words=most).words
        unweighed = cls(
            hashes_of(vocabulary.words), kept_pairs, hashes_of(kept_pieces), np.empty(0)
        )
        blocks = unweighed._counts(texts)
        frequency = np.sum([np.hstack(list(map(document_frequency, b))) for b in blocks], axis=0)
        return replace(unweighed, idf=smooth_idf(frequency, len(texts)))

    @cached_property
    def vocabulary(self) -> HashedVocabulary:
        return HashedVocabulary(self.words)

    @cached_property
    def _piece_vocabulary(self) -> HashedVocabulary:
        return HashedVocabulary(self.pieces)

    def transform(self, texts: Tokens) -> sparse.csr_array:
        blocks = list(self.in_blocks(texts))
        return sparse.vstack(blocks, format="csr") if blocks[1:] else blocks[0]

    def in_blocks(self, texts: Tokens) -> Iterator[sparse.csr_array]:
        """Of consecutive rows, so that the temporary arrays stay small."""
        return map(self._weighed, self._counts(texts))

    def _weighed(self, kinds: tuple[sparse.csr_array, ...]) -> sparse.csr_array:
        blocks = []
        idfs = np.split(self.idf, [len(self.words) + len(self.pairs)])
        for counts, idf in zip(kinds, idfs, strict=True):
            counts.data = 1 + np.log(counts.data)
            weights = weigh(counts, idf)
            blocks.append(divide_rows(weights, np.sqrt(weights.power(2).sum(axis=1))))
        joined = sparse.hstack(blocks, format="csr")
        joined.indices, joined.indptr = sparse.safely_cast_index_arrays(joined)
        return joined

    def known_share(self, texts: Tokens) -> np.ndarray:
        """Of each text's words, by their IDF. An unknown word counts as the rarest does."""
        numbers, idf = texts.numbers_in(self.vocabulary), self.idf[: len(self.words)]
        weights = np.append(idf, idf.max(initial=1))[numbers]
        rows = np.repeat(np.arange(len(texts)), texts.lengths)
        known = np.bincount(rows, weights * (numbers >= 0), len(texts))
        return known / np.bincount(rows, weights, len(texts)).clip(min=1e-9)

    def _counts(self, texts: Tokens) -> Iterator[tuple[sparse.csr_array, ...]]:
        """For each block of rows, of the words and pairs, and of the pieces."""
        used = Vocabulary(texts.used_words() if len(self.pieces) else [])
        spelt = Tokens.of(map(pieces_of, used.words)).within(self._piece_vocabulary).counts()
        for start in range(0, max(len(texts), 1), ROWS_AT_ONCE):
            block = texts.take(np.arange(start, min(start + ROWS_AT_ONCE, len(texts))))
            yield self._word_counts(block), block.within(used).counts() @ spelt

    def _word_counts(self, texts: Tokens) -> sparse.csr_array:
        words = texts.within(self.vocabulary).counts()
        if len(self.pairs):
            codes = _pair_codes(texts, self.vocabulary)
            columns = np.searchsorted(self.pairs, codes).clip(max=len(self.pairs) - 1)
            found = np.flatnonzero(self.pairs[columns] == codes)
            rows = np.searchsorted(texts.offsets, found, side="right") - 1
            entries = (np.ones(len(found), np.float32), (rows, columns[found]))
            pairs = sparse.csr_array(entries, shape=(len(texts), len(self.pairs)))
            words = sparse.hstack([words, pairs], format="csr")
        return words


def pieces_of(word: str) -> list[str]:
    marked = f" {word[:LONGEST_SPELT_WORD]} "
    return [marked[i : i + n] for n in CHARACTER_LENGTHS for i in range(len(marked) - n + 1)]


def _pair_codes(texts: Tokens, vocabulary: Vocabulary | HashedVocabulary) -> np.ndarray:
    """For each token, the code of the pair that it ends, or −1 if either word is unknown."""
    second = texts.numbers_in(vocabulary).astype(np.int64)
    first = np.roll(np.where(second >= 0, second + 1, -1), 1)
    first[texts.offsets[:-1][texts.lengths > 0]] = START_OF_TEXT
    return np.where((first >= 0) & (second >= 0), first * len(vocabulary) + second, -1)
