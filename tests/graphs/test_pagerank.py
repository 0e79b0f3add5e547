import numpy as np
import pytest
from scipy import sparse

from gainer_cli.graphs.adjacency import from_edges
from gainer_cli.graphs.pagerank import top_pagerank

NODES, ALPHA = 40, 0.2
EDGES = np.random.default_rng(0).integers(NODES - 1, size=(70, 2))
LINKS = from_edges(EDGES, NODES) + sparse.eye_array(NODES, format="csr")
DEGREE = LINKS.sum(axis=1)
EXACT = ALPHA * np.linalg.inv(np.eye(NODES) - (1 - ALPHA) * LINKS.toarray() / DEGREE[:, None])
STARTS = np.array([5, NODES - 1, 0])


@pytest.mark.parametrize("tolerance", [1e-2, 1e-6])
def test_scores_fall_short_of_the_inverse_by_at_most_the_tolerance(tolerance):
    gap = EXACT[STARTS] - top_pagerank(LINKS, STARTS, ALPHA, tolerance, NODES).toarray()
    assert (gap > -1e-7).all()
    assert (gap <= tolerance * DEGREE + 1e-7).all()


def test_only_the_largest_scores_are_kept():
    kept = np.sort(top_pagerank(LINKS, STARTS, ALPHA, 1e-8, 3).toarray())
    assert kept[:, -3:] == pytest.approx(np.sort(EXACT[STARTS])[:, -3:], abs=1e-5)
    assert not kept[:, :-3].any()
