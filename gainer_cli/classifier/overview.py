"""What can be said of a model without labels: where it puts the user's texts."""

from typing import Any

import numpy as np

from gainer_cli.datasets.copies import numbered, plain
from gainer_cli.runtime.answering import Answers
from gainer_cli.runtime.text_scorer import shortened

TYPICAL_TEXTS = 3
# A class attracts nothing if it has less than this share of what an even division would give it.
NEXT_TO_NOTHING = 0.05
CLOSE_SECOND, TORN_SHARE, FEWEST_TORN = 0.5, 0.25, 3
PAIRS_LISTED = 10


def overview(answers: Answers, texts: list[str], classes: list[str]) -> dict[str, Any]:
    rows = np.flatnonzero(answers.scores.recognised)
    chances, best = answers.chances[rows], answers.ranked[rows, 0]
    sizes = np.bincount(best, minlength=len(classes))
    distinct = np.unique(numbered(plain(texts[row]) for row in rows), return_index=True)[1]
    surest = distinct[np.argsort(-chances.max(axis=1)[distinct], kind="stable")]

    def typical(c: int) -> list[str]:
        return [shortened(texts[rows[i]]) for i in surest[best[surest] == c][:TYPICAL_TEXTS]]

    return {
        "rows": len(rows),
        "classes": [
            {"label": name, "share": sizes[c] / max(len(rows), 1), "typical": typical(c)}
            for c, name in enumerate(classes)
        ],
        "empty": [classes[c] for c in np.flatnonzero(sizes <= NEXT_TO_NOTHING * sizes.mean())],
        "alike": _alike(chances, classes),
    }


def _alike(chances: np.ndarray, classes: list[str]) -> list[dict[str, Any]]:
    """The pairs between which many of their texts are torn."""
    top = np.argsort(-chances, kind="stable")[:, :2]
    first, second = np.take_along_axis(chances, top, axis=1).T
    pairs, torn = np.unique(
        np.sort(top[second >= CLOSE_SECOND * first]), axis=0, return_counts=True
    )
    shares = torn / np.bincount(top[:, 0], minlength=len(classes))[pairs].sum(axis=1)
    listed = [i for i in np.argsort(-shares) if shares[i] >= TORN_SHARE and torn[i] >= FEWEST_TORN]
    return [
        {"labels": [classes[c] for c in pairs[i]], "share": float(shares[i])}
        for i in listed[:PAIRS_LISTED]
    ]
