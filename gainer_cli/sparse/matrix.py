"""A sparse matrix that multiplies dense tensors, with gradients for both."""

from dataclasses import dataclass, replace

import numpy as np
import torch
from scipy import sparse
from torch import Tensor

from gainer_cli.artifacts.engines import note_engine
from gainer_cli.sparse import dgl_engine, torch_engine
from gainer_cli.sparse.backend import Backend
from gainer_cli.sparse.pattern import Pattern


@dataclass(frozen=True)
class SparseMatrix:
    """`values` follow the pattern's entries row by row. None stands for all ones."""

    pattern: Pattern
    values: Tensor | None
    backend: Backend

    @classmethod
    def of(cls, matrix: sparse.sparray, backend: Backend) -> "SparseMatrix":
        csr = sparse.csr_array(matrix, dtype=np.float32)
        values = None if (csr.data == 1).all() else torch.from_numpy(csr.data).to(backend.device)
        return cls(Pattern(csr, backend.device), values, backend)

    @property
    def shape(self) -> tuple[int, int]:
        return self.pattern.shape

    @property
    def weights(self) -> Tensor:
        if self.values is None:
            return torch.ones(len(self.pattern.columns), device=self.backend.device)
        return self.values

    def with_values(self, values: Tensor) -> "SparseMatrix":
        return replace(self, values=values)

    def __matmul__(self, x: Tensor) -> Tensor:
        if len(self.pattern.columns) == 0:
            return x.new_zeros(self.shape[0], x.shape[1]) + x[:0].sum()
        engine = dgl_engine if self.backend.engine == "dgl" else torch_engine
        note_engine("dgl" if engine is dgl_engine else "torch")
        return engine.product(self.pattern, self.values, x)

    def at_rows(self, x: Tensor) -> Tensor:
        """x[i] for each entry (i, j)."""
        return x.index_select(0, self.pattern.rows)

    def at_columns(self, x: Tensor) -> Tensor:
        """x[j] for each entry (i, j)."""
        return x.index_select(0, self.pattern.columns)

    def row_sums(self, entries: Tensor) -> Tensor:
        return torch.segment_reduce(entries, "sum", offsets=self.pattern.offsets)

    def row_maxima(self, entries: Tensor) -> Tensor:
        """The largest entry of each row, or 0 in an empty row."""
        offsets = self.pattern.offsets
        return torch.segment_reduce(entries, "max", offsets=offsets).nan_to_num(neginf=0.0)

    def row_softmax(self, scores: Tensor) -> Tensor:
        """One score an entry, turned into weights that sum to 1 in each row."""
        weights = (scores - self.at_rows(self.row_maxima(scores.detach()))).exp()
        return weights / self.at_rows(self.row_sums(weights))

    def to_scipy(self) -> sparse.csr_array:
        arrays = (self.weights.detach(), self.pattern.columns, self.pattern.offsets)
        return sparse.csr_array(tuple(array.cpu().numpy() for array in arrays), shape=self.shape)


Features = Tensor | SparseMatrix


def as_features(matrix: np.ndarray | sparse.sparray, backend: Backend) -> Features:
    if isinstance(matrix, np.ndarray):
        return torch.from_numpy(matrix).to(backend.device, torch.float32)
    return SparseMatrix.of(matrix, backend)


def dense(x: Features) -> Tensor:
    if isinstance(x, Tensor):
        return x
    return torch.from_numpy(x.to_scipy().toarray()).to(x.backend.device)
