"""Splits many texts into words and hashes them, in a few array operations over all characters.

A word is a run of letters and digits, with any apostrophes inside it. Every other sign is a word
by itself, and so is each character of a script that is written without spaces.
"""

import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache, partial
from itertools import pairwise

import numpy as np

from .tokenizer import is_unspaced

UNSORTED, GAP, LETTER, SIGN = range(4)
APOSTROPHE = ord("'")
BASE, PAIRING = 0x9E3779B97F4A7C15, np.uint64(0xD6E8FEB86659FD93)
START_OF_TEXT = np.uint64(1)
# A block of this many characters stays in the processor's cache.
CHARACTERS_AT_ONCE = 2**17

_NORMALISE = partial(unicodedata.normalize, "NFKC")
# Filled in as characters are met. Threads can only ever write the same value.
_kinds = np.full(0x110000, UNSORTED, np.uint8)


@dataclass(frozen=True)
class HashedWords:
    """Word i is `text[starts[i]:ends[i]]`, and row r has those from `offsets[r]` on.

    The hash of characters c is Σ c[k] BASE^(k + 1) modulo 2⁶⁴. With the running `sums` of the
    whole text, that of any stretch takes one subtraction and one product.
    """

    text: str
    starts: np.ndarray
    ends: np.ndarray
    offsets: np.ndarray
    sums: np.ndarray

    @classmethod
    def of(cls, texts: Iterable[str]) -> "HashedWords":
        return cls.as_spelt(list(map(str.lower, map(_NORMALISE, texts))))

    @classmethod
    def as_spelt(cls, plain: Sequence[str]) -> "HashedWords":
        text = " ".join(["", *plain, ""]).replace("’", "'")
        codes = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), "<u4")
        kinds = _kinds_of(codes)
        joined = (kinds[:-1] == LETTER) & (kinds[1:] == LETTER)
        starts = np.flatnonzero((kinds[1:] != GAP) & ~joined) + 1
        ends = np.flatnonzero((kinds[:-1] != GAP) & ~joined) + 1
        lengths = np.fromiter(map(len, plain), np.int64, len(plain))
        offsets = np.searchsorted(starts, np.append(0, np.cumsum(lengths + 1)))
        sums = codes * _powers(BASE, len(codes))
        return cls(text, starts, ends, offsets, np.cumsum(sums, out=sums))

    @classmethod
    def in_blocks(cls, texts: Sequence[str]) -> Iterator["HashedWords"]:
        """At least one."""
        characters = np.cumsum(np.fromiter(map(len, texts), np.int64, len(texts)) + 1)
        cuts = np.flatnonzero(np.diff(characters // CHARACTERS_AT_ONCE)) + 1
        return (cls.of(texts[a:b]) for a, b in pairwise([0, *cuts.tolist(), len(texts)]))

    @cached_property
    def hashes(self) -> np.ndarray:
        return self.between(self.starts, self.ends)

    def between(self, starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
        undoing = _powers(pow(BASE, -1, 2**64), len(self.sums))
        return (self.sums[ends - 1] - self.sums[starts - 1]) * undoing[starts - 1]

    @property
    def pair_hashes(self) -> np.ndarray:
        """Of each word with the one before it, or with the start of its text."""
        before = np.roll(self.hashes, 1)
        before[self.offsets[:-1][np.diff(self.offsets) > 0]] = START_OF_TEXT
        return ((before ^ (before >> np.uint64(29))) + self.hashes * PAIRING) * PAIRING

    def spelt(self, places: np.ndarray) -> list[str]:
        spans = zip(self.starts[places].tolist(), self.ends[places].tolist(), strict=True)
        return [self.text[start:end] for start, end in spans]


def _kinds_of(codes: np.ndarray) -> np.ndarray:
    kinds = _kinds.take(codes)
    if not kinds.all():
        new = np.unique(codes[kinds == UNSORTED])
        _kinds[new] = [_kind(chr(code)) for code in new.tolist()]
        kinds = _kinds.take(codes)
    marks = np.flatnonzero(codes == APOSTROPHE)
    kinds[marks[(kinds[marks - 1] == LETTER) & (kinds[marks + 1] == LETTER)]] = LETTER
    return kinds


def _kind(character: str) -> int:
    category = unicodedata.category(character)
    # An unassigned code may be an emoji that is newer than this Python.
    if (category[0] in "ZC" and category != "Cn") or character == "\ufe0f":
        return GAP
    return LETTER if category[0] in "LMN" and not is_unspaced(character) else SIGN


def _powers(base: int, count: int) -> np.ndarray:
    """From the zeroth, modulo 2⁶⁴."""
    return _first_powers(base, 2 ** max(count, CHARACTERS_AT_ONCE).bit_length())[:count]


@lru_cache(4)
def _first_powers(base: int, count: int) -> np.ndarray:
    factors = np.full(count, base, np.uint64)
    factors[0] = 1
    return np.cumprod(factors)
