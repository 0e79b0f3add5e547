import numpy as np
import pytest
from scipy import sparse

from gainer_cli.graphs.adjacency import attach, bipartite, from_edges, size_of, strongest_in_rows


def test_edges_become_undirected_without_repeats_or_loops():
    adjacency = from_edges(np.array([[0, 1], [1, 0], [0, 1], [2, 2], [2, 1]]), 4)
    assert adjacency.toarray().tolist() == [[0, 1, 0, 0], [1, 0, 1, 0], [0, 1, 0, 0], [0] * 4]
    assert size_of(adjacency) == {"nodes": 4, "edges": 2}
    assert size_of(from_edges(np.empty((0, 2), int), 3)) == {"nodes": 3, "edges": 0}


@pytest.mark.parametrize("keep", [1, 3, 20])
def test_each_row_keeps_its_largest_entries(keep):
    rng = np.random.default_rng(0)
    matrix = rng.random((8, 10)) * (rng.random((8, 10)) < np.linspace(0, 1, 8)[:, None])
    expected = matrix * ((-matrix).argsort(1).argsort(1) < keep)
    assert (strongest_in_rows(sparse.csr_array(matrix), keep).toarray() == expected).all()


def test_a_bipartite_graph_puts_the_rows_first():
    edges, among = sparse.csr_array([[1, 2]]), sparse.csr_array([[0, 3], [3, 0]])
    assert bipartite(edges, among).toarray().tolist() == [[0, 1, 2], [1, 0, 3], [2, 3, 0]]
    assert bipartite(edges, None).toarray().tolist() == [[0, 1, 2], [1, 0, 0], [2, 0, 0]]


@pytest.mark.parametrize(("mutual", "back"), [(True, 5), (False, 0)])
def test_attached_nodes_send_only_if_mutual(mutual, back):
    grown = attach(sparse.csr_array([[0, 1], [1, 0]]), sparse.csr_array([[5, 0]]), mutual)
    assert grown.toarray().tolist() == [[0, 1, back], [1, 0, 0], [5, 0, 0]]
