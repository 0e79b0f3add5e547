"""What a model's answers are worth when some are withheld, and some texts belong to no class."""

import numpy as np

from gainer_cli.runtime.answering import WITHHELD
from gainer_cli.training.metrics import interval

# Each share by its name, and its 95% interval under NAME_interval. A share of no rows is None.
PolicyScores = dict[str, float | list[float] | None]


def policy_scores(labels: np.ndarray, given: np.ndarray, other: int | None) -> PolicyScores:
    """A text counts as answered if it gets a class that is not `other`, or at least one tag."""
    if labels.ndim == 2:
        right = (labels & given).sum()
        counts = {
            "answered": (given.any(axis=1).sum(), len(labels)),
            "precision": (right, given.sum()),
            "in_scope_recall": (right, labels.sum()),
        }
    else:
        answered, in_scope = (given != WITHHELD) & (given != other), labels != other
        right = (answered & (given == labels)).sum()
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
