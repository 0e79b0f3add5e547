"""The biterm topic model, which suits short texts because it pools word pairs over the corpus."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from gainer_cli.progress import track
from gainer_cli.runtime.tokens import Tokens

ALPHA, BETA = 1.0, 0.1
WINDOW = 15
STEPS = 50
PAIRS_PER_BLOCK = 4096


@dataclass(frozen=True)
class BitermTopics:
    """`theta` [topics] and `phi` [words, topics]. A biterm is two tokens within `WINDOW`.

        P(t | i, j) ∝ θ_t φ_it φ_jt;   θ_t ∝ n_t + α;   φ_wt ∝ n_wt + β

    The counts n are expected ones, found by EM where the source samples them.
    Yan et al., WWW 2013, https://doi.org/10.1145/2488388.2488514
    """

    theta: np.ndarray
    phi: np.ndarray

    @classmethod
    def of(cls, tokens: Tokens, topics: int, seed: int) -> "BitermTopics":
        shape = (len(tokens.words), topics)
        phi = np.random.default_rng(seed).standard_exponential(shape, np.float32)
        model = cls(np.full(topics, 1 / topics, np.float32), phi / phi.sum(axis=0))
        pairs = biterm_counts(tokens)
        for _ in track(range(STEPS), "Fitting topics"):
            model = model.step(pairs)
        return model

    def step(self, pairs: sparse.coo_array) -> "BitermTopics":
        joint, shares = self.theta * self.phi, pairs.copy()
        for start in range(0, pairs.nnz, PAIRS_PER_BLOCK):
            block = slice(start, start + PAIRS_PER_BLOCK)
            first, second = joint[pairs.row[block]], self.phi[pairs.col[block]]
            shares.data[block] /= np.einsum("pt,pt->p", first, second)
        by_word = joint * (shares @ self.phi + shares.T @ self.phi)
        theta, phi = by_word.sum(axis=0) / 2 + ALPHA, by_word + BETA
        return BitermTopics(theta / theta.sum(), phi / phi.sum(axis=0))

    def mixtures(self, tokens: Tokens) -> np.ndarray:
        """[texts, topics]: the mean over a text's biterms. A lone word counts as one."""
        sums = np.zeros((len(tokens), len(self.theta)), np.float32)
        for texts, first, second in _biterms(tokens):
            posterior = _summing_to_one(self.theta * self.phi[first] * self.phi[second])
            entries = (np.ones(len(texts), np.float32), (texts, np.arange(len(texts))))
            sums += sparse.csr_array(entries, shape=(len(tokens), len(texts))) @ posterior
        lone = np.flatnonzero(tokens.lengths == 1)
        sums[lone] = self.theta * self.phi[tokens.ids[tokens.offsets[lone]]]
        return _summing_to_one(sums)


def biterm_counts(tokens: Tokens) -> sparse.coo_array:
    """[words, words], each pair once, with the lower number first."""
    counts = sparse.csr_array((len(tokens.words),) * 2, dtype=np.float32)
    for _, first, second in _biterms(tokens):
        places = (np.minimum(first, second), np.maximum(first, second))
        counts += sparse.csr_array((np.ones(len(first), np.float32), places), shape=counts.shape)
    return counts.tocoo()


def _biterms(tokens: Tokens) -> Iterator[tuple[np.ndarray, np.ndarray, np.ndarray]]:
    """For each distance in turn, the biterms' texts and their two words."""
    texts = np.repeat(np.arange(len(tokens)), tokens.lengths)
    for distance in range(1, WINDOW):
        places = np.flatnonzero(texts[distance:] == texts[:-distance])
        yield texts[places], tokens.ids[places], tokens.ids[places + distance]


def _summing_to_one(rows: np.ndarray) -> np.ndarray:
    sums = rows.sum(axis=1, keepdims=True)
    return rows / np.where(sums > 0, sums, 1)
