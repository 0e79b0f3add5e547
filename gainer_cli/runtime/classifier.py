"""A predictor of texts as Python users meet it, in gainer and in an exported wheel."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from .answering import WITHHELD, Answering, Answers, Request, TagAnswering
from .bundle import Bundle
from .columns import Column
from .errors import RequestError
from .predictor import Predictor
from .rows import Rows, as_text, as_texts
from .table_scorer import TableScorer
from .text_scorer import TextScorer

ROWS_AT_ONCE = 8192
UNPROMISED = Request(precision=0)
ANSWERING, SCORER = "answering", "scorer"
TABLE = f"{SCORER}/table"

Features = Mapping[str, Iterable[Any]] | None
Answer = dict[str, Any]  # one row's answer, which is also the JSON that the server sends
RuntimeScorer = TextScorer | TableScorer


def read_scorer(model: Bundle) -> RuntimeScorer:
    if model.has(TABLE):
        return TableScorer.read(model.child(TABLE))
    return TextScorer.read(model.child(SCORER))


def write_scorer(scorer: RuntimeScorer, model: Bundle) -> None:
    scorer.write(model.child(TABLE if isinstance(scorer, TableScorer) else SCORER))


def without_texts(scorer: RuntimeScorer) -> RuntimeScorer:
    if isinstance(scorer, TableScorer):
        return scorer
    view = replace(scorer.view, neighbours=replace(scorer.view.neighbours, texts=None))
    return replace(scorer, view=view)


class Classifier:
    """Classifies texts with a saved model.

    `classes_` are the labels, sorted, in the order of `predict_proba`'s columns.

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
        """Return the probability of each class for each text, shaped [texts, classes]."""
        parts = [answers.probabilities for answers in self._answers(texts, features, UNPROMISED)]
        return np.vstack([np.empty((0, len(self.classes_))), *parts])[:, self._order]

    def predict(
        self, texts: Iterable[str], features: Features = None, **request: Any
    ) -> np.ndarray:
        """Return each text's label, or None if the text is empty or its answer is withheld.

        Tags come as they were learnt: a list for each text, or a matrix of 0 and 1.
        """
        if self._tagging and self._tagging.columns:
            parts = [
                answers.given for answers in self._answers(texts, features, Request(**request))
            ]
            return np.vstack([np.empty((0, len(self.classes_)), int), *parts])[:, self._order]
        if request or self._tagging or self.predictor.answering.policy:
            labels = [row["predicted"] for row in self.answer(texts, features, **request)]
            return np.fromiter(labels, object, len(labels))
        parts = [answers.given for answers in self._answers(texts, features, Request())]
        given = np.concatenate([np.empty(0, int), *parts])
        has_gaps = (given == WITHHELD).any()
        return (np.array([*self._labels, None], object) if has_gaps else np.array(self._labels))[
            given
        ]

    def answer(
        self, texts: Iterable[str], features: Features = None, **request: Any
    ) -> list[Answer]:
        """Return what `gainer predict` adds to each text's row. `request` holds its options."""
        parts = self._answers(texts, features, Request(**request))
        return [row for answers in parts for row in self.as_dictionaries(answers)]

    def as_dictionaries(self, answers: Answers) -> list[Answer]:
        columns = answers.columns(self._labels)
        return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]

    def checked_rows(self, texts: Iterable[str], features: Features = None) -> Rows:
        """Return the rows as the predictor reads them, or refuse them before any is scored."""
        if isinstance(texts, str | bytes | Mapping) or getattr(texts, "ndim", 1) != 1:
            raise RequestError("Pass a list of texts, or one column of a table.")
        texts = list(texts)
        for value in (value for value in texts if not isinstance(value, str) and as_text(value)):
            kind = type(value).__name__
            raise RequestError(f"The text {as_text(value)[:40]} is of type {kind}. Pass strings.")
        return Rows.of([texts], () if features is None else self._cells(features, len(texts)))

    def _answers(
        self, texts: Iterable[str], features: Features, request: Request
    ) -> Iterator[Answers]:
        self.predictor.answering.column_names(request)
        rows = self.checked_rows(texts, features)
        for start in range(0, len(rows), ROWS_AT_ONCE):
            yield self.predictor.answer(rows[start : start + ROWS_AT_ONCE], request)

    def _cells(self, features: Mapping[str, Iterable[Any]], rows: int) -> list[list[str]]:
        columns, cells = columns_of(self.predictor.scorer), []
        if not columns:
            raise RequestError("This model reads texts only. Leave `features` out.")
        for column in columns:
            name = column.name
            cells.append(as_texts(features[name]) if name in features else [])
            if len(cells[-1]) != rows:
                raise RequestError(f"`features` needs '{name}', with one value for each text.")
            if (row := column.first_unreadable(cells[-1])) is not None:
                raise RequestError(column.refusal(cells[-1][row]))
        return cells


def columns_of(scorer: object) -> list[Column]:
    """Return the other columns that the scorer reads beside the texts."""
    return getattr(scorer, "other_columns", [])
