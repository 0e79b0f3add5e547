"""The fast model, once it is trained: a row of logits for each word and word pair, summed."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from .lexicon import Lexicon
from .products import squared
from .record import Record
from .scores import Scores, top_logit

LARGEST_STEP = 127


@dataclass(frozen=True)
class TableScorer(Record):
    """With a text's counts c, and each word's weight w, which is 0 for a pair:

        logits = Σ c_i row_i / ‖c w‖ + bias,    row_i = scales_i steps_i

    steps   [rows, classes] of 8-bit numbers
    seen    whether a training text had the word, and not only the encoder's vocabulary
    """

    keys: np.ndarray
    steps: np.ndarray
    scales: np.ndarray
    weights: np.ndarray
    seen: np.ndarray
    bias: np.ndarray

    @classmethod
    def of(
        cls,
        lexicon: Lexicon,
        rows: np.ndarray,
        weights: np.ndarray,
        seen: np.ndarray,
        bias: np.ndarray,
    ) -> "TableScorer":
        scales = (abs(rows).max(axis=1) / LARGEST_STEP).astype(np.float32)
        steps = np.rint(rows / scales.clip(min=1e-30)[:, None]).astype(np.int8)
        return cls(lexicon.keys, steps, scales, weights.astype(np.float16), seen, bias)

    def score(self, texts: Sequence[str], explain: bool = False) -> Scores:
        """The sign of familiarity falls with the share of the words that training lacked."""
        counts = self._lexicon.counts(texts)
        known, seen, unknown = (squared(counts) @ self._masses).T
        logits = counts @ self._rows
        logits /= np.sqrt(known).clip(min=1e-6)[:, None]
        logits += self.bias
        share = seen / (known + unknown).clip(min=1e-6)
        return Scores(logits, known > 0, signs=(top_logit(logits) * share)[:, None])

    @cached_property
    def _lexicon(self) -> Lexicon:
        return Lexicon(self.keys)

    @cached_property
    def _rows(self) -> np.ndarray:
        return self.steps * self.scales[:, None]

    @cached_property
    def _masses(self) -> np.ndarray:
        """w² of a known word, of a seen one, and of an unknown one, which counts as the rarest."""
        squares = self.weights.astype(np.float32) ** 2
        masses = np.column_stack([squares, squares * self.seen, np.zeros_like(squares)])
        masses[-1, -1] = squares.max()
        return masses
