"""The kind of target: one class a row, or any number of tags.

Labels are [rows] of class numbers, or [rows, tags] of 0 and 1. Whatever treats the two differently
asks `target_of(labels)`, so that a model need not know which it learns.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, cast

import numpy as np
from scipy import sparse
from scipy.special import expit, log_expit, log_softmax, logit, softmax

from gainer_cli.runtime.answering import Answering, TagAnswering
from gainer_cli.training import calibration, metrics, tag_metrics
from gainer_cli.training.score_types import Intervals, OfClass, Overall, ScoreReport

if TYPE_CHECKING:
    from torch import Tensor

PAIRS_LISTED = 5


class Target(ABC):
    """`given` are a predictor's answers, in the form of the labels."""

    exclusive: bool

    @abstractmethod
    def probabilities(self, logits: np.ndarray) -> np.ndarray: ...

    @abstractmethod
    def logits(self, probabilities: np.ndarray) -> np.ndarray: ...

    @abstractmethod
    def of_classes(self, numbers: np.ndarray, classes: int) -> np.ndarray:
        """The labels of rows that each have just that class."""

    @abstractmethod
    def indicator(self, labels: np.ndarray, classes: int) -> sparse.csr_array: ...

    @abstractmethod
    def learnt(self, labels: np.ndarray, training: np.ndarray) -> np.ndarray:
        """The rows that a model of those training labels could get right."""

    @abstractmethod
    def loss(self, logits: np.ndarray, labels: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each row's negative log-likelihood, and its slope in the logits."""

    @abstractmethod
    def network_loss(self, logits: "Tensor", labels: "Tensor") -> "Tensor": ...

    @abstractmethod
    def network_probabilities(self, logits: "Tensor", axis: int) -> "Tensor": ...

    @abstractmethod
    def sharpened(self, probabilities: "Tensor", temperature: float) -> "Tensor":
        """Of [classes, rows]."""

    @abstractmethod
    def quality(
        self, logits: np.ndarray, labels: np.ndarray, counts: np.ndarray | None = None
    ) -> float:
        """From 0 to 1, to choose among epochs and settings. `counts` weigh the rows."""

    @abstractmethod
    def answering(self, classes: list[str], training: np.ndarray) -> Answering:
        """Before calibration."""

    @abstractmethod
    def calibrated(self, answering: Answering, logits: np.ndarray, labels: np.ndarray) -> Answering:
        """On validation rows."""

    @abstractmethod
    def commonest(self, training: np.ndarray, rows: int) -> np.ndarray:
        """What is given by always answering the commonest class."""

    @abstractmethod
    def scores(self, labels: np.ndarray, given: np.ndarray) -> Overall: ...

    @abstractmethod
    def per_class(
        self, labels: np.ndarray, given: np.ndarray, classes: Sequence[str]
    ) -> list[OfClass]: ...

    @abstractmethod
    def confusion(
        self, labels: np.ndarray, given: np.ndarray, classes: int
    ) -> sparse.csr_array: ...

    @abstractmethod
    def intervals(self, labels: np.ndarray, given: np.ndarray, classes: int) -> Intervals: ...

    @abstractmethod
    def are_true(self, labels: np.ndarray, rows: np.ndarray, classes: np.ndarray) -> np.ndarray:
        """Whether each of those rows has that class."""

    def report(
        self,
        labels: np.ndarray,
        given: np.ndarray,
        classes: Sequence[str],
        pairs: int = PAIRS_LISTED,
    ) -> ScoreReport:
        rows = self.per_class(labels, given, classes)
        for row in rows:
            row["recall_interval"] = metrics.interval(round(row["recall"] * row["n"]), row["n"])
        confused = metrics.most_confused(
            self.confusion(labels, given, len(classes)), classes, pairs
        )
        overall, intervals = self.scores(labels, given), self.intervals(labels, given, len(classes))
        return cast(ScoreReport, {**overall, **intervals, "per_class": rows, "confused": confused})


class OneClass(Target):
    exclusive = True

    def are_true(self, labels: np.ndarray, rows: np.ndarray, classes: np.ndarray) -> np.ndarray:
        return labels[rows] == classes

    def probabilities(self, logits: np.ndarray) -> np.ndarray:
        return softmax(logits, axis=1)

    def logits(self, probabilities: np.ndarray) -> np.ndarray:
        return np.log(probabilities + 1e-6)

    def of_classes(self, numbers: np.ndarray, classes: int) -> np.ndarray:
        return numbers

    def indicator(self, labels: np.ndarray, classes: int) -> sparse.csr_array:
        rows = np.flatnonzero(labels >= 0)
        entries = (np.ones(len(rows), np.float32), (rows, labels[rows]))
        return sparse.csr_array(entries, (len(labels), classes))

    def learnt(self, labels: np.ndarray, training: np.ndarray) -> np.ndarray:
        return np.flatnonzero(np.isin(labels, training))

    def loss(self, logits: np.ndarray, labels: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        log_p, right = log_softmax(logits, axis=1), (np.arange(len(labels)), labels)
        slope = np.exp(log_p)
        slope[right] -= 1
        return -log_p[right], slope

    def network_loss(self, logits: "Tensor", labels: "Tensor") -> "Tensor":
        from torch.nn.functional import cross_entropy

        return cross_entropy(logits, labels)

    def network_probabilities(self, logits: "Tensor", axis: int) -> "Tensor":
        return logits.softmax(axis)

    def sharpened(self, probabilities: "Tensor", temperature: float) -> "Tensor":
        return (probabilities.clamp(min=1e-12).log() / temperature).softmax(0)

    def quality(
        self, logits: np.ndarray, labels: np.ndarray, counts: np.ndarray | None = None
    ) -> float:
        counts = np.ones(len(labels)) if counts is None else counts
        return float(counts @ (logits.argmax(axis=1) == labels) / (counts.sum() or 1))

    def answering(self, classes: list[str], training: np.ndarray) -> Answering:
        return Answering(classes, calibration.class_shares(training, len(classes)), 1.0)

    def calibrated(self, answering: Answering, logits: np.ndarray, labels: np.ndarray) -> Answering:
        return replace(answering, temperature=calibration.fit_temperature(logits, labels))

    def commonest(self, training: np.ndarray, rows: int) -> np.ndarray:
        return np.full(rows, np.bincount(training).argmax())

    def scores(self, labels: np.ndarray, given: np.ndarray) -> Overall:
        return metrics.scores(labels, given)

    def per_class(
        self, labels: np.ndarray, given: np.ndarray, classes: Sequence[str]
    ) -> list[OfClass]:
        return metrics.per_class(labels, given, classes)

    def confusion(self, labels: np.ndarray, given: np.ndarray, classes: int) -> sparse.csr_array:
        return metrics.confusion(labels, given, classes)

    def intervals(self, labels: np.ndarray, given: np.ndarray, classes: int) -> Intervals:
        return {
            "accuracy_interval": metrics.interval(int((labels == given).sum()), len(labels)),
            "macro_f1_interval": metrics.macro_f1_interval(labels, given, classes),
        }


class Tags(Target):
    exclusive = False

    def are_true(self, labels: np.ndarray, rows: np.ndarray, classes: np.ndarray) -> np.ndarray:
        return labels[rows, classes] > 0

    def probabilities(self, logits: np.ndarray) -> np.ndarray:
        return expit(logits)

    def logits(self, probabilities: np.ndarray) -> np.ndarray:
        return logit(probabilities.clip(1e-4, 1 - 1e-4))

    def of_classes(self, numbers: np.ndarray, classes: int) -> np.ndarray:
        return (numbers[:, None] == np.arange(classes)).astype(np.int8)

    def indicator(self, labels: np.ndarray, classes: int) -> sparse.csr_array:
        return sparse.csr_array(labels > 0, dtype=np.float32)

    def learnt(self, labels: np.ndarray, training: np.ndarray) -> np.ndarray:
        return np.arange(len(labels))

    def loss(self, logits: np.ndarray, labels: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        return -log_expit(np.where(labels, logits, -logits)).sum(axis=1), expit(logits) - labels

    def network_loss(self, logits: "Tensor", labels: "Tensor") -> "Tensor":
        """Summed over the tags, so that one learning rate and weight decay suit both kinds."""
        from torch.nn.functional import binary_cross_entropy_with_logits

        summed = binary_cross_entropy_with_logits(logits, labels.to(logits), reduction="sum")
        return summed / len(labels)

    def network_probabilities(self, logits: "Tensor", axis: int) -> "Tensor":
        return logits.sigmoid()

    def sharpened(self, probabilities: "Tensor", temperature: float) -> "Tensor":
        """Left as they are, since sharpening would switch the rare tags off."""
        return probabilities

    def quality(
        self, logits: np.ndarray, labels: np.ndarray, counts: np.ndarray | None = None
    ) -> float:
        """Micro F1 at the best threshold, since thresholds are chosen afterwards."""
        return calibration.best_threshold(logits.ravel(), labels.ravel())[1]

    def answering(self, classes: list[str], training: np.ndarray) -> Answering:
        prior = (training.sum(axis=0) / max(len(training), 1)).tolist()
        return TagAnswering(classes, prior, 1.0, thresholds=[0.5] * len(classes))

    def calibrated(self, answering: Answering, logits: np.ndarray, labels: np.ndarray) -> Answering:
        """A tag that no row has goes by its name, and keeps the threshold that it came with."""
        shares = np.array(answering.prior)
        known = (shares > 0) | labels.any(axis=0)
        if not known.any():
            return answering
        assert isinstance(answering, TagAnswering)
        labels = labels[:, known]
        temperature, offset = calibration.fit_sigmoid(logits[:, known], labels)
        alone = logits / temperature + offset
        rivalry = calibration.fit_rivalry(alone[:, known], answering.crowding(alone), labels)
        offsets, cuts = [offset] * len(known), np.full(len(known), offset)
        fitted = replace(
            answering, temperature=temperature, offsets=offsets, rivalry=rivalry or None
        )
        scaled = fitted.calibrated(logits)[:, known]
        cuts[known] = calibration.tag_thresholds(scaled, labels, shares[known])
        return replace(fitted, thresholds=expit(cuts).tolist())

    def commonest(self, training: np.ndarray, rows: int) -> np.ndarray:
        return self.of_classes(np.full(rows, training.sum(axis=0).argmax()), training.shape[1])

    def scores(self, labels: np.ndarray, given: np.ndarray) -> Overall:
        return tag_metrics.scores(labels, given)

    def per_class(
        self, labels: np.ndarray, given: np.ndarray, classes: Sequence[str]
    ) -> list[OfClass]:
        return tag_metrics.per_class(labels, given, classes)

    def confusion(self, labels: np.ndarray, given: np.ndarray, classes: int) -> sparse.csr_array:
        return sparse.csr_array(tag_metrics.confusion(labels, given))

    def intervals(self, labels: np.ndarray, given: np.ndarray, classes: int) -> Intervals:
        return tag_metrics.intervals(labels, given)


ONE_CLASS, TAGS = OneClass(), Tags()


def target_of(labels: "np.ndarray | Tensor") -> Target:
    return TAGS if labels.ndim == 2 else ONE_CLASS


def label_loss(logits: "Tensor", labels: "Tensor") -> "Tensor":
    return target_of(labels).network_loss(logits, labels)
