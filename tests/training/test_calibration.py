import numpy as np
import pytest
import sklearn.metrics
from scipy.special import expit, softmax

from gainer_cli.training.calibration import fit_temperature, tag_thresholds
from gainer_cli.training.targets import target_of


@pytest.mark.parametrize("temperature", [0.2, 5.0])
def test_a_planted_temperature_is_found(temperature):
    rng = np.random.default_rng(0)
    logits = rng.normal(0, 2, (5000, 4))
    labels = (logits + rng.gumbel(size=logits.shape)).argmax(1)
    assert fit_temperature(logits * temperature, labels) == pytest.approx(temperature, rel=0.05)


def test_a_few_rows_that_are_all_right_do_not_give_certainty():
    scores, labels = np.eye(2)[[0, 1, 0, 1]], np.array([0, 1, 0, 1])
    assert 0.8 < softmax(scores / fit_temperature(scores, labels), axis=1).max() < 0.95


def test_a_tag_without_validation_examples_gets_a_lower_threshold_if_it_is_rarer():
    logits = np.array([[2.0, -9, -9], [0, -9, -9]])
    labels = np.array([[1, 0, 0], [0, 0, 0]])
    thresholds = tag_thresholds(logits, labels, np.array([0.5, 0.5, 0.5 / np.e]))
    np.testing.assert_allclose(thresholds, [1, 1, 0.6])


def calibrated_on(logits, labels):
    target = target_of(labels)
    return target.calibrated(target.answering(list("abcdef"), labels), logits, labels)


def test_tags_that_are_independent_are_no_rivals():
    random = np.random.default_rng(0)
    logits = random.normal(-2, 2, (4000, 6))
    labels = (random.random(logits.shape) < expit(logits)).astype(np.int8)
    assert (calibrated_on(logits, labels).rivalry or 0) < 0.1


def test_where_a_row_has_one_tag_its_tags_compete():
    """Each logit is exact for its tag alone. Given them all, the softmax is the best answer."""
    random = np.random.default_rng(0)
    labels = np.eye(6, dtype=np.int8)[random.integers(6, size=8000)]
    logits = 2 * (2 * labels + random.normal(size=labels.shape)) - 2 - np.log(5)
    answering = calibrated_on(logits[:4000], labels[:4000])
    new, truth = logits[4000:], labels[4000:].ravel()
    alone, ours, best = (
        sklearn.metrics.log_loss(truth, probabilities.ravel())
        for probabilities in (expit(new), expit(answering.calibrated(new)), softmax(new, axis=1))
    )
    assert best < ours < (alone + best) / 2
