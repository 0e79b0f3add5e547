"""Splitting a text into words.

paper     the cleaning of SimpleSTC and InducT-GCN: English letters, digits and , ! ? ( )
words     the same without punctuation and single characters, as SimpleSTC's TF-IDF reads it
unicode   for users' text: any script, digits and emoji. Scripts that are written without
          spaces become single characters and pairs of characters.
"""

import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property

import regex

_ENDING = re.compile(r"('s|'ve|n't|'re|'d|'ll)")
_WHOLE_ENDING = re.compile(rf"{_ENDING.pattern}\b")
_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_WORD = rf"[[\p{{L}}\p{{M}}\p{{N}}]--[{_UNSPACED}\ufe0f]]+"
_UNICODE_TOKEN = regex.compile(
    rf"[{_UNSPACED}]+|{_WORD}(?:'{_WORD})*|[\p{{So}}\p{{Sc}}!?%]", regex.VERSION1
)
_STARTS_UNSPACED = regex.compile(rf"[{_UNSPACED}]")


@dataclass(frozen=True)
class Tokenizer:
    cleaning: str
    stop_words: list[str] = field(default_factory=list)

    def __call__(self, text: str) -> list[str]:
        if self.cleaning == "unicode":
            words = _unicode_words(text)
        elif self.cleaning == "words":
            words = self._english_words(_WHOLE_ENDING.sub(" ", text.lower()))
        else:
            words = self._english_words(_ENDING.sub(r" \1", text.lower()))
        stop = self._stop
        return [word for word in words if word not in stop] if stop else words

    @cached_property
    def _stop(self) -> frozenset[str]:
        return frozenset(self.stop_words)

    @cached_property
    def _english_words(self) -> Callable[[str], list[str]]:
        from nltk.tokenize import RegexpTokenizer

        paper, words = r"[a-z0-9'`]+|[,!?()]", r"[a-z0-9]{2,}"
        return RegexpTokenizer(paper if self.cleaning == "paper" else words).tokenize


def _unicode_words(text: str) -> list[str]:
    if text.isascii():
        return _UNICODE_TOKEN.findall(text.lower())
    words = []
    for run in _UNICODE_TOKEN.findall(
        unicodedata.normalize("NFKC", text).lower().replace("’", "'")
    ):
        if _STARTS_UNSPACED.match(run):
            words += [run[i : i + n] for i in range(len(run)) for n in (1, 2) if i + n <= len(run)]
        else:
            words.append(run)
    return words
