from math import log

import numpy as np
from scipy import sparse

from gainer_cli.graphs.subgraph_graph import SubgraphGraph

# Three documents. Pattern 1 never occurs, and patterns 0 and 2 occur together.
COUNTS = sparse.csr_array(np.array([[3, 0, 1, 0], [1, 0, 0, 1], [0, 0, 0, 5]], np.float32))
ENCODINGS = np.array([[1, 2], [3, 4], [5, 6]], np.float32)
DOCUMENT_EDGES = np.array(
    [
        [3 / 4 * log(3 / 2), 1 / 4 * log(3), 0],
        [1 / 2 * log(3 / 2), 0, 1 / 2 * log(3 / 2)],
        [0, 0, log(3 / 2)],
    ]
)


def test_both_kinds_of_edge_match_a_worked_example():
    graph = SubgraphGraph.of(COUNTS, ENCODINGS, pattern_edges=True, one_hot=False)
    pmi = log((1 / 3) / (2 / 3 * 1 / 3))
    among_patterns = np.array([[0, pmi, 0], [pmi, 0, 0], [0, 0, 0]])
    expected = np.block([[np.zeros((3, 3)), DOCUMENT_EDGES], [DOCUMENT_EDGES.T, among_patterns]])
    np.testing.assert_allclose(graph.adjacency.toarray(), expected, rtol=1e-6)
    np.testing.assert_array_equal(graph.features, np.vstack([ENCODINGS, np.zeros((3, 2))]))


def test_pattern_edges_can_be_left_out_and_patterns_named():
    graph = SubgraphGraph.of(COUNTS, ENCODINGS, pattern_edges=False, one_hot=True)
    assert graph.adjacency[3:, 3:].nnz == 0
    expected = sparse.block_diag([ENCODINGS, np.eye(3), np.zeros((1, 0))]).toarray()
    expected[-1, :2] = 7
    np.testing.assert_array_equal(graph.features_with(np.full((1, 2), 7, np.float32)), expected)


def test_a_new_document_uses_the_training_idf_and_skips_unseen_patterns():
    graph = SubgraphGraph.of(COUNTS, ENCODINGS, pattern_edges=True, one_hot=False)
    new = sparse.csr_array(np.array([[0, 3, 1, 0], [0, 2, 0, 0]], np.float32))
    expected = [[0, 0, 0, 0, log(3) / 4, 0], [0] * 6]
    np.testing.assert_allclose(graph.edges_of(new).toarray(), expected, rtol=1e-6)
