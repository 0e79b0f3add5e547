"""Splitting a text into words.

paper     the cleaning of SimpleSTC and InducT-GCN: English letters, digits and , ! ? ( )
words     the same without punctuation and single characters, as SimpleSTC's TF-IDF reads it
unicode   any script, digits and emoji. Scripts that are written without spaces become single
          characters and pairs of characters.
symbols   for users' text: `unicode`, and what signs can mean, as in C++, A-, -1, a < b and :(
"""

import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache, cached_property

from tokenizers import Regex
from tokenizers.pre_tokenizers import Split

from .record import Record

_ENDING = re.compile(r"('s|'ve|n't|'re|'d|'ll)")
_WHOLE_ENDING = re.compile(rf"{_ENDING.pattern}\b")
_PAPER_TOKEN, _PLAIN_WORD = re.compile(r"[a-z0-9'`]+|[,!?()]"), re.compile(r"[a-z0-9]{2,}")

_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_LETTER = rf"[\p{{L}}\p{{M}}\p{{N}}&&[^{_UNSPACED}\x{{fe0f}}]]"
_EMOTICON = r"[:;=]['^-]?[()\[\]/\\|*]|(?<!\S)[()]-?[:;=]|[:;]-?[dpo](?![a-z0-9])|</?3(?![0-9])"
_HALF_A_CHARACTER = re.compile("[\ud800-\udfff]")


@dataclass(frozen=True)
class Tokenizer(Record):
    cleaning: str
    stop_words: list[str] = field(default_factory=list)

    def __call__(self, text: str) -> list[str]:
        if self.cleaning == "words":
            words = _PLAIN_WORD.findall(_WHOLE_ENDING.sub(" ", text.lower()))
        elif self.cleaning == "paper":
            words = _PAPER_TOKEN.findall(_ENDING.sub(r" \1", text.lower()))
        elif text.isascii():
            words = _ascii_splitter(self.cleaning)(text.lower())
        else:
            words = _words_of_any_script(text, self.cleaning)
        stop = self._stop
        return [word for word in words if word not in stop] if stop else words

    @cached_property
    def _stop(self) -> frozenset[str]:
        return frozenset(self.stop_words)


def whole_characters(text: str) -> str:
    """Python lets a text hold half of a surrogate pair, which tokenizers refuses."""
    return text if text.isascii() else _HALF_A_CHARACTER.sub("\ufffd", text)


def _token_pattern(cleaning: str, letter: str, marks: str, signs: str) -> str:
    word = rf"{letter}+(?:'{letter}+)*"
    if cleaning == "unicode":
        return rf"{word}|[{marks}!?%]"
    signed_number = rf"(?<!{letter})[+-][0-9]{letter}*"
    suffix = rf"(?:(?:[+#]+|-)(?!{letter}|-))?"
    return rf"{word}{suffix}|{signed_number}|{_EMOTICON}|[{marks}{signs}!?%#@&*]"


@cache
def _ascii_splitter(cleaning: str) -> Callable[[str], list[str]]:
    """The same pattern for Python's own engine, which is faster but knows no scripts."""
    return re.compile(_token_pattern(cleaning, "[a-z0-9]", "$", "+<=>|~")).findall


@cache
def _splitter(cleaning: str) -> Split:
    pattern = _token_pattern(cleaning, _LETTER, r"\p{So}\p{Sc}", r"\p{Sm}")
    return Split(Regex(rf"[{_UNSPACED}]+|{pattern}"), "removed", invert=True)


@cache
def is_unspaced(character: str) -> bool:
    return not Split(Regex(f"[{_UNSPACED}]"), "removed").pre_tokenize_str(character)


def _words_of_any_script(text: str, cleaning: str) -> list[str]:
    plain = unicodedata.normalize("NFKC", whole_characters(text)).lower().replace("’", "'")
    words = []
    for run, _ in _splitter(cleaning).pre_tokenize_str(plain):
        if is_unspaced(run[0]):
            words += [run[i : i + n] for i in range(len(run)) for n in (1, 2) if i + n <= len(run)]
        else:
            words.append(run)
    return words
