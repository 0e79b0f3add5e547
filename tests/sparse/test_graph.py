import numpy as np
import pytest
import torch
from scipy import sparse

from gainer_cli.errors import InputError
from gainer_cli.sparse import dgl_engine
from gainer_cli.sparse.backend import Backend
from gainer_cli.sparse.graph import Graph
from gainer_cli.sparse.matrix import SparseMatrix, dense

needs_dgl = pytest.mark.skipif(not dgl_engine.installed(), reason="DGL is not installed")
needs_gpu = pytest.mark.skipif(not torch.cuda.is_available(), reason="there is no GPU")


@pytest.fixture(
    params=[
        pytest.param(("torch", "cpu"), id="torch"),
        pytest.param(("dgl", "cpu"), id="dgl", marks=needs_dgl),
        pytest.param(("torch", "cuda"), id="cuda", marks=needs_gpu),
    ]
)
def backend(request):
    return Backend(*request.param)


def adjacency(kind):
    rng = np.random.default_rng(0)
    a = np.triu(rng.random((12, 12)) < 0.3, 1) * rng.uniform(0.5, 2, (12, 12))
    a += a.T
    a[3], a[:, 3] = 0, 0
    if kind == "one-way":
        a[:, -4:] = 0
    forms = {"unweighted": a > 0, "no edges": 0 * a}
    return forms.get(kind, a).astype(np.float32)


def leaf(backend, *shape):
    values = torch.randn(*shape, generator=torch.Generator().manual_seed(sum(shape)))
    return values.to(backend.device).requires_grad_()


def assert_same_with_gradients(found, expected, inputs):
    torch.testing.assert_close(found, expected, atol=1e-4, rtol=1e-4)
    weights = torch.linspace(-1, 2, found.numel(), device=found.device).view(found.shape)
    gradients = [torch.autograd.grad((y * weights).sum(), inputs) for y in (found, expected)]
    torch.testing.assert_close(*gradients, atol=1e-4, rtol=1e-4)


@pytest.mark.parametrize("kind", ["weighted", "unweighted", "one-way", "no edges"])
@pytest.mark.parametrize("operation", ["propagate", "walk"])
def test_message_passing_matches_a_dense_reference(backend, kind, operation):
    a = adjacency(kind)
    looped = torch.from_numpy(a).to(backend.device) + torch.eye(12, device=backend.device)
    degree = looped.sum(1, keepdim=True)
    reference = looped / degree if operation == "walk" else looped / (degree * degree.T).sqrt()
    step, x = getattr(Graph(sparse.csr_array(a), backend), operation), leaf(backend, 12, 5)
    assert_same_with_gradients(step(step(x)), reference @ reference @ x, [x])
    with torch.no_grad():
        torch.testing.assert_close(step(x.detach()), reference @ x)


def test_a_node_that_only_receives_changes_no_other(backend):
    a, x = adjacency("one-way"), leaf(backend, 12, 5)
    with_them = Graph(sparse.csr_array(a), backend).propagate(x)
    without = Graph(sparse.csr_array(a[:8, :8]), backend).propagate(x[:8])
    torch.testing.assert_close(with_them[:8], without)


@pytest.mark.parametrize("width", [1, 70])
@pytest.mark.parametrize("in_order", [True, False])
def test_a_product_has_gradients_for_its_entries_too(backend, width, in_order):
    csr = sparse.csr_array(adjacency("weighted")[:7])
    if not in_order:
        csr = csr[:, ::-1]
        assert not csr.has_sorted_indices
    matrix = SparseMatrix.of(csr, backend)
    values, x = leaf(backend, csr.nnz), leaf(backend, 12, width)
    places = tuple(torch.from_numpy(i).long().to(backend.device) for i in csr.tocoo().coords)
    reference = values.new_zeros(7, 12).index_put(places, values)
    assert_same_with_gradients(matrix.with_values(values) @ x, reference @ x, [values, x])


def test_a_matrix_without_entries_gives_zeros_and_zero_gradients(backend):
    x = leaf(backend, 4, 3)
    product = SparseMatrix.of(sparse.csr_array((2, 4)), backend) @ x
    assert_same_with_gradients(product, x.new_zeros(2, 4) @ x, [x])


def test_row_softmax_matches_a_masked_dense_one(backend):
    a = adjacency("weighted")
    matrix = SparseMatrix.of(sparse.csr_array(a), backend)
    mask, scores = torch.from_numpy(a > 0).to(backend.device), leaf(backend, 12, 12)
    expected = scores.masked_fill(~mask, -1e9).softmax(1)[mask]
    assert_same_with_gradients(matrix.row_softmax(scores[mask] + 100), expected, [scores])


def test_a_matrix_converts_back(backend):
    for a in map(adjacency, ("weighted", "unweighted")):
        assert (dense(SparseMatrix.of(sparse.csr_array(a), backend)).cpu().numpy() == a).all()


@needs_dgl
@pytest.mark.parametrize(
    ("engine", "kind", "used"),
    [("auto", "unweighted", "dgl"), ("auto", "weighted", "auto"), ("torch", "unweighted", "torch")],
)
def test_auto_takes_dgl_for_gainer_on_unweighted_graphs(engine, kind, used):
    graph = Graph(sparse.csr_array(adjacency(kind)), Backend(engine))
    assert graph.preferring_dgl.looped.backend.engine == used
    x = torch.eye(12)
    torch.testing.assert_close(graph.preferring_dgl.propagate(x), graph.propagate(x))
    assert graph.backend.engine == engine


def test_without_dgl_auto_stays_on_torch_and_dgl_is_refused(monkeypatch):
    monkeypatch.setattr(dgl_engine, "installed", lambda: False)
    assert Backend().preferring_dgl().engine == "auto"
    with pytest.raises(InputError, match="Use engine=torch"):
        Backend("dgl")
