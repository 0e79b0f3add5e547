"""Answers as Python values: labels of the type that was given, and rows by their position."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from gainer_cli.classifier.assessment import HeldBack
from gainer_cli.classifier.explain import explanations
from gainer_cli.classifier.neighbours import Neighbour, TrainingRows
from gainer_cli.classifier.python.table import TrainingTable
from gainer_cli.classifier.saved_model import SavedModel
from gainer_cli.classifier.table_input import EXPLAINED_ROWS_AT_ONCE
from gainer_cli.datasets.tags import listed
from gainer_cli.runtime.answering import Answers, Request, TagAnswering
from gainer_cli.runtime.classifier import ROWS_AT_ONCE, Classifier, Features
from gainer_cli.runtime.scores import Scores


class Answerer(Classifier):
    """Takes the rows in whatever form the model's scorer reads, or their finished `Scores`."""

    def __init__(self, saved: SavedModel) -> None:
        super().__init__(saved.predictor)
        self._saved = saved

    def explain(self, rows: Any, **request: Any) -> list[dict[str, Any]]:
        saved, asked, explained = self._saved, Request(**request), []
        training, labels = TrainingRows(saved), saved.answering.values or saved.classes
        values = dict(zip(saved.classes, labels, strict=True))
        texts = None if saved.on_embeddings else saved.texts()
        key, names = ("id", saved.about.ids) if saved.on_nodes else ("text", texts)

        def described(each: Neighbour) -> dict[str, Any]:
            label: Any = each.names and [values[name] for name in each.names]
            if label and not isinstance(saved.answering, TagAnswering):
                (label,) = label
            facts = {"position": each.position, "label": label, "similarity": each.similarity}
            return facts | ({key: names[each.node]} if names else {})

        for part in _parts(rows, EXPLAINED_ROWS_AT_ONCE):
            answers = self.predictor.answer(part, asked, explain=True)
            columns = answers.columns(labels) | explanations(self.predictor, part, answers)
            columns["radius"] = [float(each) if each else None for each in columns["radius"]]
            nearest = training.nearest(answers.scores)
            columns["neighbours"] = [list(map(described, each)) for each in nearest]
            cells = zip(*columns.values(), strict=True)
            explained += [dict(zip(columns, row, strict=True)) for row in cells]
        return explained

    def _answers(self, texts: Any, features: Features, request: Request) -> Iterator[Answers]:
        self.predictor.answering.column_names(request)
        if isinstance(texts, Scores):
            yield self.predictor.answering(texts, request)
        else:
            yield from (self.predictor.answer(p, request) for p in _parts(texts, ROWS_AT_ONCE))


def _parts(rows: Any, size: int) -> list[Any]:
    """Nodes may link to each other, so they come in one part."""
    if not hasattr(rows, "__getitem__"):
        return [rows] if rows.ids else []
    return [rows[start : start + size] for start in range(0, len(rows), size)]


def held_back(
    tested: HeldBack, saved: SavedModel, table: TrainingTable
) -> tuple[pd.DataFrame, np.ndarray]:
    """The answers on the tested rows, in the order of X, and their probabilities."""
    answerer, order, cells = Answerer(saved), np.argsort(tested.rows), table.columns["label"]
    scores: Any = tested.scores
    answers, rows = pd.DataFrame(answerer.answer(scores)).iloc[order], tested.rows[order]
    names = [(listed(cells[row]) or []) if table.tagged else [cells[row]] for row in rows]
    columns = {"label": [value_of(each, table) for each in names]} | answers.to_dict("list")
    return by_position(rows, columns), answerer.predict_proba(scores)[order]


def value_of(names: Sequence[str], table: TrainingTable) -> Any:
    """A row's tags, or its class if it has one."""
    values = [table.values.get(name, name) for name in names]
    return values if table.tagged else next(iter(values), None)


def by_position(rows: np.ndarray, columns: Mapping[str, Any]) -> pd.DataFrame:
    return pd.DataFrame(columns, pd.Index(rows, np.int64, name="position"))
