import numpy as np
import pytest
from scipy import sparse
from scipy.sparse.csgraph import shortest_path
from scipy.special import softmax

from gainer_cli.config.compose import compose
from gainer_cli.config.schema import RadiusConfig
from gainer_cli.errors import InputError
from gainer_cli.graphs.adjacency import from_edges
from gainer_cli.pipeline import open_task
from gainer_cli.radius.guided import SHARPNESS, GuidedRules
from gainer_cli.radius.rules import radii_on
from gainer_cli.radius.stored import LabelledNodes, Radii
from gainer_cli.sparse.backend import Backend
from gainer_cli.sparse.graph import Graph
from gainer_cli.stages.radius import radii

RULES = ["confident", "stable", "label", "gate"]


def random_guide(seed, known=8, form=np.array):
    rng = np.random.default_rng(seed)
    graph = Graph(from_edges(rng.integers(40, size=(36, 2)), 40), Backend())
    labelled = LabelledNodes(rng.permutation(40)[:known], np.arange(known) % 3)
    return GuidedRules(graph, form(rng.random((40, 6), np.float32)), labelled, 6)


@pytest.mark.parametrize("seed", range(5))
def test_the_label_rule_counts_hops_to_the_nearest_other_training_node(seed):
    guide = random_guide(seed)
    paths = shortest_path(guide.graph.adjacency)
    np.fill_diagonal(paths, np.inf)
    expected = np.minimum(paths[:, guide.known.nodes].min(axis=1) + 1, 6)
    np.testing.assert_array_equal(guide.radii(RadiusConfig("label", hops=1), 0.1), expected)


def test_confident_and_stable_stop_where_dense_powers_say():
    guide = random_guide(0)
    looped = guide.graph.looped.to_scipy().toarray()
    walk = looped / looped.sum(1, keepdims=True)
    sums = np.cumsum([np.linalg.matrix_power(walk, k) @ guide.scores.numpy() for k in range(7)], 0)
    p = softmax(SHARPNESS * sums / np.sqrt((sums**2).mean((1, 2), keepdims=True)), axis=2)
    gaps = {"confident": 1 - p.max(2), "stable": np.linalg.norm(np.diff(p, axis=0), axis=2)}
    for rule, gap in gaps.items():
        first = 7 - len(gap)
        within = gap <= 0.9 * np.median(gap[3 - first])
        expected = [first + list(node).index(True) if node.any() else 6 for node in within.T]
        assert guide.radii(RadiusConfig(rule), 0.09).tolist() == expected


def test_a_training_nodes_score_does_not_come_from_its_own_label():
    graph, labels = Graph(from_edges(np.zeros((0, 2)), 40), Backend()), np.arange(40) % 2
    scores = GuidedRules(graph, np.eye(40), LabelledNodes(np.arange(40), labels), 2).scores
    assert np.ptp(scores.numpy()[:, 0]) < 0.1


def test_the_gate_smooths_only_the_part_of_a_graph_where_that_helps():
    """Well-linked nodes have neighbours of their own class, and the others of the other class."""
    rng, nodes = np.random.default_rng(0), np.arange(300)
    alike = [np.column_stack([nodes, (nodes + step) % 300]) for step in (2, 4, 6, 8)]
    unlike = 300 + np.column_stack([nodes, (nodes + 1) % 300])
    labels = np.arange(600) % 2
    x = rng.normal(size=(600, 2)) + 1.5 * (np.eye(2)[labels] - 0.5)
    graph, train = (
        Graph(from_edges(np.vstack([*alike, unlike]), 600), Backend()),
        np.arange(0, 600, 3),
    )
    radius = GuidedRules(graph, x, LabelledNodes(train, labels[train]), 4).radii(
        RadiusConfig("gate", penalty=0.01), 1
    )
    assert np.mean(radius[:300] >= 2) > 0.8 and np.mean(radius[300:] == 0) > 0.8


@pytest.mark.parametrize("rule", RULES)
@pytest.mark.parametrize("known", [1, 2])
def test_one_or_two_labels_on_sparse_features_still_give_radii(rule, known):
    radius = random_guide(0, known, sparse.csr_array).radii(RadiusConfig(rule), 0.1)
    assert radius.shape == (40,) and 0 <= radius.min() <= radius.max() <= 6


@pytest.mark.parametrize("rule", RULES)
def test_the_stage_keeps_training_labels_only_and_can_measure_again(workspace, rule):
    task = open_task(compose(["task=tag", f"radius={rule}"], workspace), workspace)
    found = Radii.read(radii(task))
    np.testing.assert_array_equal(found.basis.nodes, task.rows.train)
    graph = Graph(task.graph.get("adjacency"), Backend())
    np.testing.assert_array_equal(
        radii_on(graph, task.radius_features(), found, task.config), found.values
    )


def test_gainer_plus_on_texts_takes_a_guided_rule_and_a_word_graph_refuses_it(run, workspace):
    settings = ["model=gainer-plus", "encoder=none", "radius=gate"]
    task = open_task(compose(settings, workspace), workspace)
    rows = task.graph.get("rows")
    np.testing.assert_array_equal(rows[radii(task).get("nodes")], task.rows.train)
    with pytest.raises(InputError, match="radius=gate needs task=tag"):
        run("compute-radius", "model=sgr radius=gate")
