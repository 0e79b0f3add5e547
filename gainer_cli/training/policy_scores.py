"""What a model's answers are worth when some are withheld, and some texts belong to no class."""

import numpy as np

from gainer_cli.runtime.answering import WITHHELD, Answering, LevelAnswering
from gainer_cli.training.metrics import interval

ABOVE_A_LEAF = -2  # an answer that is given, and equals no label
# Each share by its name, and its 95% interval under NAME_interval. A share of no rows is None.
PolicyScores = dict[str, float | list[float] | None]


def _shares(
    labels: np.ndarray, given: np.ndarray, other: int | None, covered: np.ndarray | None = None
) -> PolicyScores:
    """A text counts as answered if it gets a class that is not `other`, or at least one tag.

    In a hierarchy, `covered` marks the rows whose answer is an ancestor of their label.
    """
    if labels.ndim == 2:
        right = (labels & given).sum()
        counts = {
            "answered": (given.any(axis=1).sum(), len(labels)),
            "precision": (right, given.sum()),
            "in_scope_recall": (right, labels.sum()),
        }
    else:
        answered, in_scope = (given != WITHHELD) & (given != other), labels != other
        right = (answered & ((given == labels) | (False if covered is None else covered))).sum()
        counts = {
            "answered": (answered.sum(), len(labels)),
            "precision": (right, answered.sum()),
            "in_scope_recall": (right, in_scope.sum()),
        }
        if other is not None:
            counts["other_caught"] = ((~in_scope & ~answered).sum(), (~in_scope).sum())
    scores: PolicyScores = {}
    for name, (part, whole) in counts.items():
        scores[name] = float(part / whole) if whole else None
        scores[f"{name}_interval"] = interval(int(part), int(whole))
    return scores


def policy_scores(
    answering: Answering, labels: np.ndarray, given: np.ndarray, other: int | None
) -> PolicyScores:
    """Score a model's answers. Labels that are new to the model follow its classes' numbers."""
    if not isinstance(answering, LevelAnswering):
        return _shares(labels, given, other)
    leaves, covered = len(answering.classes), np.zeros(len(labels), bool)
    is_inner = given >= leaves
    rows = np.flatnonzero(is_inner & (labels < leaves))
    covered[rows] = answering.tree.are_above(given[rows], labels[rows])
    scores = _shares(labels, np.where(is_inner, ABOVE_A_LEAF, given), other, covered)
    ends = interval(int(is_inner.sum()), len(labels))
    return scores | {"backed_off": float(is_inner.mean()), "backed_off_interval": ends}
