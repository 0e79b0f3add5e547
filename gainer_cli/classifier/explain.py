"""What lies behind each prediction, in a few words."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np

from gainer_cli.classifier.neighbours import TrainingRows
from gainer_cli.classifier.saved_model import SavedModel
from gainer_cli.datasets.tags import as_cells
from gainer_cli.runtime.answering import Answers
from gainer_cli.runtime.columns import DescribedTexts
from gainer_cli.runtime.predictor import Predictor
from gainer_cli.runtime.tokenizer import Tokenizer

WORDS_SHOWN = 3
WORDS_TRIED = 50
COLUMNS = ("explanation", "radius")
BETWEEN_NEIGHBOURS = " | "


class Explainer:
    """The columns that `--explain` adds. Without `lists`, a cell's neighbours are joined."""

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
    """A model that has no reasons of its own to give reads texts."""
    scores = answers.scores
    reasons = scores.reasons or _weighty_words(predictor, rows, answers.chances)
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
    """The words whose removal costs the predicted class the most."""
    words = [list(dict.fromkeys(Tokenizer("symbols")(text)))[:WORDS_TRIED] for text in texts]
    variants = [
        _without(word, text) for text, each in zip(texts, words, strict=True) for word in each
    ]
    rows: Sequence[str] = variants
    if isinstance(texts, DescribedTexts):
        counts = list(map(len, words))
        rows = DescribedTexts(variants, [np.repeat(c, counts).tolist() for c in texts.cells])
    without = predictor.answer(rows).chances
    reasons, start = [], 0
    for each, chances in zip(words, probabilities, strict=True):
        costs = chances.max() - without[start : start + len(each), chances.argmax()]
        chosen = [each[i] for i in np.argsort(-costs, kind="stable")[:WORDS_SHOWN] if costs[i] > 0]
        reasons.append("words: " + ", ".join(chosen) if chosen else "no single word")
        start += len(each)
    return reasons


def _without(word: str, text: str) -> str:
    """Whole words go. In a script without spaces, any occurrence does."""
    cut, count = re.subn(rf"(?<!\w){re.escape(word)}(?!\w)", " ", text, flags=re.IGNORECASE)
    return cut if count else text.replace(word, " ")
