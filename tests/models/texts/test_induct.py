import numpy as np
import pytest
import torch
from torch.nn.functional import leaky_relu, normalize

from gainer_cli.config.compose import compose
from gainer_cli.models import registry
from gainer_cli.models.texts import induct_gat
from gainer_cli.pipeline import open_task
from gainer_cli.stages.train import setup_of, train

SMALL = "hidden=8 train.epochs=3 vectors.size=16"


def trained(workspace, overrides):
    task = open_task(compose(f"{SMALL} {overrides}".split(), workspace), workspace)
    model = registry.create(setup_of(task))
    model.load(train(task).child("model"))
    return model, task.all_items.take(task.rows.test[:12])


def dense_graph(model, items, normalised):
    """The training graph with the new texts appended, which receive and never send."""
    graph = model.words
    edges, features = (matrix.toarray() for matrix in graph.link(items.tokens))
    old = graph.adjacency.toarray() + np.eye(graph.adjacency.shape[0])
    if normalised:
        old /= np.sqrt(np.outer(old.sum(1), old.sum(1)))
    new = np.hstack([np.zeros((len(items), graph.texts)), edges, np.eye(len(items))])
    weights = np.vstack([np.pad(old, ((0, 0), (0, len(items)))), new])
    x = np.vstack([graph.text_features.toarray(), np.eye(len(graph.words)), features])
    return torch.tensor(weights).float(), torch.tensor(x).float()


def assert_matches(model, items, logits):
    on_graph = model.network(model.corpus)
    torch.testing.assert_close(on_graph, logits[: len(on_graph)], atol=1e-4, rtol=1e-3)
    np.testing.assert_allclose(model.predict(items), logits[-len(items) :], atol=1e-3, rtol=1e-3)


def test_induct_gcn_is_a_dense_gcn_whose_new_texts_only_receive(workspace):
    model, items = trained(workspace, "model=induct-gcn")
    (a, x), net = dense_graph(model, items, normalised=True), model.network
    with torch.no_grad():
        hidden = (a @ x @ net.first.weight + net.b1).relu()
        assert_matches(model, items, a @ hidden @ net.second.weight + net.b2)


@pytest.mark.parametrize(
    ("edge_weights", "more"),
    [("ignored", ""), ("log", ""), ("scaled", ""), ("scaled", "gatv2=true residual=true")],
)
def test_induct_gat_is_dense_attention_whose_new_texts_only_receive(workspace, edge_weights, more):
    model, items = trained(workspace, f"model=induct-gat edge_weights={edge_weights} {more}")
    scaled = edge_weights == "scaled"
    a, x = dense_graph(model, items, normalised=scaled)

    def layer(attention, h):
        target, source = ((normalize(h) if scaled else h) @ attention.score.weight).chunk(2, 1)
        scores = leaky_relu(target[:, None] + source, 0.2) @ (
            attention.a if more else torch.ones(1)
        )
        weights = (a > 0).float() if edge_weights == "ignored" else a
        alpha = (scores + weights.log()).softmax(1)
        own = attention.rho * h if more else 0
        return alpha * (a.sum(1, keepdim=True) if scaled else 1) @ h + attention.bias + own

    with torch.no_grad():
        heads = model.network.heads
        hidden = torch.cat([layer(h.attend, x @ h.first.weight).relu() for h in heads], dim=1)
        second = torch.cat([head.second.weight for head in heads])
        assert_matches(model, items, layer(model.network.output, hidden @ second))


@pytest.mark.parametrize("name", ["induct-gcn", "induct-gat"])
@pytest.mark.parametrize("setting", ["", "pretrained=true", "smooth=true"])
def test_a_prediction_is_the_same_alone_and_in_any_batch(workspace, name, setting):
    model, items = trained(workspace, f"model={name} {setting}")
    together, order = model.predict(items), np.random.default_rng(0).permutation(len(items))[:7]
    alone = np.vstack([model.predict(items.take(np.array([i]))) for i in range(len(items))])
    assert np.ptp(together, axis=0).min() > 1e-3
    np.testing.assert_allclose(alone, together, atol=1e-4, rtol=1e-4)
    np.testing.assert_allclose(model.predict(items.take(order)), together[order], atol=1e-4)


@pytest.mark.parametrize("more", ["", "gatv2=true residual=true"])
def test_attention_can_start_where_it_equals_the_convolution(workspace, more):
    gcn, items = trained(workspace, "model=induct-gcn")
    gat, _ = trained(workspace, f"model=induct-gat heads=3 {more}")
    gat.network = gat.build().eval()
    gat.network.start_from(gcn.network)
    gat.precompute()
    np.testing.assert_allclose(gat.predict(items), gcn.predict(items), atol=1e-4, rtol=1e-4)


def test_started_from_the_gcn_it_does_not_validate_below_it(run, monkeypatch):
    monkeypatch.setattr(induct_gat, "GCN_PACE", 500)
    gcn, gat = run("train", "model=induct-gcn"), run("train", "model=induct-gat-warm")
    assert gat["choices"] == {"epochs": 0, "gcn_epochs": gcn["choices"]["epochs"]}
    assert gat["validation"] == gcn["validation"]


def test_smoothing_over_radius_0_changes_nothing_and_over_more_does(workspace):
    settings = ["", "smooth=true radius=fixed radius.hops=0", "smooth=true"]
    runs = [trained(workspace, f"model=induct-gcn {each}") for each in settings]
    plain, zero, own = (model.predict(items) for model, items in runs)
    np.testing.assert_allclose(zero, plain, atol=1e-4)
    assert np.abs(own - plain).max() > 1e-2


def test_recomputing_heads_to_save_memory_gives_the_same_gradients(workspace, monkeypatch):
    model, _ = trained(workspace, "model=induct-gat")
    network, gradients = model.network.train(), []
    for limit in (induct_gat.MAX_KEPT_VALUES, 0):
        monkeypatch.setattr(induct_gat, "MAX_KEPT_VALUES", limit)
        torch.manual_seed(0)
        loss = network(model.corpus).square().sum()
        gradients.append(torch.autograd.grad(loss, list(network.parameters())))
    torch.testing.assert_close(*gradients)
