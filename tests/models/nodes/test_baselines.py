"""Each baseline against its paper's equation, written out with dense matrices."""

import math

import numpy as np
import pytest
import torch
from scipy import sparse
from torch.nn.functional import cross_entropy, elu, leaky_relu
from torch.testing import assert_close

from gainer_cli.graphs.adjacency import from_edges
from gainer_cli.models.nodes.apgcn import APGCN
from gainer_cli.models.nodes.appnp import APPNP
from gainer_cli.models.nodes.dagnn import DAGNN
from gainer_cli.models.nodes.gat import GAT
from gainer_cli.models.nodes.gcn import GCN
from gainer_cli.models.nodes.gcnii import GCNII
from gainer_cli.models.nodes.grand import GRAND
from gainer_cli.models.nodes.jknet import JKNet
from gainer_cli.models.nodes.mlp import MLP
from gainer_cli.models.nodes.network import Nodes
from gainer_cli.models.nodes.pprgo import PPRGo
from gainer_cli.models.nodes.s2gc import S2GC
from gainer_cli.models.nodes.sage import SAGE
from gainer_cli.models.nodes.sgc import SGC
from gainer_cli.models.nodes.sign import SIGN
from gainer_cli.sparse.backend import Backend
from gainer_cli.sparse.graph import Graph

SIZE, WORDS, CLASSES = 14, 6, 3
RNG = np.random.default_rng(0)
ADJACENCY = from_edges(RNG.integers(SIZE - 1, size=(20, 2)), SIZE)  # the last node is isolated
FEATURES = sparse.random_array((SIZE, WORDS), density=0.5, format="csr", dtype="float32", rng=RNG)
NODES = Nodes.of(Graph(ADJACENCY, Backend()), FEATURES, None)
ROWS, LABELS = np.array([7, 0, 13, 4]), torch.tensor([0, 2, 1, 1])

X, EYE = torch.tensor(FEATURES.toarray()), torch.eye(SIZE)
LOOPED = torch.tensor(ADJACENCY.toarray()) + EYE
A = LOOPED / LOOPED.sum(1).outer(LOOPED.sum(1)).sqrt()
WALK = LOOPED / LOOPED.sum(1, keepdim=True)


def hop(k):
    return A.matrix_power(k)


def pagerank(alpha):
    return alpha * (EYE - (1 - alpha) * A).inverse()


def built(network_type, **settings):
    """Random biases too, or leaving one out would go unnoticed."""
    torch.manual_seed(0)
    network = network_type(WORDS, CLASSES, **{"dropout": 0.5} | settings).eval()
    for weights in network.parameters():
        torch.nn.init.normal_(weights, std=0.5)
    return network


def assert_gives(network, expected):
    assert_close(network(network.prepare(NODES)), expected, atol=1e-4, rtol=1e-4)


def test_mlp():
    w1, b1, w2, b2 = (network := built(MLP, hidden=5)).parameters()
    assert_gives(network, (X @ w1 + b1).relu() @ w2 + b2)


def test_gcn():
    w1, w2, b1, b2 = (network := built(GCN, hidden=5, layers=2)).parameters()
    assert_gives(network, A @ (A @ X @ w1 + b1).relu() @ w2 + b2)


@pytest.mark.parametrize("own_weight", [False, True])
def test_sage(own_weight):
    network = built(SAGE, hidden=5, layers=2, own_weight=own_weight)
    w1, b1, w2, b2, *own = network.parameters()
    own1, own2 = own or (0 * w1, 0 * w2)
    h = (X @ own1 + WALK @ X @ w1 + b1).relu()
    assert_gives(network, h @ own2 + WALK @ h @ w2 + b2)


def test_gat():
    def heads(layer, x):
        weights = layer.linear.weight.chunk(len(layer.bias), dim=1)
        for w, target, source, bias in zip(
            weights, layer.target, layer.source, layer.bias, strict=True
        ):
            scores = leaky_relu((x @ w @ target)[:, None] + x @ w @ source, 0.2)
            yield scores.masked_fill(LOOPED == 0, -math.inf).softmax(1) @ x @ w + bias

    network = built(GAT, hidden=4, heads=3, output_heads=2)
    h = elu(torch.cat(list(heads(network.first, X)), dim=1))
    assert_gives(network, sum(heads(network.second, h)) / 2)


@pytest.mark.parametrize("jump", ["concat", "max"])
def test_jknet(jump):
    w1, b1, w2, b2, w, b = (network := built(JKNet, hidden=4, layers=2, jump=jump)).parameters()
    h1 = (A @ (X @ w1 + b1)).relu()
    h2 = (A @ (h1 @ w2 + b2)).relu()
    assert_gives(network, (torch.cat([h1, h2], 1) if jump == "concat" else h1.maximum(h2)) @ w + b)


def test_appnp_tends_to_personalised_pagerank():
    network = built(APPNP, hidden=5, hops=60, alpha=0.2)
    assert_gives(network, pagerank(0.2) @ network.mlp(X))


