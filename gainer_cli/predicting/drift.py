"""Compares unlabelled texts with the rows on which a model's promises were made."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from scipy.special import ndtr

from gainer_cli.datasets.copies import plain
from gainer_cli.errors import InputError
from gainer_cli.runtime.answering import Answers, TagAnswering
from gainer_cli.runtime.rows import Rows
from gainer_cli.runtime.text_scorer import shortened
from gainer_cli.runtime.trust import wilson_bounds
from gainer_cli.saved.baseline import UNFAMILIAR_SHARE, Baseline, strangeness_of
from gainer_cli.saved.model import SavedModel
from gainer_cli.training.metrics import Z_95
from gainer_cli.training.shares import estimated_shares

# An alarm needs a rise in strangeness that chance gives 3 times in 100, and that is large enough
# to matter: what 3 more texts in 100 from an unseen class would add.
FALSE_ALARMS, LEAST_RISE = 0.03, 0.012
MOST_ROWS, MOST_PROBABILITIES = 200_000, 20_000_000
TEXTS_SHOWN, TEXTS_COMPARED = 10, 2000


@dataclass(frozen=True)
class ClassShare:
    """`counted` is the share of the predictions, which `estimated` corrects."""

    label: str
    trained: float
    estimated: float
    interval: list[float]
    counted: float

    @property
    def has_moved(self) -> bool:
        return not self.interval[0] <= self.trained <= self.interval[1]


@dataclass(frozen=True)
class Drift:
    """`unfamiliar` is a share of the `n` texts, and `expected` that of the held-back rows."""

    n: int
    drifted: bool
    unfamiliar: float
    expected: float
    p_value: float
    classes: list[ClassShare]


@dataclass
class Watch:
    """Gathers an even sample of at most `most` answered texts, however many pass."""

    saved: SavedModel
    most: int = MOST_ROWS
    _columns: list[list[np.ndarray]] = field(default_factory=list)
    _read: int = 0
    _step: int = 1

    def __post_init__(self) -> None:
        if self.saved.on_nodes:
            raise InputError(
                f"{self.saved.name} classifies a graph's nodes, and drift is for texts."
            )
        if self.saved.baseline is None:
            raise InputError(
                f"{self.saved.name} has no held-back rows to compare texts with: it had too few "
                "labels, split=all, or an earlier release fitted it. Fit it again on at least 20 "
                "labelled rows."
            )
        self.most = min(self.most, MOST_PROBABILITIES // len(self.saved.classes))

    def __len__(self) -> int:
        return sum(len(part[0]) for part in self._columns)

    def add(self, rows: Rows, answers: Answers, keys: Sequence[str] | None = None) -> None:
        """`keys` are the cells by which the rows will be grouped."""
        answering, numbers = self.saved.answering, self._read + np.arange(len(rows))
        assert answering.familiarity, "a model with a baseline has it"
        kept = np.flatnonzero((numbers % self._step == 0) & ~answers.empty)
        texts = [rows[place] for place in kept.tolist()]
        familiarity = answering.familiarity(answers.scores.take(kept))
        familiarity *= ~answering.wording.is_foreign(texts) if answering.wording else True
        strange = familiarity < UNFAMILIAR_SHARE
        shown = [shortened(text) if flag else "" for text, flag in zip(texts, strange, strict=True)]
        cells = np.array(keys or [""] * len(rows), object)[kept]
        guesses = (answers.guesses or answers).given[kept]
        more = [np.array(shown, object), cells, guesses, answers.probabilities[kept]]
        self._columns.append([numbers[kept], familiarity, *more])
        self._read += len(rows)
        while len(self) > self.most:
            self._step *= 2
            self._columns = [[a[part[0] % self._step == 0] for a in part] for part in self._columns]

    @property
    def keys(self) -> list[str]:
        return [key for part in self._columns for key in part[3].tolist()]

    def drift(self, among: np.ndarray | None = None) -> Drift:
        """Judge the texts so far, or those that `among` marks or lists."""
        self._columns = [list(map(np.concatenate, zip(*self._columns, strict=True)))]
        _, familiarity, _, _, guesses, probabilities = (
            each if among is None else each[among] for each in self._columns[0]
        )
        baseline, n = self.saved.baseline, len(familiarity)
        assert baseline
        (mean, square), share = baseline.strangeness, float(np.mean(familiarity < UNFAMILIAR_SHARE))
        rise = float(strangeness_of(familiarity).mean()) - mean
        p_value = float(ndtr(-rise / np.sqrt((square - mean**2) * (1 / n + 1 / baseline.rows))))
        drifted = p_value < FALSE_ALARMS and rise >= LEAST_RISE
        classes = self._shares(probabilities, guesses, baseline)
        return Drift(n, drifted, share, baseline.unfamiliar, p_value, classes)

    def typical_unfamiliar(self) -> list[str]:
        """Return the unfamiliar texts that share most words with other such texts."""
        from sklearn.feature_extraction.text import TfidfVectorizer

        found = [text for part in self._columns for text in part[2].tolist() if text]
        found = found[:: len(found) // TEXTS_COMPARED + 1]
        if len(distinct := {plain(text): text for text in found}) <= TEXTS_SHOWN:
            return list(distinct.values())
        x = TfidfVectorizer(analyzer="char_wb", ngram_range=(3, 5)).fit_transform(found)
        likeness, chosen = x @ np.asarray(x.sum(axis=0)).ravel(), dict[str, str]()
        for _ in range(TEXTS_SHOWN):
            best = int(likeness.argmax())
            chosen[plain(found[best])] = found[best]
            likeness *= (1 - (x @ x[best].T).toarray().ravel()) ** 2  # makes room for other kinds
        return list(chosen.values())

    def _shares(
        self, probabilities: np.ndarray, guesses: np.ndarray, baseline: Baseline
    ) -> list[ClassShare]:
        n, classes = len(probabilities), self.saved.classes
        if isinstance(self.saved.answering, TagAnswering):
            each_tag = (
                estimated_shares(np.column_stack([p, 1 - p]), np.array([prior, 1 - prior]))
                for p, prior in zip(probabilities.T, baseline.expected, strict=True)
            )
            shares, reliability = np.array([(s[0], r[0]) for s, r in each_tag]).T
            counted = guesses.mean(axis=0)
        else:
            shares, reliability = estimated_shares(
                probabilities * baseline.factors, baseline.expected
            )
            counted = np.bincount(guesses, minlength=len(classes)) / n
        # To the error of labelled texts add that of the model's confusions, measured on few rows.
        sampling = np.array(wilson_bounds(shares * n, np.full(len(shares), n), Z_95)) - shares
        variance = shares * (1 - shares) * (1 / reliability - 1) * (1 / n + 1 / baseline.rows)
        reach = np.hypot(sampling, Z_95 * np.sqrt(variance))
        ends = np.column_stack([shares - reach[0], shares + reach[1]]).clip(0, 1).tolist()
        facts = zip(classes, baseline.shares, shares.tolist(), ends, counted.tolist(), strict=True)
        return [ClassShare(*each) for each in facts]


def in_two_lines(drift: Drift, at_least: bool = False) -> list[str]:
    verdict = "The texts have drifted" if drift.drifted else "The texts have not drifted"
    moved = sorted(
        (c for c in drift.classes if c.has_moved), key=lambda c: -abs(c.estimated - c.trained)
    )
    shifts = ", ".join(f"{c.label} from {c.trained:.0%} to {c.estimated:.0%}" for c in moved[:3])
    return [
        f"{verdict}: {'at least ' * at_least}{drift.unfamiliar:.1%} are unfamiliar, against "
        f"{drift.expected:.1%} of the held-back rows.",
        f"The largest shifts of share are {shifts}."
        if moved
        else "No class's share has clearly moved.",
    ]
