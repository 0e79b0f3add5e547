"""Scores of rows that have several labels. `labels` and `given` are [rows, tags] of 0 and 1."""

from collections.abc import Sequence

import numpy as np

from gainer_cli.training.metrics import RESAMPLES, interval, spread_around
from gainer_cli.training.score_types import Intervals, OfClass, Overall


def f1(hits: np.ndarray, either: np.ndarray) -> np.ndarray:
    """`either` counts the true tags and the given ones together."""
    return 2 * hits / np.maximum(either, 1)


def scores(labels: np.ndarray, given: np.ndarray) -> Overall:
    """Accuracy is the share of rows whose tags are all right."""
    micro, macro = _means((labels & given).sum(axis=0), labels.sum(axis=0) + given.sum(axis=0))
    accuracy = float((labels == given).all(axis=1).mean())
    return {"accuracy": accuracy, "macro_f1": macro, "micro_f1": micro, "n": len(labels)}


def per_class(labels: np.ndarray, given: np.ndarray, classes: Sequence[str]) -> list[OfClass]:
    hits, true, made = (labels & given).sum(axis=0), labels.sum(axis=0), given.sum(axis=0)
    columns = (hits / np.maximum(made, 1), hits / np.maximum(true, 1), f1(hits, true + made), true)
    return [
        {"label": name, "precision": float(p), "recall": float(r), "f1": float(f), "n": int(n)}
        for name, p, r, f, n in zip(classes, *columns, strict=True)
    ]


def confusion(labels: np.ndarray, given: np.ndarray) -> np.ndarray:
    """How often the row's tag was missed while the column's was given wrongly."""
    missed, extra = ((a > b).astype(np.float32) for a, b in ((labels, given), (given, labels)))
    return (missed.T @ extra).astype(np.int64)


def intervals(labels: np.ndarray, given: np.ndarray) -> Intervals:
    """From resamples of the rows."""
    hits, either = (labels & given).astype(np.float32), labels + given.astype(np.float32)
    rng, rows = np.random.default_rng(0), len(labels)
    counts = (np.bincount(rng.integers(rows, size=rows), minlength=rows) for _ in range(RESAMPLES))
    means = [_means(each @ hits, each @ either) for each in map(np.float32, counts)]
    observed = _means(hits.sum(axis=0), either.sum(axis=0))
    micro, macro = map(spread_around, observed, zip(*means, strict=True))
    accuracy = interval(int((labels == given).all(axis=1).sum()), rows)
    return {"accuracy_interval": accuracy, "macro_f1_interval": macro, "micro_f1_interval": micro}


def _means(hits: np.ndarray, either: np.ndarray) -> tuple[float, float]:
    """Micro and macro F1. A tag that is neither true nor given anywhere is left out of the mean."""
    each = f1(hits, either)[either > 0]
    return float(f1(hits.sum(), either.sum())), float(each.mean()) if len(each) else 0.0
