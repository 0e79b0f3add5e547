import numpy as np
import pytest

from gainer_cli.graphs.text_graph import TextGraph
from gainer_cli.graphs.walk import walk_matrix
from gainer_cli.recipes.clustering import clusters_of


@pytest.mark.parametrize(("families", "each", "texts"), [(10, 6, 10), (6, 1, 80)])
def test_the_number_of_classes_is_found_within_a_factor_of_two(families, each, texts):
    """With ten texts in a class, some of a text's ten neighbours must be of its sister classes."""
    rng, count = np.random.default_rng(0), families * each
    centres = rng.normal(size=(families, 64)).repeat(each, axis=0) + rng.normal(size=(count, 64))
    vectors = centres.repeat(texts, axis=0) + rng.normal(0, 1.4, (count * texts, 64))
    graph = TextGraph.of(vectors.astype(np.float32), 10)
    walk = walk_matrix(graph.adjacency)
    found = clusters_of(graph.features, walk, graph.nearest.rows, None, 0).max() + 1
    assert count / 2 <= found <= 2 * count
