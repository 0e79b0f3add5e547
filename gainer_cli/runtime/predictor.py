"""The one way from rows to answers."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Generic

import numpy as np

from .answering import Answering, Answers, Request
from .columns import DescribedTexts
from .scores import Rows, Scorer

BEST_CLASS = Request()
# Unicode's white space, which ends at U+3000, and the invisible marks that editors leave behind.
BLANKS = "".join(filter(str.isspace, map(chr, range(0x3001)))) + "\u200b\u200e\u200f\u2060\ufeff"


@dataclass(frozen=True)
class Predictor(Generic[Rows]):
    """Its rows are whatever its scorer reads: texts, the nodes of a graph, or a stage's items."""

    scorer: Scorer[Rows]
    answering: Answering

    def answer(self, rows: Rows, request: Request = BEST_CLASS, explain: bool = False) -> Answers:
        empty = empty_rows(rows) if isinstance(rows, Sequence) else None
        return self.answering(self.scorer.score(rows, explain), request, empty)


def empty_rows(texts: Sequence[str]) -> np.ndarray:
    """Mark the rows with nothing visible in their text, nor in any other column that is read."""
    columns = [texts.texts, *texts.cells] if isinstance(texts, DescribedTexts) else [texts]
    return np.all([[not cell.strip(BLANKS) for cell in column] for column in columns], axis=0)
