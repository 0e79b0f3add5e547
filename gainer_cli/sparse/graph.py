"""The graph that models see: message passing, with normalisation and storage out of sight."""

import copy
from dataclasses import replace
from functools import cached_property

import numpy as np
import torch
from scipy import sparse
from torch import Tensor

from gainer_cli.sparse.backend import Backend
from gainer_cli.sparse.matrix import SparseMatrix
from gainer_cli.sparse.pattern import Pattern

MANY_EDGES = 50_000_000


class Graph:
    """Row v of `adjacency` (A, without self-loops) lists the nodes that v receives from.

    D holds the row sums of A + I, so a node that only receives changes no other node's degree.
    """

    def __init__(self, adjacency: sparse.csr_array, backend: Backend) -> None:
        self.backend = backend
        self.size: int = adjacency.shape[0]
        degree = adjacency.sum(axis=1) + 1
        self.degree = torch.from_numpy(degree).to(backend.device, torch.float32)
        eye = sparse.eye_array(self.size, dtype=np.float32, format="csr")
        if (adjacency.data == 1).all() and not adjacency.diagonal().any():
            # A byte an edge in place of four, and then none.
            links = (np.ones(adjacency.nnz, bool), adjacency.indices, adjacency.indptr)
            looped = sparse.csr_array(links, shape=adjacency.shape) + eye.astype(bool)
            self.looped = SparseMatrix(Pattern(looped, backend.device), None, backend)
        else:
            self.looped = SparseMatrix.of(adjacency + eye, backend)

    @cached_property
    def adjacency(self) -> sparse.csr_array:
        eye = sparse.eye_array(self.size, dtype=np.float32, format="csr")
        return self.looped.to_scipy() - eye

    @cached_property
    def normalised(self) -> SparseMatrix:
        """Â = D^-1/2 (A + I) D^-1/2."""
        scale, looped = self.degree.rsqrt(), self.looped
        return looped.with_values(looped.at_rows(scale) * looped.weights * looped.at_columns(scale))

    def propagate(self, x: Tensor) -> Tensor:
        """Â x."""
        if self.backend.engine != "dgl" and len(self.looped.pattern.columns) < MANY_EDGES:
            return self.normalised @ x
        # DGL's unweighted sum is many times faster than its weighted one, and needs no weights.
        scale = self.degree.rsqrt()[:, None]
        sums = self.looped @ (scale * x)
        return scale * sums if x.requires_grad else sums.mul_(scale)

    def walk(self, x: Tensor) -> Tensor:
        """P x with P = D^-1 (A + I): each node's mean over itself and its neighbours."""
        sums = self.looped @ x
        return sums / self.degree[:, None] if x.requires_grad else sums.div_(self.degree[:, None])

    @cached_property
    def preferring_dgl(self) -> "Graph":
        """This graph as GAINER's radius and propagation use it: on DGL, unless it is weighted."""
        graph = copy.copy(self)
        if self.looped.values is None:
            graph.backend = self.backend.preferring_dgl()
            graph.looped = replace(self.looped, backend=graph.backend)
        return graph
