"""The fast model, once it is trained: a row of logits for each word and word pair, summed."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from .lexicon import Lexicon
from .products import squared, weighted_rows
from .record import Record
from .scores import Scores, top_logit

LARGEST_STEP = 127


@dataclass(frozen=True)
class LogitTable(Record):
    """Row i is scales_i steps_i, where `steps` are [rows, classes] of 8-bit numbers.

    With many classes, `steps` is sparse.
    """

    steps: np.ndarray
    scales: np.ndarray
    bias: np.ndarray

    @classmethod
    def of(cls, rows: np.ndarray, bias: np.ndarray) -> "LogitTable":
        if isinstance(rows, sparse.csr_array):
            scales, steps = (
                (abs(rows).max(axis=1).toarray() / LARGEST_STEP).astype(np.float32),
                rows.copy(),
            )
            steps.data = np.rint(
                rows.data / np.repeat(scales.clip(min=1e-30), np.diff(rows.indptr))
            )
            return cls(steps.astype(np.int8), scales, bias)
        scales = (abs(rows).max(axis=1) / LARGEST_STEP).astype(np.float32)
        return cls(np.rint(rows / scales.clip(min=1e-30)[:, None]).astype(np.int8), scales, bias)

    def logits(self, counts: sparse.csr_array, lengths: np.ndarray) -> np.ndarray:
        logits = (
            weighted_rows(counts, self._rows)
            if sparse.issparse(self.steps)
            else counts @ self._rows
        )
        logits /= lengths[:, None]
        logits += self.bias
        return logits

    @cached_property
    def _rows(self) -> np.ndarray:
        rows = self.steps * self.scales[:, None]
        return sparse.csr_array(rows) if sparse.issparse(rows) else rows


@dataclass(frozen=True)
class TableScorer(LogitTable):
    """With a text's counts c, and each word's weight w, which is 0 for a pair:

        logits = Σ c_i row_i / ‖c w‖ + bias

    seen      whether a genuine training text had the word, and not only the encoder's vocabulary
    genuine   the table that the labelled texts alone give, if unlabelled ones taught this one too.
              Those may be off-topic, so only it can say how familiar a text is.
    """

    keys: np.ndarray
    weights: np.ndarray
    seen: np.ndarray
    genuine: LogitTable | None = None

    def score(self, texts: Sequence[str], explain: bool = False) -> Scores:
        """The signal of familiarity falls with the share of the words that training lacked."""
        counts = self._lexicon.counts(texts)
        known, seen, unknown = (squared(counts) @ self._masses).T
        logits = self.logits(counts, lengths := np.sqrt(known).clip(min=1e-6))
        lead = top_logit(self.genuine.logits(counts, lengths) if self.genuine else logits)
        share = seen / (known + unknown).clip(min=1e-6)
        return Scores(logits, known > 0, signals=(lead * share)[:, None])

    @cached_property
    def _lexicon(self) -> Lexicon:
        return Lexicon(self.keys)

    @cached_property
    def _masses(self) -> np.ndarray:
        """w² of a known word, of a seen one, and of an unknown one, which counts as the rarest."""
        squares = self.weights.astype(np.float32) ** 2
        masses = np.column_stack([squares, squares * self.seen, np.zeros_like(squares)])
        masses[-1, -1] = squares.max()
        return masses
