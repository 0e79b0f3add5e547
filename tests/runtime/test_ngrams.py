from itertools import pairwise

import numpy as np
import pytest
from sklearn.feature_extraction.text import TfidfVectorizer

from gainer_cli.runtime.ngrams import Ngrams
from gainer_cli.runtime.tokens import Tokens

TRAIN = ["the cat sat on the mat", "", "a cat and a hat", "mat the cat", "hats"]
NEW = ["the cat the cat", "", "the unknown cat", "cats", "zzz", "mat a"]


def tokens(texts):
    return Tokens.of(text.split() for text in texts)


def words_and_pairs(text):
    return [*text.split(), *map(" ".join, pairwise(["<start>", *text.split()]))]


def pieces_of(text):
    words = [f" {word} " for word in text.split()]
    return [w[i : i + n] for w in words for n in (2, 3, 4, 5) for i in range(len(w) - n + 1)]


@pytest.mark.parametrize("pairs", [False, True])
@pytest.mark.parametrize("pieces", [False, True])
def test_inner_products_match_scikit_learn(pairs, pieces):
    analyzers = [words_and_pairs if pairs else str.split, *([pieces_of] if pieces else [])]
    blocks = [TfidfVectorizer(analyzer=each, sublinear_tf=True).fit(TRAIN) for each in analyzers]
    expected = np.hstack([block.transform(TRAIN + NEW).toarray() for block in blocks])
    found = Ngrams.of(tokens(TRAIN), pairs, pieces).transform(tokens(TRAIN + NEW)).toarray()
    assert found.shape == expected.shape
    np.testing.assert_allclose(found @ found.T, expected @ expected.T, atol=1e-5)


@pytest.mark.parametrize("texts", [[], [""]])
def test_nothing_to_transform(texts):
    found = Ngrams.of(tokens(TRAIN), True, True).transform(tokens(texts))
    assert (found.shape[0], found.nnz) == (len(texts), 0)


def test_blocks_of_rows_give_the_same_weights(monkeypatch):
    texts = Tokens.of(text.split() for text in ["a bc a", "", "bc def", "def def a", "gh"])
    expected = Ngrams.of(texts, True, True).transform(texts).toarray()
    monkeypatch.setattr("gainer_cli.runtime.ngrams.ROWS_AT_ONCE", 2)
    ngrams = Ngrams.of(texts, True, True)
    assert [block.shape[0] for block in ngrams.in_blocks(texts)] == [2, 2, 1]
    np.testing.assert_array_equal(ngrams.transform(texts).toarray(), expected)
