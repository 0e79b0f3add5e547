import numpy as np
import pytest

from gainer_cli.runtime.answering import probabilities
from gainer_cli.training.calibration import fit_temperature, tag_thresholds


@pytest.mark.parametrize("temperature", [0.2, 5.0])
def test_a_planted_temperature_is_found(temperature):
    rng = np.random.default_rng(0)
    logits = rng.normal(0, 2, (5000, 4))
    labels = (logits + rng.gumbel(size=logits.shape)).argmax(1)
    assert fit_temperature(logits * temperature, labels) == pytest.approx(temperature, rel=0.05)


def test_a_few_rows_that_are_all_right_do_not_give_certainty():
    scores, labels = np.eye(2)[[0, 1, 0, 1]], np.array([0, 1, 0, 1])
    assert 0.8 < probabilities(scores, fit_temperature(scores, labels)).max() < 0.95


def test_a_tag_without_validation_examples_gets_a_lower_threshold_if_it_is_rarer():
    logits = np.array([[2.0, -9, -9], [0, -9, -9]])
    labels = np.array([[1, 0, 0], [0, 0, 0]])
    thresholds = tag_thresholds(logits, labels, np.array([0.5, 0.5, 0.5 / np.e]))
    np.testing.assert_allclose(thresholds, [1, 1, 0.6])
