import numpy as np
import pytest
from scipy import sparse
from scipy.special import softmax
from sklearn.linear_model import LogisticRegression

from gainer_cli.models.base import Items, TrainingData
from gainer_cli.models.linear import LinearClassifier, fit_best
from gainer_cli.models.margins import RowBlocks


def blobs(labels):
    return 2 * np.eye(4)[labels] + np.random.default_rng(0).normal(0, 0.3, (len(labels), 4))


@pytest.mark.parametrize("seen", [[0, 1], [1, 3], [0, 1, 2, 3]])
def test_probabilities_match_scikit_learn_and_unseen_classes_get_none(seen):
    labels = np.repeat(seen, 10)
    x = blobs(labels)
    found = softmax(LinearClassifier.fit(x, labels, 4, "logistic", 1.0)(x), axis=1)
    expected = LogisticRegression().fit(x, labels).predict_proba(x)
    np.testing.assert_allclose(found[:, seen], expected, atol=1e-5)


@pytest.mark.filterwarnings("error::FutureWarning")
@pytest.mark.parametrize("c", [0.1, 3.0])
def test_c_weighs_the_log_loss_against_the_penalty(c):
    labels = np.repeat([0, 1, 2], 10)
    x = blobs(labels)
    classifier = LinearClassifier.fit(x, labels, 3, "logistic", c)
    errors = np.eye(3)[labels] - softmax(classifier(x), axis=1)
    np.testing.assert_allclose(classifier.weight, c * x.T @ errors, atol=0.02)


def test_with_one_class_seen_that_class_is_predicted():
    labels = np.full(5, 2)
    classifier = LinearClassifier.fit(blobs(labels), labels, 3, "hinge", 1.0)
    assert classifier(np.eye(4)).argmax(1).tolist() == [2] * 4


def test_c_is_chosen_on_validation_rows_or_else_taken_from_an_earlier_run():
    labels = np.repeat([0, 1], [30, 10])
    x, items, none = blobs(labels), Items(np.arange(40)), Items(np.arange(0))
    validated = TrainingData(items, labels, items, labels, none)
    assert fit_best(x, x, validated, 2, "logistic", [1e-6, 1.0, 10.0])[1] == 1.0
    refit = TrainingData(items, labels, none, labels[:0], none, {"c": 10.0})
    assert fit_best(x, x[:0], refit, 2, "logistic", [1e-6, 1.0, 10.0])[1] == 10.0


@pytest.mark.parametrize("kind", ["two", "three", "tags"])
def test_an_svm_of_blocks_is_that_of_the_whole(kind):
    rng = np.random.default_rng(0)
    x = sparse.random_array((300, 20), density=0.3, rng=rng, dtype=np.float32, format="csr")
    classes = 2 if kind == "two" else 3
    scores = (x.toarray() - x.mean()) @ rng.normal(size=(20, classes))
    labels = (scores > 0).astype(np.int8) if kind == "tags" else scores.argmax(axis=1)
    whole = LinearClassifier.fit(x, labels, classes, "hinge", 0.3)
    blocks = RowBlocks([x[:100], x[100:]])
    found = LinearClassifier.of_blocks(blocks, labels, classes, np.full(300, 0.3))
    np.testing.assert_allclose(found(x), whole(x), rtol=0.05, atol=0.05)
