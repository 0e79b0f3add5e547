import numpy as np
import pytest

from gainer_cli.training.ranking import pair_ranking, rank_correlation


def two_classes(first):
    return np.column_stack([first, 1 - np.array(first)])


def test_a_pair_counts_when_ordered_rightly_even_if_both_are_called_one_class():
    groups = np.array([7, 3, 7, 3, 5, 5, 9, 9, 1, 2, 2])
    labels = np.array([0, 1, 1, 0, 0, 1, 1, 0, 0, 1, 1])
    probabilities = two_classes([0.9, 0.1, 0.8, 0.2, 0.3, 0.6, 0.4, 0.4, 0.5, 0.1, 0.9])
    # Right, right, wrong, tied. The last two groups are no pairs.
    assert pair_ranking(labels, probabilities, groups) == 2.5 / 4
    assert pair_ranking(labels, probabilities, np.arange(11)) is None


def test_ratings_are_ordered_by_number_and_not_by_spelling():
    classes, labels = ["1 (low)", "10", "2"], np.array([0, 2, 1])
    probabilities = np.array([[0.8, 0, 0.2], [0.6, 0, 0.4], [0.9, 0.1, 0]])
    assert rank_correlation(labels, probabilities, classes) == pytest.approx(1)
    assert rank_correlation(labels, probabilities[[0, 2, 1]], classes) == pytest.approx(0.5)
    assert rank_correlation(labels, probabilities[[0, 0, 0]], classes) == 0
    assert rank_correlation(labels, probabilities, ["high", "1", "2"]) is None
