"""The early exit: the look-up table answers the texts that it is sure of."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from .record import Record
from .scores import margins
from .table_scorer import TableScorer


@dataclass(frozen=True)
class EarlyExit(Record):
    """A text leaves if its best class leads the second by `margin` in the table's logits.

    `scale` brings those logits to the scale of the blend's, so one temperature serves both paths.
    """

    table: TableScorer
    margin: float
    scale: float

    def __call__(self, texts: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
        """Return which texts leave, and the logits of those."""
        scores = self.table.score(texts)
        leaves = scores.recognised & (margins(scores.logits) >= self.margin)
        return leaves, self.scale * scores.logits[leaves]
