"""What turns a node's words, numbers or edges into features: fitted once, applied to any node."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from gainer_cli.config.schema import FeaturesConfig
from gainer_cli.runtime.hashes import as_hashes, hashes_of
from gainer_cli.runtime.record import Record
from gainer_cli.runtime.tfidf import divide_rows, document_frequency, smooth_idf, weigh
from gainer_cli.runtime.tokens import HashedVocabulary, Tokens

STRUCTURE_SIZE = 64


def scaled_words(weights: sparse.csr_array, config: FeaturesConfig) -> sparse.csr_array:
    return config.row_sum * divide_rows(weights.power(config.power))


@dataclass(frozen=True)
class WordWeights(Record):
    """TF-IDF over the commonest words, which it holds as hashes."""

    words: np.ndarray
    idf: np.ndarray

    @classmethod
    def fit(cls, tokens: Tokens, max_words: int) -> "WordWeights":
        vocabulary = tokens.vocabulary(max_words=max_words)
        frequency = document_frequency(tokens.within(vocabulary).counts())
        return cls(hashes_of(vocabulary.words), smooth_idf(frequency, len(tokens)))

    def __call__(self, tokens: Tokens) -> sparse.csr_array:
        return weigh(tokens.within(HashedVocabulary(as_hashes(self.words))).counts(), self.idf)


@dataclass(frozen=True)
class Standardiser(Record):
    mean: np.ndarray
    deviation: np.ndarray

    @classmethod
    def fit(cls, numbers: np.ndarray) -> "Standardiser":
        mean, deviation = numbers.mean(axis=0), numbers.std(axis=0)
        return cls(mean, np.where(deviation > 1e-12 * abs(mean), deviation, 1))

    def __call__(self, numbers: np.ndarray) -> np.ndarray:
        centred = numbers - self.mean
        return np.asarray(
            np.divide(centred, self.deviation, out=centred).astype(np.float32, copy=False)
        )


@dataclass(frozen=True)
class Structure(Record):
    """A node's log degree, and the mean of its neighbours' rows in the leading eigenvectors of Â.

    Only its neighbours' rows enter, so a node that arrives later is described in the same way.
    """

    basis: np.ndarray

    @classmethod
    def fit(cls, adjacency: sparse.csr_array) -> "Structure":
        from sklearn.preprocessing import normalize
        from sklearn.utils.extmath import randomized_svd

        nodes = adjacency.shape[0]
        looped = adjacency + sparse.eye_array(nodes, dtype=np.float32)
        scale = sparse.diags_array(looped.sum(axis=1) ** -0.5)
        size = min(STRUCTURE_SIZE, nodes)
        left, values, _ = randomized_svd(scale @ looped @ scale, size, n_iter=16, random_state=0)
        return cls(normalize(left * values).astype(np.float32))

    def __call__(self, links: sparse.csr_array) -> np.ndarray:
        """`links` are rows of an adjacency whose first columns are the nodes of the basis."""
        position = divide_rows(links[:, : len(self.basis)]) @ self.basis
        degree = np.log1p(np.diff(links.indptr)) / np.log(1 + len(self.basis))
        return np.column_stack([position, degree]).astype(np.float32)


def ranked_one_hot(predictions: np.ndarray, classes: int) -> sparse.csr_array:
    """A column for each rank and class, so a linear layer embeds each rank's class and adds up."""
    rows, ranks = np.nonzero(predictions >= 0)
    columns = ranks * classes + predictions[rows, ranks]
    entries = (np.ones(len(rows), np.float32), (rows.astype(np.int32), columns.astype(np.int32)))
    return sparse.csr_array(entries, shape=(len(predictions), predictions.shape[1] * classes))
