"""From scores to answers. Every caller's answers are made here."""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from .bundle import Bundle
from .errors import RequestError
from .record import Record
from .scores import Scores
from .trust import Familiarity, TrackRecord

DECIMALS = 4
WITHHELD = -1  # stands in place of a class that is not given


def softmax(logits: np.ndarray) -> np.ndarray:
    probabilities = logits.astype(np.float64)
    probabilities -= probabilities.max(axis=1, keepdims=True)
    np.exp(probabilities, out=probabilities)
    return probabilities / probabilities.sum(axis=1, keepdims=True)


def _sigmoid(logits: np.ndarray) -> np.ndarray:
    return (1 + np.tanh(logits / 2)) / 2


@dataclass(frozen=True)
class Request:
    """How many classes to give for each row, and when to give none.

    threshold   none below this confidence
    reject      none below this familiarity, which loses about that share of genuine rows
    precision   only those of which this share can be expected to be right
    """

    top_k: int = 1
    threshold: float = 0.0
    reject: float | None = None
    precision: float | None = None

    def __post_init__(self) -> None:
        if self.top_k < 1:
            raise RequestError(f"top_k is {self.top_k}. Give 1 or more.")
        for name in ("threshold", "reject", "precision"):
            if not 0 <= (value := getattr(self, name) or 0) <= 1:
                raise RequestError(f"{name} is {value}. Give a number from 0 to 1.")


