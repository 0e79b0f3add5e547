from collections import Counter
from itertools import pairwise

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from gainer_cli.runtime.tokens import Tokens, Vocabulary

corpora = st.lists(st.lists(st.sampled_from("abcde"), max_size=6), min_size=1, max_size=6)


def spelt(tokens):
    return [[tokens.words[i] for i in tokens.ids[a:b]] for a, b in pairwise(tokens.offsets)]


@given(corpora, st.data())
def test_taking_rows_is_like_indexing_a_list(texts, data):
    rows = data.draw(st.lists(st.integers(0, len(texts) - 1)))
    assert spelt(Tokens.of(texts).take(np.array(rows, int))) == [texts[row] for row in rows]


@given(corpora, st.lists(st.sampled_from("cdez"), unique=True))
def test_another_vocabulary_drops_unknown_words_and_counts_the_rest(texts, words):
    within = Tokens.of(texts).within(Vocabulary(words))
    assert spelt(within) == [[word for word in text if word in words] for text in texts]
    assert within.counts().toarray().tolist() == [[t.count(w) for w in words] for t in texts]


@given(corpora, st.integers(1, 3))
def test_a_vocabulary_lists_the_commonest_first(texts, least):
    counts = Counter(word for text in texts for word in text)
    expected = sorted((w for w in sorted(counts) if counts[w] >= least), key=lambda w: -counts[w])
    assert Tokens.of(texts).vocabulary(least, max_words=3).words == expected[:3]


def test_words_of_other_rows_stay_out_of_a_vocabulary():
    taken = Tokens.of([["seen"], ["held", "out"]]).take(np.array([0]))
    assert taken.vocabulary().words == taken.used_words() == ["seen"]
