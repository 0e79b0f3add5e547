import pytest
import torch
from scipy import sparse

from gainer_cli.models.layers import Dropout, dropout_mask, mlp
from gainer_cli.sparse.backend import Backend
from gainer_cli.sparse.matrix import SparseMatrix, dense

X = SparseMatrix.of(sparse.random_array((50, 40), density=0.2, rng=0), Backend())


@pytest.mark.parametrize("rate", [0.1, 0.5, 0.9])
def test_dropout_drops_its_share_of_every_column_and_keeps_the_mean(rate):
    torch.manual_seed(0)
    mask = dropout_mask(torch.empty(50_001, 4), rate)
    assert mask.unique().tolist() == pytest.approx([0, 1 / (1 - rate)])
    assert (mask == 0).float().mean(0).tolist() == pytest.approx([rate] * 4, abs=0.01)


def test_sparse_input_stays_sparse_and_is_left_alone_in_evaluation():
    torch.manual_seed(0)
    dropped = Dropout(0.5)(X)
    assert dropped.pattern is X.pattern
    assert (dropped.weights / X.weights).unique().tolist() == [0, 2]
    assert Dropout(0.5).eval()(X) is X


@pytest.mark.parametrize("hidden", [0, 8])
def test_sparse_and_dense_input_give_the_same_output_and_gradients(hidden):
    network = mlp(40, hidden, 3, dropout=0)
    outputs = network(X), network(dense(X))
    torch.testing.assert_close(*outputs)
    gradients = [torch.autograd.grad(y.square().sum(), [*network.parameters()]) for y in outputs]
    torch.testing.assert_close(*gradients, atol=1e-4, rtol=1e-4)
