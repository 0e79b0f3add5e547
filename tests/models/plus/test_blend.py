import numpy as np
from scipy.special import expit, softmax

from gainer_cli.models.plus.blend import blend_weights


def drawn_from(weights, rows):
    rng = np.random.default_rng(0)
    logits = rng.normal(size=(len(weights), rows, 4))
    probabilities = softmax(np.tensordot(weights, logits, 1), axis=1)
    return list(logits), (rng.random((rows, 1)) > probabilities.cumsum(1)).sum(1)


def test_many_rows_recover_the_weights_that_drew_their_labels():
    weights = blend_weights(*drawn_from([2.0, 0.5, 0.0], 20_000), prior=[1, 1, 1], doubt=1)
    np.testing.assert_allclose(weights, [2.0, 0.5, 0.0], atol=0.08)


def test_a_firm_prior_keeps_its_ratios_against_a_few_rows():
    first, second = blend_weights(*drawn_from([0.0, 3.0], 10), prior=[4, 1], doubt=0.02)
    assert 3.9 < first / second < 4


def test_rows_that_are_all_right_leave_the_weights_finite():
    (weight,) = blend_weights([np.eye(3)], np.arange(3), prior=[1], doubt=1)
    assert 1 < weight < 10


def test_tags_recover_their_weights_though_the_experts_miss_an_offset():
    rng = np.random.default_rng(0)
    logits = rng.normal(-1, 1, size=(2, 5000, 4))
    tags = rng.random((5000, 4)) < expit(np.tensordot([2.0, 0.5], logits, 1) + 2)
    weights = blend_weights(list(logits), tags.astype(np.int8), prior=[1, 1], doubt=1)
    np.testing.assert_allclose(weights, [2.0, 0.5], atol=0.08)
