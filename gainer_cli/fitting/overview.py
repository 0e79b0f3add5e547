"""Says where a model without labels puts the user's texts, since no score can be measured."""

from dataclasses import dataclass

import numpy as np

from gainer_cli.datasets.copies import plain
from gainer_cli.runtime.answering import Answers
from gainer_cli.runtime.text_scorer import shortened

TYPICAL_TEXTS = 3
# A class attracts nothing if it has less than this share of what an even division would give it.
NEXT_TO_NOTHING = 0.05
# A text is torn if its second class is half as likely as its first. A pair is listed if a quarter
# of its texts are, and at least three. These thresholds are set by judgement.
CLOSE_SECOND, TORN_SHARE, FEWEST_TORN = 0.5, 0.25, 3
PAIRS_LISTED = 10


@dataclass(frozen=True)
class ClassOverview:
    label: str
    share: float
    typical: list[str]


@dataclass(frozen=True)
class TornPair:
    labels: list[str]
    share: float


@dataclass(frozen=True)
class Overview:
    """The `empty` classes attract next to nothing, and the `alike` ones are hard to tell apart."""

    rows: int
    classes: list[ClassOverview]
    empty: list[str]
    alike: list[TornPair]


def overview_of(answers: Answers, texts: list[str], classes: list[str]) -> Overview:
    recognised, (rows, claimed, _) = answers.scores.recognised, answers.claims()
    rows, claimed = (each[recognised[rows]] for each in (rows, claimed))
    sizes, known = np.bincount(claimed, minlength=len(classes)), int(recognised.sum())
    surest = np.argsort(-answers.probabilities[rows, claimed], kind="stable")

    def typical(c: int) -> list[str]:
        distinct = {plain(texts[row]): texts[row] for row in rows[surest[claimed[surest] == c]]}
        return list(map(shortened, list(distinct.values())[:TYPICAL_TEXTS]))

    return Overview(
        known,
        [
            ClassOverview(n, float(sizes[c] / max(known, 1)), typical(c))
            for c, n in enumerate(classes)
        ],
        [classes[c] for c in np.flatnonzero(sizes <= NEXT_TO_NOTHING * sizes.mean())],
        _alike(answers.probabilities[recognised], classes),
    )


def _alike(probabilities: np.ndarray, classes: list[str]) -> list[TornPair]:
    """Return the pairs of classes between which many of their texts are torn."""
    top = np.argsort(-probabilities, kind="stable")[:, :2]
    first, second = np.take_along_axis(probabilities, top, axis=1).T
    pairs, torn = np.unique(
        np.sort(top[(second >= CLOSE_SECOND * first) & (first * len(classes) >= 1)]),
        axis=0,
        return_counts=True,
    )
    shares = torn / np.bincount(top[:, 0], minlength=len(classes))[pairs].sum(axis=1)
    listed = [i for i in np.argsort(-shares) if shares[i] >= TORN_SHARE and torn[i] >= FEWEST_TORN]
    return [
        TornPair([classes[c] for c in pairs[i]], float(shares[i])) for i in listed[:PAIRS_LISTED]
    ]
