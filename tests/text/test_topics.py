import numpy as np
from scipy import sparse
from sklearn.decomposition import LatentDirichletAllocation

from gainer_cli.text import topics as module
from gainer_cli.text.topics import Topics


def planted_counts():
    """60 texts, each from one of three blocks of 5 words, and then an empty text."""
    blocks = np.kron(np.eye(3), np.ones(5))[np.arange(60) % 3]
    counts = np.random.default_rng(0).poisson(2 * blocks + 0.05)
    return sparse.csr_array(np.vstack([counts, np.zeros(15)]), dtype=np.float32)


def test_mixtures_match_scikit_learn_across_blocks(monkeypatch):
    monkeypatch.setattr(module, "TEXTS_PER_BLOCK", 7)
    counts = planted_counts()
    lda = LatentDirichletAllocation(3, random_state=0, mean_change_tol=1e-6).fit(counts)
    np.testing.assert_allclose(
        Topics(lda.components_).mixtures(counts), lda.transform(counts), atol=1e-3
    )


def test_top_words_are_the_planted_blocks():
    top = Topics.of(planted_counts(), 3, seed=0).top_words(5).toarray()
    assert sorted(np.flatnonzero(topic).tolist() for topic in top.T) == [
        list(range(start, start + 5)) for start in (0, 5, 10)
    ]
