"""The linear classifiers that the models without a network share."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np
from scipy import sparse

from gainer_cli.limits import require_memory
from gainer_cli.models.base import TrainingData
from gainer_cli.models.margins import RowBlocks, fit_margins
from gainer_cli.progress import track
from gainer_cli.runtime.record import Record
from gainer_cli.threads import one_at_a_time
from gainer_cli.training.targets import target_of

Matrix: TypeAlias = np.ndarray | sparse.csr_array
Loss = Literal["hinge", "logistic"]

# Above this many classes or tags, weights are sparse and no class is trained against all rows.
MANY_CLASSES = 200
UNSEEN_CLASS_SCORE = -30.0
# The bias of a tag that no row has, or every row. It should not swamp a blend or a calibration.
SUREST = {"hinge": 2, "logistic": 12}
BYTES_PER_WEIGHT = 32  # liblinear's own, its copy for Python, and ours


@dataclass(frozen=True)
class LinearClassifier(Record):
    """scores = x W + b"""

    weight: np.ndarray
    bias: np.ndarray

    @classmethod
    def fit(
        cls,
        x: Matrix,
        labels: np.ndarray,
        classes: int,
        loss: Loss,
        c: float,
        weights: np.ndarray | None = None,
    ) -> "LinearClassifier":
        if not target_of(labels).exclusive:
            return cls._of_tags(x, labels, loss, c, weights)
        from sklearn.linear_model import LogisticRegression
        from sklearn.svm import LinearSVC

        require_memory(
            BYTES_PER_WEIGHT * x.shape[1] * classes,
            f"A linear model of {x.shape[1]:,} features and {classes:,} classes",
            "Use model=gainer-plus, which keeps its weights sparse for many classes.",
        )
        if weights is not None and not weights.all():
            x, labels, weights = x[weights > 0], labels[weights > 0], weights[weights > 0]
        weight = np.zeros((x.shape[1], classes), np.float32)
        bias = np.full(classes, UNSEEN_CLASS_SCORE, np.float32)
        seen = np.unique(labels)
        bias[seen] = 0
        if len(seen) > 1:
            svm = LinearSVC(C=c, dual=True, tol=1e-2, max_iter=200, random_state=0)
            logistic = LogisticRegression(max_iter=300)
            # scikit-learn 1.10 replaces C with its inverse, alpha.
            logistic.set_params(**{"alpha": 1 / c} if hasattr(logistic, "alpha") else {"C": c})
            solver = svm if loss == "hinge" else logistic
            with one_at_a_time(), warnings.catch_warnings(action="ignore", category=UserWarning):
                solver.fit(x, labels, weights)
            signs = np.array([-0.5, 0.5]) if len(seen) == 2 else 1
            weight[:, seen], bias[seen] = solver.coef_.T * signs, solver.intercept_ * signs
        return cls(weight, bias)

    @classmethod
    def of_blocks(
        cls, x: RowBlocks, labels: np.ndarray, classes: int, costs: np.ndarray
    ) -> "LinearClassifier":
        """The SVM of `fit`, for more rows than liblinear, which copies them twice, has room for."""
        target = target_of(labels)
        weight, bias = fit_margins(x, target.indicator(labels, classes).toarray(), costs)
        scale = np.float32(0.5 if target.exclusive and classes == 2 else 1)
        return cls(scale * weight, scale * bias)

    @classmethod
    def _of_tags(
        cls, x: Matrix, labels: np.ndarray, loss: Loss, c: float, weights: np.ndarray | None
    ) -> "LinearClassifier":
        """Each tag against the rest."""
        x = x.astype(np.float64) if loss == "hinge" else x  # or liblinear converts it for each tag
        fits = [cls.fit(x, tag, 2, loss, c, weights) for tag in track(labels.T, "Fitting tags")]
        return cls.joined(fits, loss)

    @classmethod
    def joined(cls, fits: Sequence["LinearClassifier"], loss: Loss) -> "LinearClassifier":
        """A column for each of these classifiers of one tag against the rest."""
        biases = np.clip([fit.bias[1] - fit.bias[0] for fit in fits], -SUREST[loss], SUREST[loss])
        return cls(np.column_stack([fit.weight[:, 1] - fit.weight[:, 0] for fit in fits]), biases)

    def __call__(self, x: Matrix) -> np.ndarray:
        return x @ self.weight + self.bias


def fit_best(
    x: Matrix,
    validation_x: Matrix,
    data: TrainingData,
    classes: int,
    loss: Loss,
    grid: Sequence[float],
) -> tuple[LinearClassifier, float]:
    """The classifier whose C scores best on validation data, and that C. Ties go to the first."""
    if not len(data.validation):
        grid = [data.choices.get("c", grid[0])]
    labels, counts = data.validation_labels, data.validation_weights
    return max(
        ((LinearClassifier.fit(x, data.labels, classes, loss, c, data.weights), c) for c in grid),
        key=lambda fit: target_of(labels).quality(fit[0](validation_x), labels, counts),
    )
