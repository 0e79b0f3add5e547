"""A predictor of texts as Python users meet it, in gainer and in an exported wheel."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from .answering import Answering, Answers, Request, TagAnswering
from .bundle import Bundle
from .columns import Column, DescribedTexts
from .errors import RequestError
from .predictor import Predictor
from .table_scorer import TableScorer
from .text_scorer import TextScorer

ROWS_AT_ONCE = 8192
ANSWERING, SCORER = "answering", "scorer"
TABLE = f"{SCORER}/table"

Features = Mapping[str, Iterable[Any]] | None
RuntimeScorer = TextScorer | TableScorer


def read_scorer(model: Bundle) -> RuntimeScorer:
    if model.has(TABLE):
        return TableScorer.read(model.child(TABLE))
    return TextScorer.read(model.child(SCORER))


def write_scorer(scorer: RuntimeScorer, model: Bundle) -> None:
    scorer.write(model.child(TABLE if isinstance(scorer, TableScorer) else SCORER))


class Classifier:
    """`classes_` are the labels, sorted, in the order of `predict_proba`'s columns.

    `features` gives a model that was fitted with other columns their cells, by column name.
    """

    def __init__(self, predictor: Predictor[Sequence[str]]) -> None:
        self.predictor, answering = predictor, predictor.answering
        self._labels = answering.values or answering.classes
        self._tagging = answering if isinstance(answering, TagAnswering) else None
        self._order = (self._tagging and self._tagging.columns) or np.argsort(self._labels)
        self.classes_ = np.array(self._labels)[self._order]

    @classmethod
    def load(cls, folder: Path) -> "Classifier":
        bundle = Bundle(folder)
        answering = Answering.read(bundle.child(ANSWERING))
        return cls(Predictor(read_scorer(bundle), answering))

    def predict_proba(self, texts: Iterable[str], features: Features = None) -> np.ndarray:
        parts = [answers.chances for answers in self._answers(texts, features, Request())]
        return np.vstack([np.empty((0, len(self.classes_))), *parts])[:, self._order]

    def predict(
        self, texts: Iterable[str], features: Features = None, **request: Any
    ) -> np.ndarray:
        """Each text's label. With `threshold`, `reject` or `precision`, some are None.

        Tags come as they were learnt: a list for each text, or a matrix of 0 and 1.
        """
        if self._tagging and self._tagging.columns:
            parts = [
                answers.given for answers in self._answers(texts, features, Request(**request))
            ]
            return np.vstack([np.empty((0, len(self.classes_)), int), *parts])[:, self._order]
        if request or self._tagging:
            labels = [row["predicted"] for row in self.answer(texts, features, **request)]
            return np.fromiter(labels, object, len(labels))
        parts = [answers.given for answers in self._answers(texts, features, Request())]
        return np.array(self._labels)[np.concatenate([np.empty(0, int), *parts])]

    def answer(
        self, texts: Iterable[str], features: Features = None, **request: Any
    ) -> list[dict[str, Any]]:
        """For each text, what `gainer predict` adds to its row. Takes the fields of `Request`."""
        rows = []
        for answers in self._answers(texts, features, Request(**request)):
            columns = answers.columns(self._labels)
            cells = zip(*columns.values(), strict=True)
            rows += [dict(zip(columns, row, strict=True)) for row in cells]
        return rows

    def _answers(
        self, texts: Iterable[str], features: Features, request: Request
    ) -> Iterator[Answers]:
        if isinstance(texts, str | bytes | Mapping) or getattr(texts, "ndim", 1) != 1:
            raise RequestError("Pass a list of texts, or one column of a table.")
        self.predictor.answering.column_names(request)
        rows: Sequence[str] = [_text(value) for value in texts]
        if features is not None:
            rows = DescribedTexts(rows, self._cells(features, len(rows)))
        for start in range(0, len(rows), ROWS_AT_ONCE):
            yield self.predictor.answer(rows[start : start + ROWS_AT_ONCE], request)

    def _cells(self, features: Mapping[str, Iterable[Any]], rows: int) -> list[list[str]]:
        names, cells = [column.name for column in columns_of(self.predictor.scorer)], []
        if not names:
            raise RequestError("This model reads texts only. Leave `features` out.")
        for name in names:
            cells.append([_cell(value) for value in features[name]] if name in features else [])
            if len(cells[-1]) != rows:
                raise RequestError(f"`features` needs '{name}', with one value for each text.")
        return cells


def columns_of(scorer: object) -> list[Column]:
    """The other columns that it reads beside the texts."""
    return getattr(scorer, "other_columns", [])


def _text(value: object) -> str:
    if isinstance(value, str):
        return value.replace("\r\n", "\n")
    if cell := _cell(value):
        raise RequestError(f"The text {cell[:40]} is of type {type(value).__name__}. Pass strings.")
    return ""


def _cell(value: object) -> str:
    """None, NaN and pandas's NA stand for an empty cell."""
    if isinstance(value, str):
        return value
    return "" if str(value) in ("None", "nan", "<NA>") else str(value).removesuffix(".0")
