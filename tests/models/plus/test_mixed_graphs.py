import numpy as np
import pytest
from scipy import sparse
from sklearn.ensemble import HistGradientBoostingClassifier

from gainer_cli import GainerNodeClassifier
from gainer_cli.graphs.homophily import adjusted_homophily
from gainer_cli.models.plus.trees import HopTrees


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