@dataclass(frozen=True)
class Answers:
    """`ranked` and `confidence` are [rows, top_k]. A class that is not given is WITHHELD.

    A row that is `empty` gets no class, and no confidence in the columns.
    """

    scores: Scores
    empty: np.ndarray
    probabilities: np.ndarray
    ranked: np.ndarray
    confidence: np.ndarray
    familiarity: np.ndarray | None = None

    @property
    def given(self) -> np.ndarray:
        """Return the answers in the form of labels."""
        return self.ranked[:, 0]

    def claims(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Return the row, class and confidence of each label that the answers give."""
        return np.arange(len(self.ranked)), self.ranked[:, 0], self.confidence[:, 0]

    def margins(self) -> np.ndarray:
        """Return how far each row is from getting another answer."""
        return np.diff(np.partition(self.probabilities, -2)[:, -2:])[:, 0]

    def columns(self, labels: list[Any], withheld: Any = None) -> dict[str, list[Any]]:
        """Return `predicted` and `confidence`, then `predicted_2` and `confidence_2`, and so on."""
        named = np.array([*labels, withheld], dtype=object)[self.ranked]
        confidence, columns = self.confidence.astype(object), {}
        confidence[self.empty] = None
        for rank in range(self.ranked.shape[1]):
            suffix = f"_{rank + 1}" if rank else ""
            columns[f"predicted{suffix}"] = named[:, rank].tolist()
            columns[f"confidence{suffix}"] = confidence[:, rank].tolist()
        if self.familiarity is not None:
            columns["familiarity"] = self.familiarity.tolist()
        return columns


@dataclass(frozen=True)
class TagAnswers(Answers):
    """`ranked` lists every tag, likeliest first."""

    thresholds: list[float] | None = None

    @property
    def given(self) -> np.ndarray:
        given = np.zeros(self.probabilities.shape, np.int8)
        given[self.claims()[:2]] = 1
        return given

    def claims(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        made = self.ranked != WITHHELD
        return np.nonzero(made)[0], self.ranked[made], self.confidence[made]

    def margins(self) -> np.ndarray:
        return abs(self.probabilities - np.array(self.thresholds)).min(axis=1)

    def columns(self, labels: list[Any], withheld: Any = None) -> dict[str, list[Any]]:
        """Return `predicted` and `confidence`, with a list for each row."""
        rows, tags, confidence = self.claims()
        starts = np.searchsorted(rows, np.arange(len(self.ranked)))
        flat = {"predicted": np.array(labels, object)[tags], "confidence": confidence}
        columns = {n: [part.tolist() for part in np.split(a, starts)[1:]] for n, a in flat.items()}
        return columns | (
            {} if self.familiarity is None else {"familiarity": self.familiarity.tolist()}
        )


@dataclass(frozen=True)
class Answering(Record):
    """A row that the model does not recognise gets `prior`, each class's share of the labels.

    values    the classes as Python was given them
    offsets   added to the logits: a sigmoid's, or the weights of classes that were not trained with
    trims_mail  whether the model learnt from a mail's new message alone. Older ones read it all.
    """

    classes: list[str]
    prior: list[float]
    temperature: float
    values: list[Any] | None = None
    offsets: list[float] | None = None
    record: TrackRecord | None = None
    familiarity: Familiarity | None = None
    trims_mail: bool | None = field(default=None, kw_only=True)

    @classmethod
    def read(cls, bundle: Bundle) -> "Answering":
        if cls is Answering and bundle.has("thresholds.json"):
            return TagAnswering.read(bundle)
        return super().read(bundle)

    def __call__(
        self, scores: Scores, request: Request, empty: np.ndarray | None = None
    ) -> Answers:
        """Turn scores into answers. `empty` marks the rows that hold nothing to classify."""
        empty = np.zeros(len(scores.logits), bool) if empty is None else empty
        return self._answers(replace(scores, recognised=scores.recognised & ~empty), request, empty)

    def _answers(self, scores: Scores, request: Request, empty: np.ndarray) -> Answers:
        probabilities = softmax(self.calibrated(scores.logits))
        probabilities[~scores.recognised] = self.prior
        if request.top_k == 1:
            ranked = probabilities.argmax(axis=1)[:, None]
        else:
            ranked = np.argsort(-probabilities, kind="stable")[:, : request.top_k]
        confidence = np.take_along_axis(probabilities, ranked, axis=1).round(DECIMALS)
        given, familiarity = self._allowed(scores, confidence[:, :1], request)
        given = given & (confidence >= request.threshold) & ~empty[:, None]
        ranked = np.where(given, ranked, WITHHELD)
        return Answers(scores, empty, probabilities, ranked, confidence, familiarity)

    def calibrated(self, logits: np.ndarray) -> np.ndarray:
        return logits.astype(np.float64) / self.temperature + np.array(self.offsets or 0.0)

    def _allowed(
        self, scores: Scores, confidence: np.ndarray, request: Request
    ) -> tuple[np.ndarray, np.ndarray | None]:
        """Return where `precision` and `reject` allow an answer, and the familiarity if needed."""
        given = np.ones(confidence.shape, bool)
        if request.precision is not None:
            given &= confidence >= self._record().threshold_for(request.precision)
        if request.reject is None:
            return given, None
        familiarity = self._familiarity(request.reject)(scores).round(DECIMALS)
        return given & (familiarity[:, None] >= request.reject), familiarity

    def column_names(self, request: Request) -> list[str]:
        """Return the names of the added columns, or refuse a request that the model cannot meet."""
        signals = np.empty((0, len(self.familiarity.weights) if self.familiarity else 1))
        nothing = Scores(np.empty((0, len(self.classes))), np.empty(0, bool), signals=signals)
        return list(self(nothing, request).columns(self.classes))

    def _record(self) -> TrackRecord:
        if self.record is None:
            raise RequestError(
                "A precision is promised from held-back predictions, and this model has none: it "
                "had too few labels, split=all, or an earlier release fitted it. Fit it again on "
                "enough labelled rows, or use a threshold."
            )
        return self.record

    def _familiarity(self, share: float) -> Familiarity:
        if self.familiarity is None:
            raise RequestError(
                "Familiarity is measured against held-back rows, and this model has none: it had "
                "too few labels, split=all, or an earlier release fitted it. Fit it again on at "
                "least 20 labelled rows, not counting those that `suggest` picked."
            )
        self.familiarity.check(share)
        return self.familiarity


@dataclass(frozen=True)
class TagAnswering(Answering):
    """A row gets each tag whose probability reaches its threshold, and none if unrecognised.

    separator   joins a row's tags in a cell
    columns     the tags in the order of the 0/1 matrix that Python was given, if it was one
    rivalry     how much a row's tags lower each other where together they expect too many
    """

    thresholds: list[float] = field(default_factory=list)
    separator: str = ";"
    columns: list[int] | None = None
    rivalry: float | None = None

    def calibrated(self, logits: np.ndarray) -> np.ndarray:
        alone = super().calibrated(logits)
        return alone - self.rivalry * self.crowding(alone) if self.rivalry else alone

    def crowding(self, logits: np.ndarray) -> np.ndarray:
        """Return log (1 + the tags that a row expects) / (1 + the tags of an average row)."""
        return np.log1p(_sigmoid(logits).sum(axis=1, keepdims=True)) - np.log1p(sum(self.prior))

    def _answers(self, scores: Scores, request: Request, empty: np.ndarray) -> Answers:
        if request.top_k > 1:
            raise RequestError(
                "This model gives every tag that applies, so top_k does not. Drop it."
            )
        probabilities = _sigmoid(self.calibrated(scores.logits))
        probabilities[~scores.recognised] = self.prior
        ranked = np.argsort(-probabilities, kind="stable")
        sorted_probabilities = np.take_along_axis(probabilities, ranked, axis=1)
        confidence = sorted_probabilities.round(DECIMALS)
        given, familiarity = self._allowed(scores, confidence, request)
        given &= sorted_probabilities >= np.array(self.thresholds)[ranked]
        given &= (confidence >= request.threshold) & scores.recognised[:, None]
        ranked = np.where(given, ranked, WITHHELD)
        return TagAnswers(
            scores, empty, probabilities, ranked, confidence, familiarity, self.thresholds
        )