def test_pprgo_trains_on_the_pagerank_that_it_predicts_with():
    network = built(PPRGo, hidden=5, alpha=0.3, top=SIZE, tolerance=1e-8, hops=60)
    expected = pagerank(0.3) @ network.mlp(X)
    assert_gives(network, expected)
    loss = network.loss(network.query(NODES, ROWS), LABELS)
    assert_close(loss, cross_entropy(expected[ROWS], LABELS))


def test_dagnn():
    network = built(DAGNN, hidden=5, hops=3)
    s, b = network.gate.parameters()
    states = [hop(k) @ network.mlp(X) for k in range(4)]
    assert_gives(network, sum((z @ s + b).sigmoid() * z for z in states))


def test_apgcn_halts_each_node_when_its_budget_is_spent():
    network = built(APGCN, hidden=5, hops=4, penalty=0.1)
    z = [hop(k) @ network.mlp(X) for k in range(5)]
    network.halting.weight.data /= (z[1] @ network.halting.weight).std()
    bias = network.halting_bias.data = -(z[1] @ network.halting.weight).median().detach()
    outputs, steps, costs = [], [], []
    for node in range(SIZE):
        spent, terms = 0.0, []
        for k in range(1, 5):
            halting = (z[k][node] @ network.halting.weight + bias).sigmoid().item()
            last = spent + halting >= 0.99 or k == 4
            share = 1 - spent if last else (spent := spent + halting)
            terms.append(share * z[k][node] + (1 - share) * z[k - 1][node])
            if last:
                break
        outputs.append(sum(terms) / k)
        steps.append(k)
        costs.append(k + 1 - spent)
    assert len(set(steps)) > 1
    assert_gives(network, torch.stack(outputs))
    expected = (
        cross_entropy(torch.stack(outputs)[ROWS], LABELS) + 0.1 * np.array(costs)[ROWS].mean()
    )
    assert_close(network.loss(network.query(NODES, ROWS), LABELS), expected)


def test_sgc():
    w, b = (network := built(SGC, hops=2, hidden=0)).parameters()
    assert_gives(network, A @ A @ X @ w + b)


def test_s2gc():
    w, b = (network := built(S2GC, hops=3, alpha=0.1)).parameters()
    assert_gives(network, (0.1 * EYE + 0.3 * (hop(1) + hop(2) + hop(3))) @ X @ w + b)


@pytest.mark.parametrize(("own_features", "first"), [(True, 0), (False, 1)])
def test_sign(own_features, first):
    network = built(SIGN, hidden=4, hops=first + 1, own_features=own_features)
    w0, b0, w1, b1, w, b = network.parameters()
    hidden = torch.cat([hop(first) @ X @ w0 + b0, hop(first + 1) @ X @ w1 + b1], 1)
    assert_gives(network, hidden.relu() @ w + b)


def test_gcnii():
    network = built(GCNII, hidden=4, layers=2, alpha=0.1, strength=0.5, layer_decay=0.0)
    h = first = network.project(X).relu()
    for w, beta in zip(network.weights, [math.log(1.5), math.log(1.25)], strict=True):
        h = ((0.9 * A @ h + 0.1 * first) @ ((1 - beta) * torch.eye(4) + beta * w)).relu()
    assert_gives(network, network.head(h))


def grand(input_norm=False):
    rates = {"node_dropout": 0.5, "input_dropout": 0.0, "dropout": 0.0}
    loss = {"copies": 2, "consistency": 0.7, "temperature": 0.5}
    return built(GRAND, hidden=5, hops=2, batch_norm=False, input_norm=input_norm, **rates, **loss)


def test_grands_folded_input_norm_equals_torchs_on_the_propagated_features():
    network, propagated = grand(input_norm=True), (EYE + A + A @ A) / 3 @ X
    b1, w1, w2, b2, gain = network.parameters()
    normed = torch.nn.functional.batch_norm(propagated, None, None, gain, training=True)
    network.prepare(NODES)
    assert_gives(network, (normed @ w1 + b1).relu() @ w2 + b2)


def test_grand_equals_an_mlp_on_propagated_features():
    b1, w1, w2, b2 = (network := grand()).parameters()
    assert_gives(network, ((EYE + A + A @ A) / 3 @ X @ w1 + b1).relu() @ w2 + b2)


def test_grand_pulls_its_copies_towards_their_sharpened_mean():
    network = grand().train()
    torch.manual_seed(1)
    copies = [network(NODES), network(NODES)]
    assert not copies[0].allclose(copies[1])
    probabilities = [logits.softmax(1) for logits in copies]
    target = sum(probabilities) ** 2 / (sum(probabilities) ** 2).sum(1, keepdim=True)
    expected = sum(
        cross_entropy(logits[ROWS], LABELS) + 0.7 * ((p - target) ** 2).sum() / SIZE
        for logits, p in zip(copies, probabilities, strict=True)
    )
    torch.manual_seed(1)
    assert_close(network.loss(network.query(NODES, ROWS), LABELS), expected / 2)
