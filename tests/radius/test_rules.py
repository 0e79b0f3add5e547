import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse, stats

from gainer_cli.config.compose import compose
from gainer_cli.graphs.adjacency import attach
from gainer_cli.radius import distances
from gainer_cli.radius.distances import first_within, measure
from gainer_cli.radius.rules import radii_on
from gainer_cli.radius.statistics import Connectivity, is_crowded, summarise
from gainer_cli.radius.stored import Radii
from gainer_cli.sparse.backend import Backend
from gainer_cli.sparse.graph import Graph

HOPS = 6
RULES = ["stationary", "literal"]


def problem(seed, signed=False):
    """A graph whose node 0 is isolated, and features whose row 1 is empty."""
    rng = np.random.default_rng(seed)
    a = np.triu(rng.random((30, 30)) < 0.12, 1)
    a[0] = 0
    x = rng.normal(size=(30, 10)) if signed else rng.poisson(0.6, (30, 10))
    x[1] = 0
    return (a + a.T).astype(np.float32), x.astype(np.float32)


def graph(a):
    return Graph(sparse.csr_array(a), Backend())


def dense_distances(a, x, rule):
    signed = x.min() < 0
    x = x / np.linalg.norm(x, 2 if signed else 1, axis=1, keepdims=True).clip(min=1e-9)
    looped = a + np.eye(len(a))
    degree = looped.sum(1)
    if rule == "stationary":
        step, target = looped / degree[:, None], np.average(x, axis=0, weights=degree)
    else:
        step, target = looped / np.sqrt(np.outer(degree, degree)), x
    powers = [np.linalg.matrix_power(step, hop) for hop in range(1, HOPS + 1)]
    gaps = np.array([np.linalg.norm(power @ x - target, axis=1) for power in powers])
    return gaps * 0.1 / np.median(gaps[2]) if signed else gaps


@pytest.mark.parametrize("rule", RULES)
@pytest.mark.parametrize("signed", [False, True])
@pytest.mark.parametrize("form", [np.array, sparse.csr_array])
def test_distances_match_a_dense_reference(rule, signed, form, monkeypatch):
    monkeypatch.setattr(distances, "COLUMN_BLOCK", 4)
    a, x = problem(0, signed)
    features = form(x)
    found, _ = measure(graph(a), features, rule, HOPS)
    np.testing.assert_allclose(found, dense_distances(a, x, rule), atol=1e-5)
    assert abs(features - x).max() == 0


def test_the_radius_is_the_first_hop_within_tau_or_else_the_last():
    by_node = [[0.05, 0.5, 0.5], [0.3, 0.1, 0.0], [0.3, 0.2, 0.05], [0.3, 0.3, 0.3]]
    assert first_within(np.float32(by_node).T, 0.1).tolist() == [1, 2, 3, 3]


@settings(max_examples=20)
@given(st.integers(0, 999), st.sampled_from(RULES), st.floats(0.01, 0.5), st.floats(0, 0.5))
def test_a_larger_tau_never_gives_a_larger_radius(seed, rule, tau, more):
    a, x = problem(seed, signed=seed % 2)
    found, _ = measure(graph(a), x, rule, HOPS)
    assert (first_within(found, tau + more) <= first_within(found, tau)).all()


@settings(max_examples=20)
@given(st.integers(0, 999), st.sampled_from(RULES))
def test_renumbering_the_nodes_changes_nothing(seed, rule):
    a, x = problem(seed, signed=seed % 2)
    order = np.random.default_rng(seed).permutation(len(a))
    before, _ = measure(graph(a), x, rule, HOPS)
    after, _ = measure(graph(a[order][:, order]), x[order], rule, HOPS)
    np.testing.assert_allclose(after, before[:, order], atol=1e-5)
    assert (first_within(after, 0.123) == first_within(before, 0.123)[order]).all()


@pytest.mark.parametrize("signed", [False, True])
def test_later_nodes_are_measured_by_the_training_graph(signed, workspace):
    a, x = problem(0, signed)
    found, scale = measure(graph(a), x, "stationary", HOPS)
    config = compose([f"max_radius={HOPS}", "tau=0.15"], workspace)
    radii = Radii(first_within(found, 0.15), scale)
    grown = attach(sparse.csr_array(a), sparse.csr_array(a[5:20]), mutual=False)
    later = radii_on(graph(grown), np.vstack([x, abs(x[:15]) + 1]), radii, config)
    assert len(set(radii.values)) > 2
    assert (later[:30] == radii.values).all()


def test_the_fixed_rule_gives_every_node_one_radius(workspace):
    a, x = problem(0)
    config = compose(["radius=fixed", "radius.hops=3"], workspace)
    assert radii_on(graph(a), x, Radii(np.empty(0), None), config).tolist() == [3] * 30


@pytest.mark.parametrize("rule", RULES)
@pytest.mark.parametrize("value", [0, 1, -1])
def test_equal_nodes_without_edges_stop_at_once(rule, value):
    x = np.full((4, 3), value, np.float32)
    found, _ = measure(graph(np.zeros((4, 4), np.float32)), x, rule, HOPS)
    assert first_within(found, 0.01).tolist() == [1] * 4


def test_the_summary_matches_dense_counts():
    a, _ = problem(0)
    reach = (a + a @ a + np.eye(30)) > 0
    degree, two_hop = a.sum(1), reach.sum(1) - 1
    radius = np.repeat([1, 2, 7], 10)
    assert summarise(radius, Connectivity.of(sparse.csr_array(a))) == {
        "mean": pytest.approx(10 / 3),
        "histogram": {"1": 10, "2": 10, "7": 10},
        "spearman_degree": pytest.approx(stats.spearmanr(radius, degree).statistic),
        "spearman_two_hop": pytest.approx(stats.spearmanr(radius, two_hop).statistic),
    }


def test_one_radius_for_all_has_no_correlation():
    connectivity = Connectivity.of(sparse.csr_array(problem(0)[0]))
    assert summarise(np.full(30, 2), connectivity)["spearman_degree"] is None


def test_crowded_means_over_95_percent():
    assert is_crowded(np.repeat([1, 2], [96, 4]))
    assert not is_crowded(np.repeat([1, 2], [95, 5]))
