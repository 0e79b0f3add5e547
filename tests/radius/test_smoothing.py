import numpy as np
import pytest
import torch
from scipy import sparse
from torch import nn

from gainer_cli.models.nodes.network import Nodes
from gainer_cli.models.nodes.ngr import NGR
from gainer_cli.models.nodes.sgr import SGR
from gainer_cli.radius.smoothing import smooth
from gainer_cli.sparse.backend import Backend
from gainer_cli.sparse.graph import Graph

rng = np.random.default_rng(0)
UPPER = np.triu(rng.random((15, 15)) < 0.2, 1)
A = (UPPER + UPPER.T).astype(np.float32)
DEGREE = A.sum(1) + 1
A_HAT = (A + np.eye(15)) / np.sqrt(np.outer(DEGREE, DEGREE))
X = rng.normal(size=(15, 300)).astype(np.float32)
RADIUS = np.arange(15) % 5
GRAPH = Graph(sparse.csr_array(A), Backend())


def read(states, readout):
    """`states` are [hops, nodes, width]."""
    each = enumerate(RADIUS)
    return [states[r, v] if readout == "last" else states[: r + 1, v].mean(0) for v, r in each]


def sgr_features(x, radius, readout):
    network = SGR(x.shape[1], 2, hidden=0, dropout=0, readout=readout)
    return network.prepare(Nodes.of(GRAPH, x, radius)).x


@pytest.mark.parametrize("readout", ["last", "mean"])
def test_each_node_is_read_at_its_own_radius(readout):
    states = np.array([np.linalg.matrix_power(A_HAT, hop) @ X for hop in range(5)])
    found = smooth(GRAPH, torch.from_numpy(X), torch.from_numpy(RADIUS), readout)
    np.testing.assert_allclose(found, read(states, readout), atol=1e-5)


def test_sgr_with_one_radius_has_the_features_of_sgc():
    found = sgr_features(sparse.csr_array(X), np.full(15, 3), "last")
    np.testing.assert_allclose(found, A_HAT @ A_HAT @ A_HAT @ X, atol=1e-5)


def bare_ngr(readout):
    network = NGR(8, 8, hidden=8, dropout=0, readout=readout)
    network.project = network.head = nn.Identity()
    return network


@pytest.mark.parametrize("readout", ["last", "mean"])
def test_ngr_with_identity_weights_and_no_activation_is_sgr(readout):
    network = bare_ngr(readout)
    network.activation = lambda h: h
    found = network(Nodes.of(GRAPH, X[:, :8], RADIUS))
    torch.testing.assert_close(found, sgr_features(X[:, :8], RADIUS, readout))


@pytest.mark.parametrize("readout", ["last", "mean"])
def test_ngr_and_its_gradient_follow_the_equation(readout):
    torch.manual_seed(0)
    network = bare_ngr(readout)
    b = nn.init.normal_(network.generator, std=0.2)
    states = [torch.from_numpy(X[:, :8])]
    for _ in range(4):
        states.append((torch.tensor(A_HAT).float() @ states[-1] @ (b - b.T).matrix_exp()).relu())
    expected = torch.stack(read(torch.stack(states), readout))
    found = network(Nodes.of(GRAPH, X[:, :8], RADIUS))
    torch.testing.assert_close(found, expected)
    gradients = [torch.autograd.grad(y.square().sum(), b) for y in (found, expected)]
    torch.testing.assert_close(*gradients, atol=1e-4, rtol=1e-4)
