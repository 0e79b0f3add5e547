import numpy as np
import pytest
from sklearn.metrics import f1_score

from gainer_cli.training.metrics import (
    confusion,
    macro_f1_interval,
    most_confused,
    per_class,
    scores,
)

LABELS, PREDICTED = np.array([0, 0, 0, 1, 1, 2]), np.array([0, 1, 1, 1, 0, 2])
CLASSES = ["a", "b", "c", "absent"]


def test_a_worked_example():
    assert scores(LABELS, PREDICTED) == pytest.approx({"accuracy": 0.5, "macro_f1": 0.6, "n": 6})
    assert confusion(LABELS, PREDICTED, 3).toarray().tolist() == [[1, 2, 0], [1, 1, 0], [0, 0, 1]]
    first, *_, last = per_class(LABELS, PREDICTED, CLASSES)
    assert list(first.values()) == ["a", 0.5, pytest.approx(1 / 3), 0.4, 3]
    assert list(last.values()) == ["absent", 0, 0, 0, 0]
    pairs = [
        tuple(pair.values())
        for pair in most_confused(confusion(LABELS, PREDICTED, len(CLASSES)), CLASSES, 5)
    ]
    assert pairs == [("a", "b", 2), ("b", "a", 1)]
    assert most_confused(confusion(LABELS, LABELS, len(CLASSES)), CLASSES, 5) == []


def test_the_interval_of_macro_f1_is_a_bootstrap_of_the_rows():
    rng = np.random.default_rng(0)
    labels = rng.choice(3, 200, p=[0.7, 0.2, 0.1])
    predicted = np.where(rng.random(200) < 0.7, labels, rng.integers(3, size=200))
    draws = rng.integers(200, size=(400, 200))
    f1 = [f1_score(labels[rows], predicted[rows], average="macro") for rows in draws]
    expected = np.quantile(f1, [0.025, 0.975])
    np.testing.assert_allclose(macro_f1_interval(labels, predicted, 3), expected, atol=0.02)


def test_ten_right_answers_do_not_prove_a_perfect_f1():
    labels = np.arange(10) % 2
    assert macro_f1_interval(labels, labels, 2) == pytest.approx([0.7225, 1], abs=1e-3)


def test_the_f1_interval_surrounds_the_score_with_two_rows_a_class():
    rng, labels = np.random.default_rng(0), np.arange(300) // 2
    predicted = np.where(rng.random(300) < 0.75, labels, rng.integers(150, size=300))
    low, high = macro_f1_interval(labels, predicted, 150)
    assert low + 0.03 < f1_score(labels, predicted, average="macro") < high - 0.03
