"""Latent Dirichlet allocation, kept as one array so that it is saved without a pickle."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.special import digamma

# A fixed number of steps keeps a text's mixture independent of the rest of its batch.
INFERENCE_STEPS = 30
TEXTS_PER_BLOCK = 1024


@dataclass(frozen=True)
class Topics:
    """`weights` [topics, words] are each topic's Dirichlet parameters. Both priors are 1 / topics.

    Blei et al., JMLR 2003, https://jmlr.org/papers/v3/blei03a.html
    """

    weights: np.ndarray

    @classmethod
    def of(cls, counts: sparse.csr_array, topics: int, seed: int) -> "Topics":
        from sklearn.decomposition import LatentDirichletAllocation

        lda = LatentDirichletAllocation(topics, max_doc_update_iter=INFERENCE_STEPS)
        return cls(lda.set_params(random_state=seed).fit(counts).components_.astype(np.float32))

    def mixtures(self, counts: sparse.csr_array) -> np.ndarray:
        """[texts, topics]: each text's share of each topic, by variational inference."""
        by_word = _geometric_mean(self.weights.astype(np.float64)).T.copy()
        shares = np.empty((counts.shape[0], len(self.weights)), np.float32)
        for start in range(0, len(shares), TEXTS_PER_BLOCK):
            block = slice(start, start + TEXTS_PER_BLOCK)
            shares[block] = _infer(counts[block], by_word)
        return shares

    def top_words(self, keep: int) -> sparse.csr_array:
        """[words, topics]: 1 for each topic's `keep` likeliest words."""
        words = np.argsort(-self.weights, axis=1, kind="stable")[:, :keep]
        topics = np.repeat(np.arange(len(words)), words.shape[1])
        entries = (np.ones(words.size, np.float32), (words.ravel(), topics))
        return sparse.csr_array(entries, shape=self.weights.T.shape)


def _geometric_mean(dirichlet: np.ndarray) -> np.ndarray:
    """exp E[ln p] for each row's Dirichlet distribution."""
    return np.exp(digamma(dirichlet) - digamma(dirichlet.sum(axis=1, keepdims=True)))


def _infer(counts: sparse.csr_array, by_word: np.ndarray) -> np.ndarray:
    texts, topics = counts.shape[0], by_word.shape[1]
    rows, at_words = np.repeat(np.arange(texts), np.diff(counts.indptr)), by_word[counts.indices]
    posterior, scaled = np.ones((texts, topics)), counts.astype(np.float64)
    for _ in range(INFERENCE_STEPS):
        by_text = _geometric_mean(posterior)
        likelihood = np.einsum("et,et->e", by_text[rows], at_words)
        scaled.data = counts.data / (likelihood + np.finfo(float).eps)
        posterior = 1 / topics + by_text * (scaled @ by_word)
    return posterior / posterior.sum(axis=1, keepdims=True)
