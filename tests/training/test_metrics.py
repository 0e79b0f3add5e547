import numpy as np
import pytest

from gainer_cli.training.metrics import confusion, most_confused, per_class, scores

LABELS, PREDICTED = np.array([0, 0, 0, 1, 1, 2]), np.array([0, 1, 1, 1, 0, 2])
CLASSES = ["a", "b", "c", "absent"]


def test_a_worked_example():
    assert scores(LABELS, PREDICTED) == pytest.approx({"accuracy": 0.5, "macro_f1": 0.6, "n": 6})
    assert confusion(LABELS, PREDICTED, 3).toarray().tolist() == [[1, 2, 0], [1, 1, 0], [0, 0, 1]]
    first, *_, last = per_class(LABELS, PREDICTED, CLASSES)
    assert list(first.values()) == ["a", 0.5, pytest.approx(1 / 3), 0.4, 3]
    assert list(last.values()) == ["absent", 0, 0, 0, 0]
    pairs = [tuple(pair.values()) for pair in most_confused(LABELS, PREDICTED, CLASSES)]
    assert pairs == [("a", "b", 2), ("b", "a", 1)]
    assert most_confused(LABELS, LABELS, CLASSES) == []
