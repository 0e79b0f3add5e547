import numpy as np
import pytest
from scipy import sparse
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from gainer_cli import GainerNodeClassifier
from gainer_cli.graphs.homophily import adjusted_homophily
from gainer_cli.models.plus.sizes import fit_on_sizes, log_sizes
from gainer_cli.models.plus.trees import HopTrees
from gainer_cli.sparse.backend import Backend
from gainer_cli.sparse.graph import Graph


@pytest.mark.parametrize("classes", [2, 4])
def test_the_copied_trees_give_scikit_learns_scores(classes):
    x = np.random.default_rng(0).normal(size=(300, 5)).astype(np.float32)
    boosted = HistGradientBoostingClassifier(max_iter=8).fit(x, x[:, :classes].argmax(axis=1))
    logits = HopTrees.of(boosted, np.eye(5)).logits(x)
    ours = np.diff(logits)[:, 0] if classes == 2 else logits
    np.testing.assert_allclose(ours, boosted.decision_function(x), atol=1e-5)


def test_homophily_is_one_within_classes_and_minus_one_across_two():
    nodes, blocks = np.arange(40), np.kron(np.eye(2), np.ones((20, 20)))
    assert adjusted_homophily(sparse.csr_array(blocks), nodes, nodes // 20) == 1
    assert adjusted_homophily(sparse.csr_array(1 - blocks), nodes, nodes // 20) == -1
    assert adjusted_homophily(sparse.csr_array(blocks), nodes[:5], nodes[:5] // 20) is None


def test_a_class_that_lies_in_the_degree_and_the_own_features_is_learnt_and_saved(tmp_path):
    """A node's class is whether exactly one of these is high, so its neighbours' say nothing."""
    rng = np.random.default_rng(0)
    wanted, x = rng.choice([1, 9], 600), rng.normal(size=(600, 2))
    edges = rng.permutation(np.repeat(np.arange(600), wanted))[: wanted.sum() // 2 * 2]
    labels = (wanted > 1) ^ (x[:, 0] > 0)
    known = [None if node >= 500 else bool(label) for node, label in enumerate(labels)]
    classifier = GainerNodeClassifier(overrides=["train.epochs=20", "split=random"])
    classifier.fit(edges.reshape(-1, 2), known, X=x).save(tmp_path / "model")
    given = GainerNodeClassifier.load(tmp_path / "model").predict(range(500, 600))
    assert (given == labels[500:]).mean() > 0.9 and (tmp_path / "model/model/trees").is_dir()


def test_sizes_follow_their_formulas():
    rng = np.random.default_rng(0)
    upper, x = np.triu(rng.random((30, 30)) < 0.2, 1), rng.random((30, 9)).round()
    looped = (upper + upper.T + np.eye(30)).astype(np.float32)
    d, c = looped.sum(axis=1), np.log1p(x.sum(axis=1))
    a, p = looped / np.sqrt(np.outer(d, d)), looped / d[:, None]
    logs = np.log([d, p @ d, looped @ d, a.sum(axis=1), (a @ a).sum(axis=1)])
    graph = Graph(sparse.csr_array(looped - np.eye(30, dtype=np.float32)), Backend("torch", "cpu"))
    for features in (x, sparse.csr_array(x / 3)):
        np.testing.assert_allclose(log_sizes(graph, features).T, [*logs, c, p @ c], atol=1e-5)


def test_the_model_of_sizes_is_scikit_learns_on_standardised_columns():
    rng = np.random.default_rng(0)
    sizes = np.column_stack([rng.normal(5, [0.1, 3], (200, 2)), np.full(200, 2.0)])
    labels = np.digitize(sizes[:, 0] + rng.normal(0, 0.05, 200), [4.95, 5.05])
    theirs = make_pipeline(StandardScaler(), LogisticRegression()).fit(sizes, labels)
    ours = fit_on_sizes(sizes, labels, 3)(sizes)
    np.testing.assert_allclose(ours, theirs.decision_function(sizes), atol=1e-2)
