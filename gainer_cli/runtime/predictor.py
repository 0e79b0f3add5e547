"""The one way from rows to answers."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Generic

from .answering import Answering, Answers, Request
from .rows import Rows
from .scores import Input, Scorer

BEST_CLASS = Request()


@dataclass(frozen=True)
class Predictor(Generic[Input]):
    """Answers whatever its scorer reads: `Rows`, the nodes of a graph, or a stage's items."""

    scorer: Scorer[Input]
    answering: Answering

    def as_read(self, rows: Any) -> Any:
        """Return texts as the model reads them, and any other input as it is."""
        is_trimmed = self.answering.trims_mail and isinstance(rows, Sequence)
        return Rows.around(rows).new_messages() if is_trimmed else rows

    def answer(self, rows: Input, request: Request = BEST_CLASS, explain: bool = False) -> Answers:
        rows = self.as_read(rows)
        empty = Rows.around(rows).empty if isinstance(rows, Sequence) else None
        return self.answering(self.scorer.score(rows, explain), request, empty)
