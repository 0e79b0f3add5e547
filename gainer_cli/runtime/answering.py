"""From scores to answers. Every caller's answers are made here."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from .bundle import Bundle
from .errors import RequestError
from .hierarchy import BackOff, Hierarchy, deepest
from .record import Record
from .rows import Rows
from .scores import Scores, margins
from .trust import Familiarity, TrackRecord, signals_of
from .wording import Wording

DECIMALS = 4
WITHHELD = -1  # stands in place of a class that is not given
EMPTY, UNSURE, UNFAMILIAR = "empty", "unsure", "unfamiliar"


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

    Where `reject` or `precision` is None, the model's policy decides. A value of 0 switches it off.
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
class Policy(Record):
    """The promises that `fit` was asked for, which hold unless a request names others."""

    precision: float | None = None
    reject: float | None = None


@dataclass(frozen=True)
class OtherClass(Record):
    """The class that means "none of these". Its logit gains `offset` + signals · `weights`.

    No set of examples covers all other texts, so a text that is near no class's examples is
    likelier to be one.
    """

    index: int
    offset: float = 0.0
    weights: list[float] | None = None

    def added_to(self, logits: np.ndarray, scores: Scores) -> np.ndarray:
        gain = signals_of(scores) @ np.array(self.weights) if self.weights else 0
        logits[:, self.index] += self.offset + gain
        return logits


@dataclass(frozen=True)
class Answers:
    """`ranked` and `confidence` are [rows, top_k]. A class that is not given is WITHHELD.

    A row that is `empty` gets no class, and no confidence in the columns. Where answers can be
    withheld, `guesses` has them all, and `reasons` says for each row why it has none, if so. In a
    hierarchy, the numbers beyond the classes stand for the `inner` nodes.
    """

    scores: Scores
    empty: np.ndarray
    probabilities: np.ndarray
    ranked: np.ndarray
    confidence: np.ndarray
    familiarity: np.ndarray | None = None
    guesses: "Answers | None" = None
    reasons: np.ndarray | None = None
    inner: Sequence[str] = ()

    @property
    def given(self) -> np.ndarray:
        """Return the answers in the form of labels."""
        return self.ranked[:, 0]

    def claims(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Return the row, class and confidence of each label that the answers give."""
        return np.arange(len(self.ranked)), self.ranked[:, 0], self.confidence[:, 0]

    def margins(self) -> np.ndarray:
        """Return how far each row is from getting another answer."""
        return margins(self.probabilities)

    def columns(self, labels: list[Any], withheld: Any = None) -> dict[str, list[Any]]:
        """Return `predicted` and `confidence`, then `predicted_2` and `confidence_2`, and so on."""
        named = np.array([*labels, *self.inner, withheld], dtype=object)[self.ranked]
        confidence, columns = self.confidence.astype(object), {}
        confidence[self.empty] = None
        for rank in range(self.ranked.shape[1]):
            suffix = f"_{rank + 1}" if rank else ""
            columns[f"predicted{suffix}"] = named[:, rank].tolist()
            columns[f"confidence{suffix}"] = confidence[:, rank].tolist()
        return columns | self._trust_columns(labels, withheld)

    def _trust_columns(self, labels: list[Any], withheld: Any) -> dict[str, list[Any]]:
        columns = {} if self.familiarity is None else {"familiarity": self.familiarity.tolist()}
        if self.guesses and self.reasons is not None:
            columns["guess"] = self.guesses.columns(labels, withheld)["predicted"]
            columns["withheld"] = [reason or withheld for reason in self.reasons.tolist()]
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
        return columns | self._trust_columns(labels, withheld)


