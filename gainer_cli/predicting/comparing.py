"""`eval --against` says whether a new model is better than an old one, and where they differ."""

from dataclasses import asdict, dataclass

import numpy as np

from gainer_cli.datasets.dataset import names_in
from gainer_cli.reports.answered_rows import AnsweredRows
from gainer_cli.runtime.rows import DEFAULT_SEPARATOR
from gainer_cli.training.paired import PairedDifference


@dataclass(frozen=True)
class ChangedRow:
    """A row, counted from 1, with its label and the two models' answers."""

    row: int
    text: str
    label: str
    old: str
    new: str


@dataclass(frozen=True)
class Comparison:
    paired: PairedDifference
    fixed_rows: list[ChangedRow]
    broken_rows: list[ChangedRow]

    @classmethod
    def of(cls, new: AnsweredRows, old: AnsweredRows, places: np.ndarray) -> "Comparison":
        """With tags, a row is right if all its tags are."""
        ours, theirs = ((e.labels == e.given).reshape(len(places), -1).all(1) for e in (new, old))
        labels = [names_in(each, new.classes) for each in new.labels]

        def listed(rows: np.ndarray) -> list[ChangedRow]:
            return [
                ChangedRow(
                    int(places[i]) + 1,
                    new.texts[i],
                    DEFAULT_SEPARATOR.join(labels[i]),
                    *(DEFAULT_SEPARATOR.join(names_in(e.given[i], e.classes)) for e in (old, new)),
                )
                for i in np.flatnonzero(rows).tolist()
            ]

        paired = PairedDifference.of(ours, theirs, labels)
        return cls(paired, listed(ours & ~theirs), listed(theirs & ~ours))

    def as_json(self) -> dict[str, object]:
        rows = asdict(self)
        return {**rows.pop("paired"), "worse": self.paired.is_worse, **rows}
