import numpy as np
from sklearn.datasets import make_blobs
from sklearn.neighbors import NearestNeighbors

from gainer_cli.graphs import nearest
from gainer_cli.graphs.text_graph import TextGraph
from gainer_cli.runtime.neighbours import mean_over
from gainer_cli.runtime.search import LISTS_SEARCHED


def blobs(rows):
    return make_blobs(rows, 16, centers=30, random_state=0)[0].astype(np.float32)


def expected_neighbours(vectors, count):
    search = NearestNeighbors(n_neighbors=count, metric="cosine").fit(vectors - vectors.mean(0))
    return search.kneighbors(return_distance=False)


def recall(found, expected):
    return np.mean([np.isin(b, a).mean() for a, b in zip(found, expected, strict=True)])


def test_exact_search_finds_scikit_learns_neighbours_and_links_them_both_ways():
    vectors = blobs(400)
    graph = TextGraph.of(vectors, 5)
    assert recall(graph.nearest.rows, expected_neighbours(vectors, 5)) > 0.99
    links = np.zeros((400, 400))
    np.put_along_axis(links, graph.nearest.rows, 1, axis=1)
    np.testing.assert_array_equal(graph.adjacency.toarray(), np.maximum(links, links.T))


def test_approximate_search_finds_nearly_all_of_them(monkeypatch):
    monkeypatch.setattr(nearest, "MAX_EXACT_ROWS", 100)
    vectors = blobs(3000)
    graph = TextGraph.of(vectors, 10)
    assert len(graph.index.centroids) > LISTS_SEARCHED
    assert recall(graph.nearest.rows, expected_neighbours(vectors, 10)) > 0.95


def test_no_text_is_its_own_neighbour_and_one_without_a_vector_has_none():
    vectors = np.array([[1, 0]] * 4 + [[0, 1], [0, 0]], np.float32)
    graph = TextGraph.of(vectors, 2)
    assert (graph.nearest.rows != np.arange(6)[:, None]).all()
    assert (graph.nearest.rows[:4] >= 0).all() and (graph.nearest.rows[:4] < 4).all()
    assert graph.adjacency[4:].nnz == 0


def test_the_mean_over_neighbours_skips_the_padding():
    average = mean_over(np.array([[2, 0], [1, -1], [-1, -1]]), 3)
    np.testing.assert_array_equal(average.toarray(), [[0.5, 0, 0.5], [0, 1, 0], [0, 0, 0]])
