"""Where a sparse matrix has entries. Matrices that differ only in values share one pattern."""

from functools import cached_property

import numpy as np
import torch
from scipy import sparse
from torch import Tensor


class Pattern:
    def __init__(self, matrix: sparse.csr_array, device: torch.device | str) -> None:
        index_type = torch.int32 if matrix.nnz < 2**31 else torch.int64
        self.shape: tuple[int, int] = matrix.shape
        self.offsets = torch.from_numpy(matrix.indptr).to(device, index_type)
        self.columns = torch.from_numpy(matrix.indices).to(device, index_type)

    @cached_property
    def rows(self) -> Tensor:
        return torch.repeat_interleave(self.offsets.diff())

    @cached_property
    def transposed(self) -> tuple["Pattern", Tensor]:
        """The transpose's pattern, and the order in which it lists this one's entries."""
        offsets, columns = self.offsets.cpu().numpy(), self.columns.cpu().numpy()
        numbered = (np.arange(len(columns), dtype=columns.dtype), columns, offsets)
        flipped = sparse.csr_array(numbered, shape=self.shape).T.tocsr()
        device = self.offsets.device
        return Pattern(flipped, device), torch.from_numpy(flipped.data).to(device)
