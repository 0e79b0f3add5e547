"""The words that the fast model can have a row for: those of some texts, and an encoder's."""

from collections.abc import Iterable, Sequence
from itertools import chain

import numpy as np

from gainer_cli.runtime.hashed_words import HashedWords


def commonest_words(texts: Sequence[str], most: int) -> list[str]:
    spellings: dict[int, str] = {}
    hashes = []
    for words in HashedWords.in_blocks(texts):
        distinct, first = np.unique(words.hashes, return_index=True)
        spellings.update(zip(distinct.tolist(), words.spelt(first), strict=True))
        hashes.append(words.hashes)
    return [spellings[key] for key in commonest(hashes, most).tolist()]


def commonest_pairs(texts: Sequence[str], most: int) -> np.ndarray:
    """Their hashes."""
    return commonest((words.pair_hashes for words in HashedWords.in_blocks(texts)), most)


def commonest(hashes: Iterable[np.ndarray], most: int) -> np.ndarray:
    distinct, counts = np.unique(np.concatenate(list(hashes)), return_counts=True)
    return distinct[np.argsort(-counts, kind="stable")[:most]]


def single_words(tokens: Sequence[str]) -> list[str]:
    """The tokens that are one word each, as the fast model spells them, in order and once each."""
    blocks = HashedWords.in_blocks(tokens)
    spelt = (words.spelt(words.offsets[:-1][np.diff(words.offsets) == 1]) for words in blocks)
    return list(dict.fromkeys(chain.from_iterable(spelt)))
