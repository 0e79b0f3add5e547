from itertools import pairwise

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse

from gainer_cli.graphs.per_text import WordNodes
from gainer_cli.runtime.tokens import Tokens

words = st.lists(st.sampled_from("abcdef"), max_size=8)
quick = settings(max_examples=60, derandomize=True, deadline=None, database=None)


def names(nodes, tokens):
    return [(int(t), tokens.words[w]) for t, w in zip(nodes.texts, nodes.words, strict=True)]


@quick
@given(st.lists(words, max_size=4), st.integers(1, 10))
def test_links_join_the_distinct_words_within_reach_in_one_text(texts, reach):
    tokens = Tokens.of(texts)
    nodes = WordNodes.of(tokens)
    name, links = names(nodes, tokens), nodes.links(reach).tocoo()
    assert sorted(name) == sorted({(t, word) for t, text in enumerate(texts) for word in text})
    assert {(name[i], name[j]) for i, j in zip(*links.coords, strict=True)} == {
        ((t, a), (t, b))
        for t, text in enumerate(texts)
        for i, a in enumerate(text)
        for j, b in enumerate(text)
        if abs(i - j) <= reach and a != b
    }
    assert (links.data == 1).all()


@quick
@given(st.lists(words, max_size=4))
def test_counts_give_each_text_its_own_nodes(texts):
    tokens = Tokens.of(texts)
    nodes = WordNodes.of(tokens)
    assert nodes.counts(tokens.offsets).toarray().tolist() == [
        [text.count(word) if t == row else 0 for t, word in names(nodes, tokens)]
        for row, text in enumerate(texts)
    ]


@quick
@given(st.lists(st.lists(words, max_size=3), max_size=3))
def test_hyperedges_are_the_sentences_and_each_texts_share_of_each_group(texts):
    groups = [set("abc"), set("cd")]
    tokens = Tokens.of([word for sentence in text for word in sentence] for text in texts)
    nodes = WordNodes.of(tokens)
    sentences = np.cumsum([0, *(len(sentence) for text in texts for sentence in text)])
    marks = np.array([[word in group for group in groups] for word in tokens.words], np.float32)
    edges = nodes.hyperedges(sentences, sparse.csr_array(marks.reshape(-1, 2)))

    name = names(nodes, tokens)
    found = [sorted(name[v] for v in edges.indices[a:b]) for a, b in pairwise(edges.indptr)]
    expected = [
        sorted((t, word) for word in members)
        for t, text in enumerate(texts)
        for members in [*map(set, text), *(group & set().union(*text) for group in groups)]
        if members
    ]
    assert sorted(found) == sorted(expected)
    assert (edges.data == 1).all()
