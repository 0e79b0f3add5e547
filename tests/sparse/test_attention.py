import numpy as np
import pytest
import torch
from scipy import sparse
from torch.nn.functional import leaky_relu

from gainer_cli.sparse import dgl_engine
from gainer_cli.sparse.attention import attend
from gainer_cli.sparse.backend import Backend
from gainer_cli.sparse.matrix import SparseMatrix

ENGINES = ["torch", *(["dgl"] if dgl_engine.installed() else [])]


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize("scale", [1, 300], ids=["ordinary scores", "scores that overflow exp"])
def test_attention_and_its_gradients_match_a_dense_softmax(engine, scale):
    torch.manual_seed(0)
    weights = sparse.random_array((9, 12), density=0.3, rng=0).toarray() + np.eye(9, 12)
    edges = SparseMatrix.of(sparse.csr_array(weights), Backend(engine))
    inputs = [scale * torch.randn(9, 2), scale * torch.randn(12, 2), torch.randn(12, 2, 70)]
    target, source, messages = (each.requires_grad_() for each in inputs)

    scores = leaky_relu(target[:, None] + source[None], 0.2)
    alpha = (scores + torch.tensor(weights, dtype=torch.float32).log()[..., None]).softmax(1)
    expected = torch.einsum("ijh,jhw->ihw", alpha, messages)
    result = attend(edges, target, source, messages, bias=edges.weights.log())

    torch.testing.assert_close(result, expected, atol=1e-4, rtol=1e-4)
    probe = torch.randn_like(result)
    ours, theirs = (torch.autograd.grad(each, inputs, probe) for each in (result, expected))
    torch.testing.assert_close(ours, theirs, atol=1e-3, rtol=1e-3)
