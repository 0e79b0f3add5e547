import math
import unicodedata
from collections import Counter

import numpy as np
import pytest
import regex
from hypothesis import given
from hypothesis import strategies as st

from gainer_cli.runtime import hashed_words
from gainer_cli.runtime.hashed_words import BASE, HashedWords
from gainer_cli.runtime.lexicon import Lexicon

LETTER = r"[[\p{L}\p{M}\p{N}]--[\p{Han}\p{Thai}\ufe0f]]"
WORD = regex.compile(rf"(?V1){LETTER}+(?:'{LETTER}+)*|[^\p{{Z}}\p{{C}}\ufe0f]")
texts = st.lists(st.text("abİßé'’1 \n\0-?新手ไก่😀\ufe0f\ud800ﬁ", max_size=12), max_size=6)


def split(text):
    return WORD.findall(unicodedata.normalize("NFKC", text).lower().replace("’", "'"))


def hash_of(word):
    return sum(ord(c) * BASE ** (k + 1) for k, c in enumerate(word)) % 2**64


@given(texts)
def test_words_and_hashes_are_those_of_a_pattern_and_a_formula(texts):
    words, expected = HashedWords.of(texts), list(map(split, texts))
    flat = [word for each in expected for word in each]
    assert np.diff(words.offsets).tolist() == list(map(len, expected))
    assert words.spelt(np.arange(len(flat))) == flat
    assert words.hashes.tolist() == list(map(hash_of, flat))


@given(st.sets(st.integers(0, 2**64 - 1) | st.integers(0, 9)), st.integers(0, 2**64 - 1))
def test_keys_are_found_as_in_a_dictionary(keys, other):
    keys = sorted(keys)
    asked = [*keys, other, 0, 5, 2**64 - 1]
    found = Lexicon(np.array(keys, np.uint64)).rows_of(np.array(asked, np.uint64))
    assert found.tolist() == [keys.index(key) if key in keys else len(keys) for key in asked]


@pytest.mark.parametrize("block", [4, 2**17])
def test_a_worked_example_counts_words_pairs_and_stems(monkeypatch, block):
    monkeypatch.setattr(hashed_words, "CHARACTERS_AT_ONCE", block)
    known = HashedWords.of(["not good pay paym payment"])
    names = {hash_of(word): word for word in split(known.text)}
    names |= dict(zip(known.pair_hashes[:2].tolist(), ["^not", "not good"], strict=True))
    keys = sorted(names)
    columns = [*map(names.get, keys), "unknown"]
    counts = Lexicon(np.array(keys, np.uint64)).counts(
        ["NOT good, not good", "", "good not", "good", "payments pays zzz"]
    )
    expected = [
        Counter({"not": 2, "good": 2, "^not": 1, "not good": 2, "unknown": 1}),
        Counter(),
        Counter(["good", "not"]),
        Counter(["good"]),
        Counter({"payment": 1, "unknown": 2}),
    ]
    dense = [
        [1 + math.log(each[name]) if each[name] else 0 for name in columns] for each in expected
    ]
    np.testing.assert_allclose(counts.toarray(), dense, rtol=1e-6)


def test_no_texts_give_no_rows():
    assert Lexicon(np.array([7], np.uint64)).counts([]).shape == (0, 2)
