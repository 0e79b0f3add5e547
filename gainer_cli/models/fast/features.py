"""The fast model's features. Each is linear in a text's counts, so all fold into one table."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from gainer_cli.models.linear import MANY_CLASSES
from gainer_cli.runtime.hashed_words import HashedWords
from gainer_cli.runtime.lexicon import Lexicon
from gainer_cli.runtime.ngrams import pieces_of
from gainer_cli.runtime.products import squared, unit_rows
from gainer_cli.runtime.table_scorer import LogitTable, TableScorer
from gainer_cli.runtime.tfidf import divide_rows, document_frequency, smooth_idf, weigh
from gainer_cli.runtime.tokens import Tokens
from gainer_cli.text.stored import EncodedWords
from gainer_cli.text.word_lists import commonest_pairs, commonest_words

# Of each kind of row: the texts' words, their pairs, and the encoder's other words.
MAX_ROWS, MAX_WEIGHTS = 300_000, 10_000_000
IDF_POWER, PAIR_WEIGHT = 0.7, 1.5
# With few texts a class, what words share (spelling and meaning) counts for more than each word.
TEXTS_A_CLASS, SHARED_WEIGHT = (15, 300), (2, 1)


@dataclass(frozen=True)
class Features:
    """[x, x S, x V], where x is a text's counts times `idf`, over their length on the words.

    `words` are the lexicon's rows that are words. For each, S has a row of its character n-grams
    (`spellings`), and V the encoder's vector of it (`vectors`).
    """

    lexicon: Lexicon
    x: sparse.csr_array
    idf: np.ndarray
    words: np.ndarray
    spellings: sparse.csr_array
    vectors: np.ndarray

    @classmethod
    def of(cls, texts: list[str], encoded: EncodedWords | None, classes: int) -> "Features":
        most = MAX_ROWS if classes > MANY_CLASSES else min(MAX_ROWS, MAX_WEIGHTS // classes)
        tokens = encoded.words[: min(encoded.tokens, most)] if encoded else []
        spelt = list(dict.fromkeys([*commonest_words(texts, most), *tokens]))
        hashes = HashedWords.as_spelt(spelt).hashes
        lexicon = Lexicon(np.union1d(hashes, commonest_pairs(texts, most)))
        words, counts = lexicon.rows_of(hashes), lexicon.counts(texts)
        frequency = document_frequency(counts)

        idf = PAIR_WEIGHT * smooth_idf(frequency, len(texts)) ** IDF_POWER
        idf[words] /= PAIR_WEIGHT
        idf[-1] = 0
        x, is_word = weigh(counts, idf), np.isin(np.arange(len(lexicon)), words)
        x = divide_rows(x, np.sqrt(squared(x) @ is_word))
        shared = float(np.interp(len(texts) / classes, TEXTS_A_CLASS, SHARED_WEIGHT))
        spellings = shared * _spellings(spelt, frequency[words], len(texts))
        return cls(lexicon, x, idf, words, spellings, shared * _vectors(spelt, encoded))

    def times(self, weights: np.ndarray) -> np.ndarray:
        return self.x @ self._folded(weights, *self._in_use)

    def transposed_times(self, slopes: np.ndarray) -> np.ndarray:
        rows, (words, s, v) = self.x.T @ slopes, self._in_use
        return np.vstack([rows, s.T @ rows[words], v.T @ rows[words]])

    def squares(self, costs: np.ndarray) -> np.ndarray:
        rows, (words, s, v) = squared(self.x).T @ costs, self._in_use
        return np.concatenate([rows, rows[words] @ squared(s), rows[words] @ v**2])

    def table(self, weights: np.ndarray, bias: np.ndarray) -> LogitTable:
        rows = self._folded(weights, self.words, self.spellings, self.vectors)
        return LogitTable.of(rows * self.idf[:, None], bias)

    def scorer(self, table: LogitTable, genuine: int) -> TableScorer:
        """Only the words of the first `genuine` texts make a new text familiar."""
        is_word = np.isin(np.arange(len(self.lexicon)), self.words)
        seen = is_word & (document_frequency(self.x[:genuine]) > 0)
        weights = (self.idf * is_word).astype(np.float16)
        return TableScorer(table.steps, table.scales, table.bias, self.lexicon.keys, weights, seen)

    def _folded(
        self, weights: np.ndarray, words: np.ndarray, s: sparse.csr_array, v: np.ndarray
    ) -> np.ndarray:
        rows, of_s, of_v = np.split(weights, np.cumsum([len(self.lexicon), s.shape[1]]))
        rows = rows.copy()
        rows[words] += s @ of_s + v @ of_v
        return rows

    @cached_property
    def _in_use(self) -> tuple[np.ndarray, sparse.csr_array, np.ndarray]:
        used = np.flatnonzero(document_frequency(self.x)[self.words])
        return self.words[used], self.spellings[used], self.vectors[used]


def _spellings(words: list[str], frequency: np.ndarray, texts: int) -> sparse.csr_array:
    """TF-IDF at unit length, of the n-grams that the texts have more than once."""
    counts = Tokens.of(map(pieces_of, words)).counts()
    occurrences = counts.T @ frequency
    weights = weigh(counts, smooth_idf(occurrences.clip(max=texts), texts))
    return divide_rows(weights, np.sqrt(squared(weights).sum(axis=1)))[:, occurrences > 1]


def _vectors(words: list[str], encoded: EncodedWords | None) -> np.ndarray:
    """Centred, at unit length. A word that was not encoded has zeros."""
    if encoded is None:
        return np.zeros((len(words), 0), np.float32)
    index = {word: place for place, word in enumerate(encoded.words)}
    places = np.array([index.get(word, -1) for word in words], int)
    centre = encoded.vectors[: encoded.tokens or None].mean(axis=0)
    return unit_rows(encoded.vectors[places] - centre) * (places >= 0)[:, None]
