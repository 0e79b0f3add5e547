"""Finds the words that set each group of texts apart from the others."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from gainer_cli.runtime.tokenizer import Tokenizer
from gainer_cli.runtime.tokens import Tokens

WORDS_LISTED, CHARACTERS_READ, STEM_LETTERS = 8, 1000, 4


def distinctive_words(texts: Sequence[str], groups: np.ndarray) -> list[list[str]]:
    """Rank words by p log (p / q): p is their share of a group's texts, and q that of all texts."""
    from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

    split = Tokenizer("unicode")
    tokens = Tokens.of(split(text[:CHARACTERS_READ]) for text in texts)
    present, sizes = tokens.counts().sign(), np.bincount(groups)
    members = sparse.csr_array((1 / sizes[groups], (groups, np.arange(len(groups)))))
    shares, overall, found = members @ present, present.mean(axis=0), []
    for group in range(len(sizes)):
        own = shares[[group]]
        ranked = own.indices[
            np.argsort(-own.data * np.log(own.data / overall[own.indices]), kind="stable")
        ]
        by_stem: dict[str, str] = {}
        for word in (tokens.words[number] for number in ranked[: 10 * WORDS_LISTED].tolist()):
            if word.isalpha() and len(word) > 1 and word not in ENGLISH_STOP_WORDS:
                by_stem.setdefault(word[: STEM_LETTERS + 1].rstrip("s"), word)
        found.append(list(by_stem.values())[:WORDS_LISTED])
    return found
