from collections import Counter
from itertools import combinations

import networkx as nx
import numpy as np
import pytest

from gainer_cli.graphs.subgraphs import count_patterns, pattern_count


def random_links(sentences, window, seed):
    return np.random.default_rng(seed).random((sentences, window - 1)) < 0.4


def brute_force(links, k, window):
    """Every k-subset of the whole document that lies inside one of StructSim's windows."""
    starts = range(0, len(links), window - k + 1)
    return Counter(
        sum(int(links[i, j - i - 1]) << bit for bit, (i, j) in enumerate(combinations(subset, 2)))
        for subset in combinations(range(len(links)), k)
        if any(start <= subset[0] and subset[-1] < start + window for start in starts)
    )


def as_dict(row):
    return dict(zip(row.indices.tolist(), row.data.tolist(), strict=True))


def as_digraph(pattern, k):
    graph = nx.empty_graph(k, nx.DiGraph)
    graph.add_edges_from(e for bit, e in enumerate(combinations(range(k), 2)) if pattern >> bit & 1)
    return graph


@pytest.mark.parametrize(("k", "window"), [(2, 2), (3, 5), (4, 4), (4, 8), (4, 15), (5, 7)])
def test_counts_match_brute_force(k, window):
    graphs = [random_links(sentences, window, sentences) for sentences in range(k, 19)]
    counts = count_patterns(graphs, k, window, merge_isomorphic=False)
    for row, links in enumerate(graphs):
        assert as_dict(counts[[row]]) == brute_force(links, k, window)


@pytest.mark.parametrize("merge", [False, True])
def test_a_document_under_k_sentences_has_the_last_pattern_once(merge):
    counts = count_patterns([random_links(n, 8, 0) for n in (0, 1, 3)], 4, 8, merge)
    assert [as_dict(counts[[row]]) for row in range(3)] == [{64: 1}] * 3


def test_no_documents_give_no_rows():
    assert count_patterns([], 4, 8, merge_isomorphic=True).shape == (0, 65)


@pytest.mark.parametrize(("k", "acyclic_digraphs"), [(2, 2), (3, 6), (4, 31), (5, 302)])
def test_merging_leaves_one_pattern_for_each_acyclic_digraph(k, acyclic_digraphs):
    graphs = []
    for pattern in range(pattern_count(k) - 1):
        graphs.append(np.zeros((k, k - 1), bool))
        for i, j in as_digraph(pattern, k).edges:
            graphs[-1][i, j - i - 1] = True
    merged = count_patterns(graphs, k, k, merge_isomorphic=True).indices.tolist()
    assert len(set(merged)) == acyclic_digraphs
    for pattern, target in enumerate(merged):
        assert nx.is_isomorphic(as_digraph(pattern, k), as_digraph(target, k))


def test_merging_adds_up_the_counts():
    counts = count_patterns([random_links(8, 8, 0)], 4, 8, merge_isomorphic=True)
    assert counts.sum() == 70
    assert len(set(counts.indices)) == counts.nnz


def test_the_subgraphs_of_a_long_document_grow_with_its_length():
    graphs = [random_links(sentences, 8, 0) for sentences in (103, 1003)]
    assert count_patterns(graphs, 4, 8, False).sum(axis=1).tolist() == [20 * 70, 200 * 70]
