"""Many documents as one flat list of sentences, so that nothing loops over pairs of sentences."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from gainer_cli.runtime.record import Record
from gainer_cli.runtime.tokens import spans
from gainer_cli.text.sentences import split_sentences


@dataclass(frozen=True)
class Sentences(Record):
    """Document d is `texts[offsets[d]:offsets[d + 1]]`. Each sentence has a row of `vectors`."""

    texts: list[str]
    offsets: np.ndarray
    vectors: np.ndarray

    @classmethod
    def of(cls, documents: Iterable[str], encode: Callable[[list[str]], np.ndarray]) -> "Sentences":
        split = [split_sentences(document) for document in documents]
        texts = [sentence for sentences in split for sentence in sentences]
        return cls(texts, np.cumsum([0, *map(len, split)]), encode(texts))

    @property
    def documents(self) -> int:
        return len(self.offsets) - 1

    @cached_property
    def lengths(self) -> np.ndarray:
        return np.diff(self.offsets)

    @cached_property
    def document(self) -> np.ndarray:
        """The document of each sentence."""
        return np.repeat(np.arange(self.documents), self.lengths)

    @cached_property
    def place(self) -> np.ndarray:
        """Each sentence's place in its document, from 0."""
        return np.arange(len(self.texts)) - self.offsets[self.document]

    def take(self, documents: np.ndarray) -> "Sentences":
        offsets, rows = spans(self.offsets[documents], self.lengths[documents])
        return Sentences([self.texts[row] for row in rows], offsets, self.vectors[rows])

    def pairs(self, reach: int) -> tuple[np.ndarray, np.ndarray]:
        """Each sentence with each of the next `reach` in its document: the earlier, the later."""
        following = np.minimum(self.lengths[self.document] - self.place - 1, reach)
        everyone = np.arange(len(self.texts))
        return np.repeat(everyone, following), spans(everyone + 1, following)[1]
