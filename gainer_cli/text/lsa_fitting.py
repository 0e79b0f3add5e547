"""Fits latent semantic analysis to a collection of texts."""

import numpy as np

from gainer_cli.runtime.lsa import LSA
from gainer_cli.runtime.ngrams import Ngrams
from gainer_cli.runtime.tokens import Tokens

SIZE = 128
MAX_TEXTS = 100_000


def fit_lsa(texts: Tokens) -> LSA:
    from sklearn.utils.extmath import randomized_svd

    sample = texts.take(np.random.default_rng(0).permutation(len(texts))[:MAX_TEXTS])
    ngrams = Ngrams.of(sample, pairs=False, pieces=False)
    weights = ngrams.transform(sample)
    basis = randomized_svd(weights, min(SIZE, *weights.shape), n_iter=4, random_state=0)[2]
    return LSA(ngrams, np.ascontiguousarray(basis.T, np.float16))
