import numpy as np
import pytest

from gainer_cli.errors import InputError
from gainer_cli.graphs.word_graph import WordGraph, frequent_words, pmi_edges
from gainer_cli.runtime.tokens import Tokens
from gainer_cli.text import pmi
from gainer_cli.text.vectors import WordVectors

TEXTS = ["a b", "a b", "a c", "c rare", "d e", "d e", "d", "d"]
CORPUS = frequent_words(Tokens.of(map(str.split, TEXTS)), min_count=2)


def vectors(words):
    return WordVectors([{"words": list(words), "vectors": np.eye(len(words), dtype=np.float32)}])


def edges(graph):
    upper = [(i, j, w) for (i, j), w in graph.adjacency.todok().items() if i < j]
    assert (graph.adjacency != graph.adjacency.T).nnz == 0
    return {"".join(sorted(graph.words[i] + graph.words[j])): w for i, j, w in upper}


def test_a_worked_example():
    graph = WordGraph.of(CORPUS, vectors("abcdz"), window=5, word_edges=0, weighted=True)
    assert graph.words == ["d", "a", "b", "c"]
    assert edges(graph) == pytest.approx({"ab": np.log(2 * 8 / (3 * 2)), "ac": np.log(8 / (3 * 2))})
    assert graph.idf == pytest.approx(np.log(9 / np.array([5, 4, 3, 3])) + 1)
    assert graph.outside_idf == pytest.approx(np.log(9) + 1)
    assert graph.features[1] == pytest.approx(np.array([3, -1, -1, -1, 0]) / np.sqrt(12))


def test_an_edge_stays_if_it_is_among_the_strongest_of_either_word():
    corpus = frequent_words(
        Tokens.of(map(str.split, ["a b c", "a b", "c a", *"dddddd"])), min_count=1
    )
    assert len(edges(WordGraph.of(corpus, vectors("abc"), 5, 0, weighted=False))) == 3
    assert edges(WordGraph.of(corpus, vectors("abc"), 5, 1, weighted=False)) == {"ab": 1, "ac": 1}


def test_a_graph_without_words_is_refused():
    with pytest.raises(InputError, match=r"lower corpus\.min_count"):
        frequent_words(Tokens.of([["once"]]), min_count=2)
    with pytest.raises(InputError, match="No word of the corpus has a vector"):
        WordGraph.of(CORPUS, vectors("xyz"), 5, 0, False)


def test_thinning_block_by_block_keeps_the_strongest_of_the_whole_table(monkeypatch):
    rng = np.random.default_rng(0)
    tokens = Tokens.of(rng.zipf(1.5, (200, 12)).clip(max=40).astype(str).tolist())
    among = np.arange(0, len(tokens.words), 2)
    table = pmi.window_pmi(tokens, 4).toarray()[np.ix_(among, among)]
    rank = np.argsort(np.argsort(-table, kind="stable"))
    monkeypatch.setattr(pmi, "PAIRS_PER_BLOCK", 500)
    found = pmi_edges(tokens, 4, 3, among).toarray()
    assert (found == table * ((rank < 3) | (rank < 3).T)).all()
