"""Making, thinning and extending adjacency matrices. None of them stores self-loops."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse


def from_edges(edges: np.ndarray, nodes: int) -> sparse.csr_array:
    """Undirected and unweighted, from [edges, 2] with any repeats and loops."""
    source, target = edges[edges[:, 0] != edges[:, 1]].astype(np.int32).T
    links = sparse.csr_array((np.ones(len(source), bool), (source, target)), shape=(nodes, nodes))
    return (links + links.T).astype(np.float32)


@dataclass(frozen=True)
class Edges:
    """`ends` is [edges, 2], with the places of each edge's source and target among the nodes."""

    ends: np.ndarray
    weights: np.ndarray | None = None


def from_links(
    edges: np.ndarray, nodes: int, weights: np.ndarray | None, directed: bool
) -> sparse.csr_array:
    """With `directed`, a target receives from its source and not the other way.

    The weights of a repeated edge add up. Undirected, the heavier of its two directions counts.
    """
    if weights is None and not directed:
        return from_edges(edges, nodes)
    values = np.ones(len(edges), bool) if weights is None else weights
    kept = (edges[:, 0] != edges[:, 1]) & (values > 0)
    source, target = edges[kept].astype(np.int32).T
    links = sparse.csr_array((values[kept], (target, source)), (nodes, nodes)).astype(np.float32)
    return links if directed else links.maximum(links.T)


def unweighted(adjacency: sparse.csr_array) -> sparse.csr_array:
    return adjacency.astype(bool).astype(np.float32)


def strongest_in_rows(matrix: sparse.csr_array, keep: int) -> sparse.csr_array:
    """Each row's `keep` largest entries."""
    lengths = np.diff(matrix.indptr)
    rows = np.repeat(np.arange(len(lengths)), lengths)
    order = np.lexsort((-matrix.data, rows))
    kept = order[np.arange(len(order)) - matrix.indptr[rows] < keep]
    return sparse.csr_array((matrix.data[kept], (rows[kept], matrix.indices[kept])), matrix.shape)


def bipartite(edges: sparse.csr_array, among_columns: sparse.csr_array | None) -> sparse.csr_array:
    """The rows of `edges` as the first nodes, its columns as the rest."""
    return sparse.block_array([[None, edges], [edges.T, among_columns]], format="csr")


def attach(adjacency: sparse.csr_array, edges: sparse.csr_array, mutual: bool) -> sparse.csr_array:
    """Append a node for each row of `edges`. Unless `mutual`, the new nodes only receive."""
    none = sparse.csr_array((edges.shape[0],) * 2, dtype=np.float32)
    blocks = [[adjacency, edges.T if mutual else None], [edges, none]]
    return sparse.block_array(blocks, format="csr")


def size_of(adjacency: sparse.csr_array) -> dict[str, int]:
    return {"nodes": adjacency.shape[0], "edges": adjacency.nnz // 2}
