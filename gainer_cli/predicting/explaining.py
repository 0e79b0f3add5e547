"""Says in a few words what lies behind each prediction."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np

from gainer_cli.predicting.training_rows import TrainingRows
from gainer_cli.runtime.answering import Answers
from gainer_cli.runtime.predictor import Predictor
from gainer_cli.runtime.rows import Rows, as_cells
from gainer_cli.runtime.tokenizer import Tokenizer
from gainer_cli.saved.model import SavedModel

# Each word that is tried costs one more prediction, so a long text has only its first ones tried.
WORDS_SHOWN, WORDS_TRIED = 3, 50
COLUMNS = ("explanation", "radius")
BETWEEN_NEIGHBOURS = " | "


class Explainer:
    """Makes the columns that `--explain` adds. Without `lists`, neighbours are joined."""

    def __init__(self, saved: SavedModel, lists: bool) -> None:
        self._training, self._lists = TrainingRows(saved), lists
        self.names = [*COLUMNS, *self._training.columns([])]

    def columns(
        self, predictor: Predictor[Any], rows: Any, answers: Answers
    ) -> dict[str, list[Any]]:
        near = self._training.columns(self._training.nearest(answers.scores))
        return explanations(predictor, rows, answers) | (
            near if self._lists else as_cells(near, BETWEEN_NEIGHBOURS)
        )


def explanations(predictor: Predictor[Any], rows: Any, answers: Answers) -> dict[str, list[str]]:
    """Return each row's explanation and radius. A model without reasons of its own gets words."""
    scores = answers.scores
    reasons = scores.reasons or _weighty_words(
        predictor, predictor.as_read(rows), answers.probabilities
    )
    radii = [""] * len(reasons) if scores.radii is None else [f"{r:.3g}" for r in scores.radii]
    fallback = np.where(answers.empty, "empty text", "class prior")
    columns = (
        np.where(scores.recognised, np.array(reasons, object), fallback).tolist(),
        np.where(scores.recognised, np.array(radii, object), "").tolist(),
    )
    return dict(zip(COLUMNS, columns, strict=True))


def _weighty_words(
    predictor: Predictor[Any], texts: Sequence[str], probabilities: np.ndarray
) -> list[str]:
    """Name the words whose removal lowers the predicted class's probability the most."""
    words = [list(dict.fromkeys(Tokenizer("symbols")(text)))[:WORDS_TRIED] for text in texts]
    variants = [
        _without(word, text) for text, each in zip(texts, words, strict=True) for word in each
    ]
    cells = [np.repeat(c, list(map(len, words))).tolist() for c in Rows.around(texts).cells]
    without, reasons, start = (
        predictor.without_policy.answer(Rows(variants, cells, trimmed=True)).probabilities,
        [],
        0,
    )
    for each, whole in zip(words, probabilities, strict=True):
        costs = whole.max() - without[start : start + len(each), whole.argmax()]
        chosen = [each[i] for i in np.argsort(-costs, kind="stable")[:WORDS_SHOWN] if costs[i] > 0]
        reasons.append("words: " + ", ".join(chosen) if chosen else "no single word")
        start += len(each)
    return reasons


def _without(word: str, text: str) -> str:
    """Remove the word where it stands alone, or everywhere in a script without spaces."""
    cut, count = re.subn(rf"(?<!\w){re.escape(word)}(?!\w)", " ", text, flags=re.IGNORECASE)
    return cut if count else text.replace(word, " ")
