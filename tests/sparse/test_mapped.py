import numpy as np
import pytest
import torch
from scipy import sparse

from gainer_cli.artifacts.manifest import DamagedError, SealedBundle, seal
from gainer_cli.graphs.adjacency import from_edges
from gainer_cli.radius.smoothing import smooth
from gainer_cli.runtime.bundle import Bundle
from gainer_cli.sparse import graph as graph_module
from gainer_cli.sparse import mapped
from gainer_cli.sparse.backend import Backend
from gainer_cli.sparse.graph import Graph
from gainer_cli.sparse.matrix import as_features

RNG = np.random.default_rng(0)
X = RNG.random((50, 21), np.float32)


@pytest.fixture(autouse=True)
def everything_is_large(monkeypatch):
    monkeypatch.setattr(mapped, "LARGE_BYTES", 100)
    monkeypatch.setattr(graph_module, "MANY_EDGES", 1)


def test_a_mapped_array_is_checked_and_survives_a_release(tmp_path):
    Bundle(tmp_path).put("x", X)
    seal(tmp_path, "test", {}, 1)
    x = mapped.read(SealedBundle(tmp_path, "", 1), "x")
    mapped.release()
    assert isinstance(x.base, np.memmap) and (x == X).all()
    del x
    Bundle(tmp_path).put("x", X + 1)
    with pytest.raises(DamagedError):
        mapped.read(SealedBundle(tmp_path, "", 1), "x")


@pytest.mark.parametrize("form", [np.array, sparse.csr_array])
@pytest.mark.parametrize("engine", ["auto", "torch"])
def test_smoothing_in_blocks_on_disk_equals_dense_powers(form, engine):
    adjacency, radius = from_edges(RNG.integers(50, size=(80, 2)), 50), RNG.integers(4, size=50)
    graph, looped = Graph(adjacency, Backend(engine)), adjacency.toarray() + np.eye(50)
    a = looped / np.sqrt(np.outer(looped.sum(1), looped.sum(1)))
    expected = [(np.linalg.matrix_power(a, r) @ X)[v] for v, r in enumerate(radius)]
    found = smooth(graph, as_features(form(X), graph.backend), torch.tensor(radius), "last")
    np.testing.assert_allclose(found, expected, atol=1e-5)
    assert (graph.adjacency != adjacency).nnz == 0 and graph.adjacency.nnz == adjacency.nnz
