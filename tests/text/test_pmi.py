import math
from collections import Counter
from itertools import permutations
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gainer_cli.errors import InputError
from gainer_cli.runtime.tokens import Tokens
from gainer_cli.text import pmi

corpora = st.lists(st.lists(st.sampled_from("abcdefgh"), max_size=12), min_size=1, max_size=8)


def brute_force(windows, words):
    alone = Counter(word for window in windows for word in set(window))
    pairs = Counter(pair for window in windows for pair in permutations(set(window), 2))
    table = np.zeros((len(words), len(words)))
    for (a, b), n in pairs.items():
        value = math.log(n * len(windows) / (alone[a] * alone[b]))
        table[words.index(a), words.index(b)] = max(value, 0)
    return table


@given(corpora, st.integers(2, 6), st.sampled_from([1, 30, 10_000]))
def test_pmi_matches_brute_force_wherever_the_blocks_end(texts, size, pairs_per_block):
    tokens = Tokens.of(texts)
    windows = [t[i : i + size] for t in texts if t for i in range(max(len(t) - size + 1, 1))]
    with patch.object(pmi, "PAIRS_PER_BLOCK", pairs_per_block):
        found = pmi.window_pmi(tokens, size)
    expected = brute_force(windows, tokens.words)
    np.testing.assert_allclose(found.toarray(), expected, atol=1e-6)
    assert found.nnz == np.count_nonzero(expected)


def test_a_word_of_the_vocabulary_that_never_occurs_has_no_edges():
    tokens = Tokens.of([["a", "b"], ["never"], ["c", "d"]]).take(np.array([0, 2]))
    found = pmi.window_pmi(tokens, 5)
    assert np.diff(found.indptr).tolist() == [1, 1, 0, 1, 1]
    assert found.data == pytest.approx([math.log(2)] * 4)


def test_a_graph_too_large_for_memory_is_refused_before_counting():
    lengths = np.arange(0, 10**13, 10**9)
    huge = Tokens(range(10**8), np.empty(0, np.int32), lengths)
    with pytest.raises(InputError, match=r"needs about \d+ GB.*Lower graph.window"):
        pmi.window_pmi(huge, 20)
