"""A predictor of texts as Python users meet it, in gainer and in an exported wheel."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from .answering import Answering, Answers, Request
from .bundle import Bundle
from .errors import RequestError
from .predictor import Predictor
from .text_scorer import TextScorer

ROWS_AT_ONCE = 8192
ANSWERING, SCORER = "answering", "scorer"


class Classifier:
    """`classes_` are the labels, sorted, in the order of `predict_proba`'s columns."""

    def __init__(self, predictor: Predictor[Sequence[str]]) -> None:
        self.predictor = predictor
        self._labels = predictor.answering.values or predictor.answering.classes
        self._order = np.argsort(self._labels)
        self.classes_ = np.array(self._labels)[self._order]

    @classmethod
    def load(cls, folder: Path) -> "Classifier":
        bundle = Bundle(folder)
        answering = Answering.read(bundle.child(ANSWERING))
        return cls(Predictor(TextScorer.read(bundle.child(SCORER)), answering))

    def predict_proba(self, texts: Iterable[str]) -> np.ndarray:
        parts = [answers.chances for answers in self._answers(texts, Request())]
        return np.vstack([np.empty((0, len(self.classes_))), *parts])[:, self._order]

    def predict(self, texts: Iterable[str], **request: float) -> np.ndarray:
        """Each text's label. With `threshold`, `reject` or `precision`, some are None."""
        labels = [row["predicted"] for row in self.answer(texts, **request)]
        return np.array(labels, object if request else self.classes_.dtype)

    def answer(self, texts: Iterable[str], **request: Any) -> list[dict[str, Any]]:
        """For each text, what `gainer predict` adds to its row. Takes the fields of `Request`."""
        rows = []
        for answers in self._answers(texts, Request(**request)):
            columns = answers.columns(self._labels)
            cells = zip(*columns.values(), strict=True)
            rows += [dict(zip(columns, row, strict=True)) for row in cells]
        return rows

    def _answers(self, texts: Iterable[str], request: Request) -> Iterator[Answers]:
        if isinstance(texts, str | bytes) or getattr(texts, "ndim", 1) != 1:
            raise RequestError("Pass a list of texts, or one column of a table.")
        self.predictor.answering.column_names(request)
        listed = [_text(value) for value in texts]
        for start in range(0, len(listed), ROWS_AT_ONCE):
            yield self.predictor.answer(listed[start : start + ROWS_AT_ONCE], request)


def _text(value: object) -> str:
    """None, NaN and pandas's NA stand for an empty cell."""
    if isinstance(value, str):
        return value.replace("\r\n", "\n")
    if str(value) in ("None", "nan", "<NA>"):
        return ""
    raise RequestError(f"A text is of type {type(value).__name__}. Pass strings.")
