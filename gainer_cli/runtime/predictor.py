"""The one way from rows to answers."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Generic

from .answering import Answering, Answers, Request
from .rows import Rows
from .scores import Input, Scorer

AS_FITTED = Request()


@dataclass(frozen=True)
class Predictor(Generic[Input]):
    """Answers whatever its scorer reads: `Rows`, the nodes of a graph, or a stage's items."""

    scorer: Scorer[Input]
    answering: Answering

    def as_read(self, rows: Any) -> Any:
        """Return texts as the model reads them, and any other input as it is."""
        is_trimmed = self.answering.trims_mail and isinstance(rows, Sequence)
        return Rows.around(rows).new_messages() if is_trimmed else rows

    @property
    def without_policy(self) -> "Predictor[Input]":
        return replace(self, answering=replace(self.answering, policy=None))

    def answer(self, rows: Input, request: Request = AS_FITTED, explain: bool = False) -> Answers:
        read, texts = self.as_read(rows), None
        if isinstance(read, Sequence):
            read = texts = replace(Rows.around(read), in_full=self.answering.reads_signals(request))
        return self.answering(self.scorer.score(read, explain), request, texts)
