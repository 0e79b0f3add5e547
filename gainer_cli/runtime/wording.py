"""Tells a text in a language that the model has not learnt, by how few of its words it knows."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from .hashes import hashes_of
from .record import Record
from .tokenizer import Tokenizer
from .tokens import Tokens

# The share of a foreign text's words that the training texts have too, such as names and "in".
KNOWN_IF_FOREIGN = 0.15
# A text is foreign if that is 100 times as likely, and if 199 of 200 training texts look less so.
LEAST_ODDS, QUANTILE = 100, 0.995
CHARACTERS_READ = 500


@dataclass(frozen=True)
class Wording(Record):
    """`words` are the hashes of the training texts' words. A text like those has about the share
    `known` of its words among them, and its log-odds of being foreign stay under `limit`."""

    words: np.ndarray
    known: float
    limit: float

    @classmethod
    def of(cls, texts: Sequence[str]) -> "Wording | None":
        """Judge each text by the others' words. Return None if they share too few to tell."""
        tokens = _words(texts)
        counts = tokens.counts().sign()
        shared, lengths = counts @ (counts.sum(axis=0) > 1), counts.sum(axis=1)
        if (known := float(shared.sum() / (lengths.sum() + 1))) < 2 * KNOWN_IF_FOREIGN:
            return None
        usual = np.quantile(_log_odds(shared, lengths, known), QUANTILE, method="higher")
        return cls(np.sort(hashes_of(tokens.words)), known, float(max(usual, np.log(LEAST_ODDS))))

    def is_foreign(self, texts: Sequence[str]) -> np.ndarray:
        tokens = _words(texts)
        counts, hashes = tokens.counts().sign(), hashes_of(tokens.words)
        found = self.words[np.searchsorted(self.words, hashes).clip(max=len(self.words) - 1)]
        return _log_odds(counts @ (found == hashes), counts.sum(axis=1), self.known) > self.limit


def _words(texts: Sequence[str]) -> Tokens:
    split = Tokenizer("unicode")
    return Tokens.of([w for w in split(text[:CHARACTERS_READ]) if w[0].isalpha()] for text in texts)


def _log_odds(known: np.ndarray, lengths: np.ndarray, usual: float) -> np.ndarray:
    for_known, for_unknown = np.log(
        [KNOWN_IF_FOREIGN / usual, (1 - KNOWN_IF_FOREIGN) / (1 - usual)]
    )
    return known * for_known + (lengths - known) * for_unknown
