"""Words as 64-bit hashes, so that a saved model finds a word again without spelling it."""

from collections.abc import Iterable, Sequence
from hashlib import blake2b

import numpy as np


def hashes_of(words: Iterable[str]) -> np.ndarray:
    digests = (blake2b(word.encode(errors="replace"), digest_size=8).digest() for word in words)
    return np.frombuffer(b"".join(digests), "<u8")


def as_hashes(words: Sequence[str] | np.ndarray) -> np.ndarray:
    """Models before format version 4 hold the words themselves."""
    return words if isinstance(words, np.ndarray) else hashes_of(words)
