import numpy as np
import pytest

from gainer_cli.graphs import views


@pytest.mark.parametrize("keep", [1, 3, 50])
def test_most_similar_matches_a_dense_search_across_blocks(monkeypatch, keep):
    monkeypatch.setattr(views, "ENTRIES_PER_BLOCK", 50)
    x, rows = np.random.default_rng(0).normal(size=(20, 3)), np.array([7, 0, 19, 4, 5])
    products = (x @ x.T * (1 - np.eye(20)))[rows]
    ranks = (-products).argsort(axis=1).argsort(axis=1)
    expected = products * (ranks < keep) * (products > 0.5)
    np.testing.assert_allclose(views.most_similar(x, rows, 0.5, keep).toarray(), expected)


def test_repeated_texts_keep_no_more_than_the_limit():
    assert views.most_similar(np.ones((9, 2)), np.arange(9), 0, 2).nnz == 9 * 2
