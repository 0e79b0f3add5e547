"""What can be said of a model without labels: where it puts the user's texts."""

from typing import Any

import numpy as np

from gainer_cli.datasets.copies import plain
from gainer_cli.runtime.answering import Answers
from gainer_cli.runtime.text_scorer import shortened

TYPICAL_TEXTS = 3
# A class attracts nothing if it has less than this share of what an even division would give it.
NEXT_TO_NOTHING = 0.05
CLOSE_SECOND, TORN_SHARE, FEWEST_TORN = 0.5, 0.25, 3
PAIRS_LISTED = 10


def overview(answers: Answers, texts: list[str], classes: list[str]) -> dict[str, Any]:
    rows, claimed, _ = answers.claims()
    rows, claimed = (each[answers.scores.recognised[rows]] for each in (rows, claimed))
    sizes, known = (
        np.bincount(claimed, minlength=len(classes)),
        int(answers.scores.recognised.sum()),
    )
    surest = np.argsort(-answers.chances[rows, claimed], kind="stable")

    def typical(c: int) -> list[str]:
        distinct = {plain(texts[row]): texts[row] for row in rows[surest[claimed[surest] == c]]}
        return list(map(shortened, list(distinct.values())[:TYPICAL_TEXTS]))

    return {
        "rows": known,
        "classes": [
            {"label": name, "share": sizes[c] / max(known, 1), "typical": typical(c)}
            for c, name in enumerate(classes)
        ],
        "empty": [classes[c] for c in np.flatnonzero(sizes <= NEXT_TO_NOTHING * sizes.mean())],
        "alike": _alike(answers.chances[answers.scores.recognised], classes),
    }


def _alike(chances: np.ndarray, classes: list[str]) -> list[dict[str, Any]]:
    """The pairs between which many of their texts are torn."""
    top = np.argsort(-chances, kind="stable")[:, :2]
    first, second = np.take_along_axis(chances, top, axis=1).T
    pairs, torn = np.unique(
        np.sort(top[(second >= CLOSE_SECOND * first) & (first * len(classes) >= 1)]),
        axis=0,
        return_counts=True,
    )
    shares = torn / np.bincount(top[:, 0], minlength=len(classes))[pairs].sum(axis=1)
    listed = [i for i in np.argsort(-shares) if shares[i] >= TORN_SHARE and torn[i] >= FEWEST_TORN]
    return [
        {"labels": [classes[c] for c in pairs[i]], "share": float(shares[i])}
        for i in listed[:PAIRS_LISTED]
    ]
