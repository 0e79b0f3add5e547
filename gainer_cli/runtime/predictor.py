"""The one way from rows to answers."""

from dataclasses import dataclass
from typing import Generic

from .answering import Answering, Answers, Request
from .scores import Rows, Scorer

BEST_CLASS = Request()


@dataclass(frozen=True)
class Predictor(Generic[Rows]):
    """Its rows are whatever its scorer reads: texts, the nodes of a graph, or a stage's items."""

    scorer: Scorer[Rows]
    answering: Answering

    def answer(self, rows: Rows, request: Request = BEST_CLASS, explain: bool = False) -> Answers:
        return self.answering(self.scorer.score(rows, explain), request)
