"""What lies behind each prediction, in a few words."""

import re

import numpy as np

from gainer_cli.classifier.saved_model import Prediction, SavedModel
from gainer_cli.text.tokenizer import Tokenizer

WORDS_SHOWN = 3
WORDS_TRIED = 50
LONGEST_QUOTE = 80


def explain(saved: SavedModel, prediction: Prediction) -> list[list[str]]:
    """For each item, its explanation and its radius."""
    model, items = prediction.model, prediction.items
    if saved.on_nodes:
        reasons = _neighbouring_labels(saved, prediction)
    elif (nearest := model.neighbours(items)) is not None:
        reasons = ["nearest: " + " | ".join(map(_shortened, texts)) for texts in nearest]
    else:
        reasons = _weighty_words(saved, prediction)
    radii = model.radii(items)
    return [
        [reason, "" if radii is None else f"{radii[i]:.3g}"] if known else ["class prior", ""]
        for i, (reason, known) in enumerate(zip(reasons, prediction.recognised, strict=True))
    ]


def _weighty_words(saved: SavedModel, prediction: Prediction) -> list[str]:
    """The words whose removal costs the predicted class the most."""
    texts, tokenize = prediction.items.texts, Tokenizer("unicode")
    words = [list(dict.fromkeys(tokenize(text)))[:WORDS_TRIED] for text in texts]
    variants = [
        _without(word, text) for text, each in zip(texts, words, strict=True) for word in each
    ]
    without = saved.predict_texts(variants).probabilities
    reasons, start = [], 0
    for each, chances in zip(words, prediction.probabilities, strict=True):
        costs = chances.max() - without[start : start + len(each), chances.argmax()]
        chosen = [each[i] for i in np.argsort(-costs, kind="stable")[:WORDS_SHOWN] if costs[i] > 0]
        reasons.append("words: " + ", ".join(chosen) if chosen else "no single word")
        start += len(each)
    return reasons


def _without(word: str, text: str) -> str:
    """Whole words go. In a script without spaces, any occurrence does."""
    cut, count = re.subn(rf"(?<!\w){re.escape(word)}(?!\w)", " ", text, flags=re.IGNORECASE)
    return cut if count else text.replace(word, " ")


def _neighbouring_labels(saved: SavedModel, prediction: Prediction) -> list[str]:
    adjacency, labels = prediction.model.graph.adjacency, saved.about.node_labels or []  # type: ignore[attr-defined]
    known = np.pad(labels, (0, adjacency.shape[0] - len(labels)), constant_values=-1)
    reasons = []
    for row in prediction.items.rows:
        around = known[adjacency.indices[adjacency.indptr[row] : adjacency.indptr[row + 1]]]
        counts = np.bincount(around[around >= 0])
        commonest = [c for c in np.argsort(-counts, kind="stable")[:WORDS_SHOWN] if counts[c]]
        listed = ", ".join(f"{counts[c]} {saved.classes[c]}" for c in commonest)
        reasons.append(f"labelled neighbours: {listed or 'none'}")
    return reasons


def _shortened(text: str) -> str:
    text = " ".join(text.split())
    return text if len(text) <= LONGEST_QUOTE else f"{text[: LONGEST_QUOTE - 1]}…"
