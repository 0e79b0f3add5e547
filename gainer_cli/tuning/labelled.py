"""The labelled texts that an encoder is tuned on."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from gainer_cli.training.targets import target_of

LONGEST_READ = 1200  # characters, of which an encoder makes about 256 tokens


@dataclass(frozen=True)
class Labelled:
    """`names` say what each class means, and are empty where a name says nothing."""

    texts: list[str]
    labels: np.ndarray
    names: list[str]

    def __len__(self) -> int:
        return len(self.texts)

    @property
    def classes(self) -> int:
        return len(self.names)

    def take(self, rows: np.ndarray) -> "Labelled":
        return Labelled([self.texts[row] for row in rows], self.labels[rows], self.names)

    def by_name_alone(self) -> np.ndarray:
        """The classes with a name and no row. No score would show what tuning does to them."""
        sizes = target_of(self.labels).indicator(self.labels, self.classes).sum(axis=0)
        return np.flatnonzero((sizes == 0) & np.array(list(map(bool, self.names))))

    def within_reach_of(self, training: "Labelled") -> "Labelled":
        """Without the rows of classes that `training` lacks."""
        return self.take(target_of(self.labels).learnt(self.labels, training.labels))

    def sample(self, most_rows: int, most_characters: int, seed: int) -> "Labelled":
        rows = np.random.default_rng(seed).permutation(len(self))[:most_rows]
        read = np.cumsum([characters([self.texts[row]]) for row in rows])
        return self.take(rows[read <= most_characters])


def characters(texts: Iterable[str], pieces: int = 1) -> int:
    """Those that an encoder reads."""
    return sum(min(len(text), pieces * LONGEST_READ) for text in texts)
