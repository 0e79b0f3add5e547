"""The one way from rows to answers."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Generic

from .answering import Answering, Answers, Request
from .rows import Rows
from .scores import Input, Scorer

BEST_CLASS = Request()


@dataclass(frozen=True)
class Predictor(Generic[Input]):
    """Answers whatever its scorer reads: `Rows`, the nodes of a graph, or a stage's items."""

    scorer: Scorer[Input]
    answering: Answering

    def answer(self, rows: Input, request: Request = BEST_CLASS, explain: bool = False) -> Answers:
        empty = Rows.around(rows).empty if isinstance(rows, Sequence) else None
        return self.answering(self.scorer.score(rows, explain), request, empty)