@dataclass(frozen=True)
class Answering(Record):
    """A row that the model does not recognise gets `prior`, each class's share of the labels.

    values    the classes as Python was given them
    offsets   added to the logits: a sigmoid's, or the weights of classes that were not trained with
    trims_mail  whether the model learnt from a mail's new message alone. Older ones read it all.
    unfamiliar  the share that a precision alone rejects. Older models reject nothing then.
    """

    classes: list[str]
    prior: list[float]
    temperature: float
    values: list[Any] | None = None
    offsets: list[float] | None = None
    record: TrackRecord | None = None
    familiarity: Familiarity | None = None
    trims_mail: bool | None = field(default=None, kw_only=True)
    policy: Policy | None = field(default=None, kw_only=True)
    other: OtherClass | None = field(default=None, kw_only=True)
    wording: Wording | None = field(default=None, kw_only=True)
    unfamiliar: float | None = field(default=None, kw_only=True)

    @classmethod
    def read(cls, bundle: Bundle) -> "Answering":
        if cls is Answering and bundle.has("thresholds.json"):
            return TagAnswering.read(bundle)
        if cls is Answering and bundle.has("levels.json"):
            return LevelAnswering.read(bundle)
        return super().read(bundle)

    def __call__(self, scores: Scores, request: Request, texts: Rows | None = None) -> Answers:
        """Turn scores into answers. The `texts` show which rows are empty, and which foreign."""
        empty = np.zeros(len(scores.logits), bool) if texts is None else texts.empty
        scores, request = (
            replace(scores, recognised=scores.recognised & ~empty),
            self.asked(request),
        )
        guesses = self._guesses(scores, request.top_k, empty)
        if not (request.threshold or request.precision or request.reject is not None):
            return guesses
        familiarity, unfamiliar = self._unfamiliar(guesses, request, texts)
        sure = self._sure(guesses, request)
        ranked = np.where(unfamiliar[:, None], WITHHELD, sure.ranked)
        lost = (ranked == WITHHELD).all(axis=1) & (guesses.ranked != WITHHELD).any(axis=1)
        reasons = np.select([empty, unfamiliar, lost], [EMPTY, UNFAMILIAR, UNSURE], "")
        return replace(
            sure, ranked=ranked, familiarity=familiarity, guesses=guesses, reasons=reasons
        )

    def asked(self, request: Request) -> Request:
        """Return the request with the policy's values in place of those that it leaves open."""
        promised = vars(self.policy or Policy()).items()
        return replace(request, **{k: v for k, v in promised if getattr(request, k) is None})

    def reads_signals(self, request: Request) -> bool:
        rejects = self._rejected_share(self.asked(request)) is not None
        return rejects or bool(self.other and self.other.weights)

    def calibrated(self, logits: np.ndarray) -> np.ndarray:
        return logits.astype(np.float64) / self.temperature + np.array(self.offsets or 0.0)

    def _guesses(self, scores: Scores, top_k: int, empty: np.ndarray) -> Answers:
        logits = self.calibrated(scores.logits)
        probabilities = softmax(self.other.added_to(logits, scores) if self.other else logits)
        probabilities[~scores.recognised] = self.prior
        if top_k == 1:
            ranked = probabilities.argmax(axis=1)[:, None]
        else:
            ranked = np.argsort(-probabilities, kind="stable")[:, :top_k]
        confidence = np.take_along_axis(probabilities, ranked, axis=1).round(DECIMALS)
        ranked[empty] = WITHHELD
        return Answers(scores, empty, probabilities, ranked, confidence)

    def _sure(self, guesses: Answers, request: Request) -> Answers:
        return _kept(guesses, self._least(request), request.threshold)

    def _least(self, request: Request) -> float:
        return self._record().threshold_for(request.precision) if request.precision else 0

    def _rejected_share(self, request: Request) -> float | None:
        if request.reject is None and request.precision and self.familiarity:
            return self.unfamiliar or None
        return request.reject

    def _unfamiliar(
        self, guesses: Answers, request: Request, texts: Sequence[str] | None
    ) -> tuple[np.ndarray | None, np.ndarray]:
        """Return the familiarity if `reject` asks for it, and the rows that belong to no class."""
        share, rows = self._rejected_share(request), len(guesses.ranked)
        foreign = np.zeros(rows, bool)
        if self.wording and texts and (share or (share is None and request.precision)):
            foreign = self.wording.is_foreign(texts)
        unfamiliar, familiarity = foreign, None
        if share is not None:
            familiarity = self._familiarity(share)(guesses.scores).round(DECIMALS) * ~foreign
            unfamiliar = familiarity < share
        if self.other and request.precision:
            unfamiliar = unfamiliar | (guesses.ranked[:, 0] == self.other.index)
        return None if request.reject is None else familiarity, unfamiliar

    def column_names(self, request: Request) -> list[str]:
        """Return the names of the added columns, or refuse a request that the model cannot meet."""
        weights = [0.0] if self.familiarity is None else self.familiarity.weights.tolist()
        signals = np.empty((0, len((self.other.weights if self.other else None) or weights)))
        nothing = Scores(np.empty((0, len(self.classes))), np.empty(0, bool), signals=signals)
        return list(self(nothing, request).columns(self.classes))

    def _record(self) -> TrackRecord:
        if self.record is None:
            raise RequestError(
                "A precision is promised from held-back predictions, and this model has none: it "
                "had too few labels from people, split=all, or an earlier release fitted it. Fit "
                "it again on enough labelled rows, or use a threshold."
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

    def _guesses(self, scores: Scores, top_k: int, empty: np.ndarray) -> Answers:
        if top_k > 1:
            raise RequestError(
                "This model gives every tag that applies, so top_k does not. Drop it."
            )
        probabilities = _sigmoid(self.calibrated(scores.logits))
        probabilities[~scores.recognised] = self.prior
        ranked = np.argsort(-probabilities, kind="stable")
        falling = np.take_along_axis(probabilities, ranked, axis=1)
        given = (falling >= np.array(self.thresholds)[ranked]) & scores.recognised[:, None]
        ranked, confidence = np.where(given, ranked, WITHHELD), falling.round(DECIMALS)
        return TagAnswers(
            scores, empty, probabilities, ranked, confidence, thresholds=self.thresholds
        )

    def _sure(self, guesses: Answers, request: Request) -> Answers:
        return _kept(guesses, 0, max(self._least(request), request.threshold))


@dataclass(frozen=True)
class LevelAnswering(Answering):
    """The classes are paths joined by `levels`. Under a precision, an answer may stop higher."""

    levels: str = ">"
    back_off: BackOff | None = None

    @cached_property
    def tree(self) -> Hierarchy:
        return Hierarchy(self.classes, self.levels)

    def _sure(self, guesses: Answers, request: Request) -> Answers:
        if not (request.precision and self.back_off):
            return super()._sure(guesses, request)
        try:
            of_leaves = self._least(request)
        except RequestError:  # the inner nodes may still keep the promise
            if self.back_off.threshold_for(request.precision, of_leaves := np.inf) == np.inf:
                raise
        least = max(self.back_off.threshold_for(request.precision, of_leaves), request.threshold)
        sure = _kept(guesses, of_leaves, request.threshold)
        nodes, sums = self.tree.likeliest_inner(guesses.probabilities)
        level, confidence = deepest(sums := sums.round(DECIMALS), least), sure.confidence.copy()
        rows = np.flatnonzero((sure.given == WITHHELD) & (level >= 0) & guesses.scores.recognised)
        sure.ranked[rows, 0], confidence[rows, 0] = (
            nodes[rows, level[rows]],
            sums[rows, level[rows]],
        )
        return replace(sure, confidence=confidence, inner=self.tree.inner)


def _kept(guesses: Answers, least: float, threshold: float) -> Answers:
    """Keep the rows whose best class reaches `least`, and their classes from `threshold` up."""
    kept = (guesses.confidence[:, :1] >= least) & (guesses.confidence >= threshold)
    return replace(guesses, ranked=np.where(kept, guesses.ranked, WITHHELD))
