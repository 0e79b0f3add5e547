import numpy as np
import pytest
from scipy import sparse
from sklearn.svm import LinearSVC

from gainer_cli.models import margins
from gainer_cli.models.margins import RowBlocks, fit_margins


@pytest.fixture
def problem(monkeypatch):
    monkeypatch.setattr(margins, "TOLERANCE", 1e-7)
    rng = np.random.default_rng(0)
    x = sparse.random_array((200, 30), density=0.2, rng=rng, dtype=np.float32, format="csr")
    return x, (x @ rng.normal(size=(30, 3))).argmax(axis=1), rng.uniform(0.5, 2, 200)


def test_hard_labels_give_liblinears_weights(problem):
    x, labels, weights = problem
    expected = LinearSVC(C=0.3, tol=1e-8).fit(x, labels, weights)
    found, bias = fit_margins(RowBlocks([x[:70], x[70:]]), np.eye(3)[labels], 0.3 * weights)
    np.testing.assert_allclose(found, expected.coef_.T, atol=5e-3)
    np.testing.assert_allclose(bias, expected.intercept_, atol=5e-3)


def test_a_soft_label_counts_as_two_weighted_rows(problem):
    x, labels, _ = problem
    shares = np.where(labels == 0, 0.9, 0.2)
    twice = (sparse.vstack([x, x]), np.repeat([1, 0], 200), np.append(shares, 1 - shares))
    expected = LinearSVC(C=1, tol=1e-8).fit(*twice)
    found, _ = fit_margins(RowBlocks([x]), shares[:, None], np.ones(200))
    np.testing.assert_allclose(found, expected.coef_.T, atol=5e-3)
