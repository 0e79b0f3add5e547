"""Telling when two texts are one, or nearly."""

import re
from collections.abc import Iterable, Sequence
from hashlib import blake2b
from itertools import dropwhile

import numpy as np
from scipy import sparse

_WORD = re.compile(r"[^\W_]+")
_SIGNATURE = re.compile(
    r"\s(?:--+|—)\s|\b(?:(?:kind|best|warm) regards|sent from my|sincerely)\b"
    r"|[\n.!?]\s*(?:regards|best|cheers|thanks|thank you)\s*[,\n]"
)
SHORTEST_SIGNED, LONGEST_SIGNATURE = 5, 8


def plain(text: str) -> str:
    return " ".join(text.casefold().split())


def fingerprints(texts: Iterable[str]) -> np.ndarray:
    """64 bits of each text, to recognise it later without keeping it."""
    digests = (blake2b(plain(text).encode(errors="replace"), digest_size=8) for text in texts)
    return np.frombuffer(b"".join(digest.digest() for digest in digests), "<u8")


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

    A signature is what follows a closing such as "Regards,", or a few words added to another text.
    """
    cores = [_core(text) for text in texts]
    root_of, root = {}, ""
    for core in sorted(set(cores)):
        added = core.count(" ") - root.count(" ")
        signed = root.count(" ") + 1 >= SHORTEST_SIGNED and added <= LONGEST_SIGNATURE
        root = root if signed and core.startswith(f"{root} ") else core
        root_of[core] = root
    return numbered(root_of[core] for core in cores)


def _core(text: str) -> str:
    lowered = text.casefold()
    closing = _SIGNATURE.search(lowered, min(len(lowered) // 3, 20))
    words = _WORD.findall(lowered[: closing.start()] if closing else lowered)
    return " ".join(list(dropwhile(str.isdecimal, reversed(words)))[::-1] or words) or plain(text)
