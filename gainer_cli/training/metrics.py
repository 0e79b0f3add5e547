"""Scores, as fractions from 0 to 1."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy import sparse


def confusion(labels: np.ndarray, predicted: np.ndarray, classes: int) -> sparse.csr_array:
    """Row: the true class. Column: the predicted one."""
    entries = (np.ones(len(labels), np.int64), (labels, predicted))
    return sparse.csr_array(entries, shape=(classes, classes))


def scores(labels: np.ndarray, predicted: np.ndarray) -> dict[str, Any]:
    from sklearn.metrics import f1_score

    return {
        "accuracy": float(np.mean(labels == predicted)),
        "macro_f1": float(f1_score(labels, predicted, average="macro", zero_division=0)),
        "n": len(labels),
    }


def per_class(
    labels: np.ndarray, predicted: np.ndarray, classes: Sequence[str]
) -> list[dict[str, Any]]:
    from sklearn.metrics import precision_recall_fscore_support

    columns = precision_recall_fscore_support(
        labels, predicted, labels=range(len(classes)), average=None, zero_division=0
    )
    return [
        {"label": name, "precision": float(p), "recall": float(r), "f1": float(f), "n": int(n)}
        for name, p, r, f, n in zip(classes, *columns, strict=True)
    ]


def most_confused(
    labels: np.ndarray, predicted: np.ndarray, classes: Sequence[str], pairs: int = 5
) -> list[dict[str, Any]]:
    wrong = labels != predicted
    counts = confusion(labels[wrong], predicted[wrong], len(classes)).tocoo()
    return [
        {
            "label": classes[counts.row[i]],
            "predicted": classes[counts.col[i]],
            "n": int(counts.data[i]),
        }
        for i in np.argsort(-counts.data, kind="stable")[:pairs]
    ]


def report(labels: np.ndarray, predicted: np.ndarray, classes: Sequence[str]) -> dict[str, Any]:
    return scores(labels, predicted) | {
        "per_class": per_class(labels, predicted, classes),
        "confused": most_confused(labels, predicted, classes),
    }
