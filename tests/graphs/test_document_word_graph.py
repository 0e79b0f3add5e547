"""The worked example of the InducT-GAT paper, Tables 1 and 2.

The tables were computed from the three sentences below, not from those printed beside them,
and the printed row of text 1 in Table 2 is one column too far left. Both are put right here.
"""

import numpy as np
import pytest

from gainer_cli.errors import InputError
from gainer_cli.graphs.document_word_graph import DocumentWordGraph
from gainer_cli.runtime.tokens import Tokens

TEXTS = ["bangalore is a city", "lalbagh is a garden", "lalbagh is in bangalore"]
PAPER_WORDS = ["bangalore", "is", "a", "city", "lalbagh", "garden", "in"]
A, B = 0.40546511, 1.09861229
TABLE_1 = [
    [0.1014, 0, 0.1014, 0.2747, 0, 0, 0],
    [0, 0, 0.1014, 0, 0.1014, 0.2747, 0],
    [0.1014, 0, 0, 0, 0.1014, 0, 0.2747],
]
TABLE_2 = [
    [1, 0, 0, A, 0, A, B, 0, 0, 0],
    [0, 1, 0, 0, 0, A, 0, A, B, 0],
    [0, 0, 1, A, 0, 0, 0, A, 0, B],
    [A, 0, A, 1, 0, 0, A, 0, 0, A],
    [0, 0, 0, 0, 1, 0, 0, 0, 0, 0],
    [A, A, 0, 0, 0, 1, A, 0, A, 0],
    [B, 0, 0, A, 0, A, 1, 0, 0, 0],
    [0, A, A, 0, 0, 0, 0, 1, A, A],
    [0, B, 0, 0, 0, A, 0, A, 1, 0],
    [0, 0, B, A, 0, 0, 0, A, 0, 1],
]


def tokens(*texts):
    return Tokens.of(text.split() for text in texts)


@pytest.fixture
def graph():
    return DocumentWordGraph.of(tokens(*TEXTS), min_count=1, window=20, word_edges=0)


def in_paper_order(graph):
    return [graph.words.index(word) for word in PAPER_WORDS]


def test_text_features_are_table_1(graph):
    features = graph.text_features.toarray()[:, in_paper_order(graph)]
    np.testing.assert_allclose(features, TABLE_1, atol=5e-5)


def test_adjacency_with_self_loops_is_table_2(graph):
    nodes = [0, 1, 2, *(3 + word for word in in_paper_order(graph))]
    looped = graph.adjacency.toarray()[np.ix_(nodes, nodes)] + np.eye(10)
    np.testing.assert_allclose(looped, TABLE_2, atol=1e-6)


def test_a_new_text_is_weighed_by_the_training_statistics(graph):
    edges, features = graph.link(tokens("it hub", "city city lalbagh unheard"))
    expected = np.array([[0] * 7, [0, 0, 0, 2 * B, A, 0, 0]])
    np.testing.assert_allclose(edges.toarray()[:, in_paper_order(graph)], expected, atol=1e-6)
    np.testing.assert_allclose(features.toarray(), edges.toarray() / 3, atol=1e-6)


def test_texts_with_no_repeated_word_name_the_setting():
    with pytest.raises(InputError, match=r"graph\.min_count=1"):
        DocumentWordGraph.of(tokens("one", "two"), min_count=2, window=20, word_edges=0)
