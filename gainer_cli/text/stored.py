"""What build-graph keeps of class names, of words, and of texts under another model."""

from dataclasses import dataclass

import numpy as np

from gainer_cli.runtime.record import Record


@dataclass(frozen=True)
class ClassNames(Record):
    """What each class's name and description say. One that says nothing has a vector of zeros.

    `other` is the class that means "none of these".
    """

    texts: list[str]
    vectors: np.ndarray
    other: int | None = None

    @property
    def informative(self) -> np.ndarray:
        return np.count_nonzero(self.vectors, axis=1) > 0


@dataclass(frozen=True)
class TunedHead(Record):
    weight: np.ndarray
    bias: np.ndarray


@dataclass(frozen=True)
class TextStates(Record):
    """Every text's encoding after a layer norm, and the head that fine-tuning trained on them."""

    texts: list[str]
    states: np.ndarray
    head: TunedHead | None


@dataclass(frozen=True)
class Teaching(Record):
    """What each class means, and the teacher's probabilities for the unlabelled rows."""

    names: list[str]
    probabilities: np.ndarray | None = None


@dataclass(frozen=True)
class WordsToEncode(Record):
    """The first `tokens` words are the encoder's own, commonest first. The rest are the texts'."""

    words: list[str]
    tokens: int


@dataclass(frozen=True)
class EncodedWords(WordsToEncode):
    vectors: np.ndarray
