"""Telling when two texts are one, or nearly."""

import re
from collections.abc import Iterable, Sequence
from itertools import dropwhile

import numpy as np
from scipy import sparse

from gainer_cli.runtime.columns import category_in
from gainer_cli.runtime.hashes import hashes_of
from gainer_cli.runtime.numbers import number_in

_WORD = re.compile(r"[^\W_]+")
_SIGNATURE = re.compile(
    r"\s(?:--+|—)\s|\b(?:(?:kind|best|warm) regards|sent from my|sincerely)\b"
    r"|[\n.!?]\s*(?:regards|best|cheers|thanks|thank you)\s*[,\n]"
)
SHORTEST_SIGNED, LONGEST_SIGNATURE = 5, 8
LONGEST_NAME = 2  # in words without a capital, as in "thanks, ann smith"


def plain(text: str) -> str:
    return " ".join(text.casefold().split())


def fingerprints(texts: Iterable[str], columns: Iterable[Iterable[str]] = ()) -> np.ndarray:
    """Return 64 bits of each row, to recognise it later without keeping it."""

    def value(cell: str) -> str:
        return category_in(cell) if (number := number_in(cell)) is None else repr(number)

    rows = zip(map(plain, texts), *(map(value, column) for column in columns), strict=True)
    return hashes_of(map("\n".join, rows))


def numbered(keys: Iterable[object]) -> np.ndarray:
    """Equal keys get the same number, counted in the order of their first places."""
    index: dict[object, int] = {}
    return np.array([index.setdefault(key, len(index)) for key in keys], dtype=np.int64)


def joined_groups(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Rows are together if they share a number in either, also through other rows."""
    rows = len(first)
    size = rows + second.max(initial=0) + 1
    links = sparse.coo_array((np.ones(rows), (first, rows + second)), (size, size))
    return np.asarray(sparse.csgraph.connected_components(links)[1][first])


def near_copy_groups(texts: Sequence[str]) -> np.ndarray:
    """Texts share a number if they differ only in case, punctuation, a last number or a signature.

    This keeps a split honest, so it errs towards joining: whatever follows a closing such as
    "Regards," counts as a signature, and so do a few words added to another text.
    """
    cores = [_core(text) for text in texts]
    root_of, root = {}, ""
    for core in sorted(set(cores)):
        added = core.count(" ") - root.count(" ")
        signed = root.count(" ") + 1 >= SHORTEST_SIGNED and added <= LONGEST_SIGNATURE
        root = root if signed and core.startswith(f"{root} ") else core
        root_of[core] = root
    return numbered(root_of[core] for core in cores)


def copy_groups(texts: Sequence[str]) -> np.ndarray:
    """As `near_copy_groups`, but only a closing or a name counts as a signature.

    Other added words, such as a second complaint, make another text.
    """
    return numbered(zip(near_copy_groups(texts).tolist(), map(_message, texts), strict=True))


def _message(text: str) -> str:
    """Return the text's words without those that sign it."""
    closing = _SIGNATURE.search(text.lower(), min(len(text) // 3, 20))
    if closing and not _says_more(text[closing.end() :]):
        text = text[: closing.start()]
    words = _WORD.findall(text)
    kept = len(list(dropwhile(lambda word: word.istitle() or word.isdecimal(), reversed(words))))
    is_signed = kept >= SHORTEST_SIGNED and not words[kept - 1].isupper()
    return _without_last_number([word.casefold() for word in words[: kept if is_signed else None]])


def _says_more(after_closing: str) -> bool:
    """Whether a sentence follows the closing, and not a name. Later lines may give a job title."""
    first_line = after_closing.strip().partition("\n")[0]
    return sum(map(str.islower, first_line.split())) > LONGEST_NAME


def _without_last_number(words: list[str]) -> str:
    return " ".join(list(dropwhile(str.isdecimal, reversed(words)))[::-1] or words)


def _core(text: str) -> str:
    lowered = text.casefold()
    closing = _SIGNATURE.search(lowered, min(len(lowered) // 3, 20))
    words = _WORD.findall(lowered[: closing.start()] if closing else lowered)
    return _without_last_number(words) or plain(text)


def apart_where_live(groups: np.ndarray, traffic: np.ndarray | None) -> np.ndarray:
    """Count no row of a random sample as a copy. Later traffic repeats them just as often."""
    if traffic is None:
        return groups
    return numbered(np.where(traffic, -1 - np.arange(len(groups)), groups).tolist())
