"""A SciPy matrix in each of the layouts that a peer accepts."""

import warnings

import numpy as np
import torch
from scipy import sparse
from torch.nn.functional import dropout

warnings.filterwarnings("ignore", message="Sparse (CSR|invariant)")


def as_tensor(matrix: sparse.csr_array, layout: str) -> torch.Tensor:
    """`index` is the [2, entries] list of sources and targets. A row lists a target's sources."""
    if layout == "dense":
        return torch.from_numpy(matrix.toarray())
    entries = matrix.tocoo()
    places = torch.from_numpy(np.stack(entries.coords)).long()
    if layout == "index":
        return places.flip(0)
    coo = torch.sparse_coo_tensor(places, entries.data, matrix.shape).coalesce()
    return coo.to_sparse_csr() if layout == "csr" else coo


def dropped(x: torch.Tensor, rate: float) -> torch.Tensor:
    """Dropout that draws only for the stored entries."""
    if x.layout == torch.strided:
        return dropout(x, rate)
    values = dropout(x.values(), rate)
    if x.layout == torch.sparse_csr:
        return torch.sparse_csr_tensor(x.crow_indices(), x.col_indices(), values, x.shape)
    return torch.sparse_coo_tensor(x.indices(), values, x.shape, is_coalesced=True)
