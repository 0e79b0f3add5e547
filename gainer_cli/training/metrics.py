"""Scores, as fractions from 0 to 1."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from gainer_cli.runtime.hierarchy import Hierarchy
from gainer_cli.runtime.trust import wilson_bounds
from gainer_cli.training.score_types import Confusion, OfClass, OfLevel, Overall

Z_95 = 1.96
RESAMPLES = 500


def confusion(labels: np.ndarray, predicted: np.ndarray, classes: int) -> sparse.csr_array:
    """Row: the true class. Column: the predicted one."""
    entries = (np.ones(len(labels), np.int64), (labels, predicted))
    return sparse.csr_array(entries, shape=(classes, classes))


def scores(labels: np.ndarray, predicted: np.ndarray) -> Overall:
    from sklearn.metrics import f1_score

    return {
        "accuracy": float(np.mean(labels == predicted)),
        "macro_f1": float(f1_score(labels, predicted, average="macro", zero_division=0)),
        "n": len(labels),
    }


def roc_auc(labels: np.ndarray, probabilities: np.ndarray) -> float:
    """Return the mean over the classes or tags that some rows have, each against the rest."""
    from sklearn.metrics import roc_auc_score

    has = labels if labels.ndim == 2 else labels[:, None] == np.arange(probabilities.shape[1])
    varying = np.flatnonzero(has.any(axis=0) & ~has.all(axis=0))
    areas = [roc_auc_score(has[:, c], probabilities[:, c]) for c in varying]
    return float(np.mean(areas)) if areas else 0.5


def auc_if_wanted(labels: np.ndarray, probabilities: np.ndarray, measure: str) -> dict[str, float]:
    is_binary = labels.ndim == 1 and probabilities.shape[1] == 2 and bool(np.ptp(labels))
    return {"roc_auc": roc_auc(labels, probabilities)} if is_binary or measure == "roc_auc" else {}


def per_class(labels: np.ndarray, predicted: np.ndarray, classes: Sequence[str]) -> list[OfClass]:
    from sklearn.metrics import precision_recall_fscore_support

    columns = precision_recall_fscore_support(
        labels, predicted, labels=range(len(classes)), average=None, zero_division=0
    )
    return [
        {"label": name, "precision": float(p), "recall": float(r), "f1": float(f), "n": int(n)}
        for name, p, r, f, n in zip(classes, *columns, strict=True)
    ]


def most_confused(
    confusion: sparse.csr_array, classes: Sequence[str], pairs: int
) -> list[Confusion]:
    counts = confusion.tocoo()
    wrong = np.flatnonzero(counts.row != counts.col)
    return [
        {
            "label": classes[counts.row[i]],
            "predicted": classes[counts.col[i]],
            "n": int(counts.data[i]),
        }
        for i in wrong[np.argsort(-counts.data[wrong], kind="stable")[:pairs]]
    ]


def level_scores(tree: Hierarchy, labels: Sequence[str], given: Sequence[str]) -> list[OfLevel]:
    found: list[OfLevel] = []
    for depth in range(1, tree.depth + 1):
        pairs = [
            pair for pair in zip(labels, given, strict=True) if tree.depth_of(pair[0]) >= depth
        ]
        if n := len(pairs):
            right = sum(
                tree.cut(label, depth) == tree.cut(answer, depth) for label, answer in pairs
            )
            ends = interval(right, n)
            found.append({"level": depth, "accuracy": right / n, "accuracy_interval": ends, "n": n})
    return found


def interval(right: int, rows: int) -> list[float]:
    """Wilson's 95% interval of a share."""
    return np.clip(wilson_bounds(right, rows, Z_95), 0, 1).tolist() if rows else [0.0, 1.0]


def macro_f1_interval(labels: np.ndarray, predicted: np.ndarray, classes: int) -> list[float]:
    """From resamples of the rows, drawn as counts of the confusion matrix."""
    if (labels == predicted).all():  # then every resample is perfect, however few the rows are
        return interval(len(labels), len(labels))
    cells = confusion(labels, predicted, classes).tocoo()

    def macro_f1(counts: np.ndarray) -> float:
        right = np.bincount(cells.row, counts * (cells.row == cells.col), classes)
        either = np.bincount(cells.row, counts, classes) + np.bincount(cells.col, counts, classes)
        return (2 * right[either > 0] / either[either > 0]).mean()

    rng, shares = np.random.default_rng(0), cells.data / len(labels)
    resampled = [macro_f1(rng.multinomial(len(labels), shares)) for _ in range(RESAMPLES)]
    return spread_around(macro_f1(cells.data), resampled)


def spread_around(score: float, resampled: Sequence[float]) -> list[float]:
    """Their middle 95%, moved onto the score. With few rows a class, resampling lowers F1."""
    low, middle, high = np.quantile(resampled, [0.025, 0.5, 0.975])
    return np.clip([score + low - middle, score + high - middle], 0, 1).tolist()
