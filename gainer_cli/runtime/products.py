"""Small operations on tables of vectors."""

import numpy as np
from scipy import sparse


def unit_rows(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(min=1e-6)


def weighted_rows(weights: sparse.csr_array, table: np.ndarray) -> np.ndarray:
    """weights @ table, for a sparse table or one of half floats, whose rows in use are widened."""
    if sparse.issparse(table):
        return (weights @ table).toarray()
    if weights.nnz >= len(table):
        return weights @ table.astype(np.float32, copy=False)
    entries = (weights.data, np.arange(weights.nnz, dtype=weights.indptr.dtype), weights.indptr)
    gathered = sparse.csr_array(entries, shape=(weights.shape[0], weights.nnz))
    return gathered @ table[weights.indices].astype(np.float32, copy=False)


def squared(counts: sparse.csr_array) -> sparse.csr_array:
    return sparse.csr_array((counts.data**2, counts.indices, counts.indptr), shape=counts.shape)
