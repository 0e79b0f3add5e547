"""Gives a saved model's answers as Python values, with labels of the type that it was given."""

from collections.abc import Iterator
from typing import Any

from gainer_cli.predicting.explaining import explanations
from gainer_cli.predicting.table_input import EXPLAINED_ROWS_AT_ONCE
from gainer_cli.predicting.training_rows import Neighbour, TrainingRows
from gainer_cli.runtime.answering import Answers, Request, TagAnswering
from gainer_cli.runtime.classifier import ROWS_AT_ONCE, Answer, Classifier, Features
from gainer_cli.runtime.scores import Scores
from gainer_cli.saved.model import SavedModel


class Answerer(Classifier):
    """Takes the rows in whatever form the model's scorer reads, or their finished `Scores`."""

    def __init__(self, saved: SavedModel) -> None:
        super().__init__(saved.predictor)
        self._saved = saved

    def explain(self, rows: Any, **request: Any) -> list[Answer]:
        saved, asked, explained = self._saved, Request(**request), []
        training, values = TrainingRows(saved), dict(zip(saved.classes, self._labels, strict=True))
        texts = None if saved.on_embeddings else saved.texts()
        key, names = ("id", saved.about.ids) if saved.on_nodes else ("text", texts)

        def described(each: Neighbour) -> Answer:
            label: Any = each.names and [values[name] for name in each.names]
            if label and not isinstance(saved.answering, TagAnswering):
                (label,) = label
            facts = {"position": each.position, "label": label, "similarity": each.similarity}
            return facts | ({key: names[each.node]} if names else {})

        for part in _parts(rows, EXPLAINED_ROWS_AT_ONCE):
            answers = self.predictor.answer(part, asked, explain=True)
            reasons, radii = explanations(self.predictor, part, answers).values()
            more = zip(reasons, radii, training.nearest(answers.scores), strict=True)
            for answer, (reason, radius, near) in zip(
                self.as_dictionaries(answers), more, strict=True
            ):
                answer |= {"explanation": reason, "radius": float(radius) if radius else None}
                explained.append(answer | {"neighbours": list(map(described, near))})
        return explained

    def _answers(self, texts: Any, features: Features, request: Request) -> Iterator[Answers]:
        self.predictor.answering.column_names(request)
        if isinstance(texts, Scores):
            yield self.predictor.answering(texts, request)
        else:
            yield from (self.predictor.answer(p, request) for p in _parts(texts, ROWS_AT_ONCE))


def _parts(rows: Any, size: int) -> list[Any]:
    """Cut texts into parts of that size. Nodes may link to each other, so they come in one part."""
    if not hasattr(rows, "__getitem__"):
        return [rows] if rows.ids else []
    return [rows[start : start + size] for start in range(0, len(rows), size)]
