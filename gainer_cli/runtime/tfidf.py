"""TF-IDF weights, in the two forms that the papers use."""

import numpy as np
from scipy import sparse


def document_frequency(counts: sparse.csr_array) -> np.ndarray:
    return np.bincount(counts.indices, minlength=counts.shape[1])


def plain_idf(counts: sparse.csr_array) -> np.ndarray:
    """ln(N / df), as in InducT-GCN and StructSim. A column that never occurs counts as df = 1."""
    return np.log(counts.shape[0] / np.maximum(document_frequency(counts), 1)).astype(np.float32)


def smooth_idf(frequency: np.ndarray, documents: int) -> np.ndarray:
    """ln((1 + N) / (1 + df)) + 1, as in SimpleSTC."""
    return (np.log((1 + documents) / (1 + frequency)) + 1).astype(np.float32)


def weigh(counts: sparse.csr_array, idf: np.ndarray) -> sparse.csr_array:
    weights = sparse.csr_array(counts, dtype=np.float32, copy=True)
    weights.data *= idf[weights.indices]
    weights.eliminate_zeros()
    return weights


def divide_rows(matrix: sparse.csr_array, divisors: np.ndarray | None = None) -> sparse.csr_array:
    """Each row over its divisor, by default its sum."""
    divisors = matrix.sum(axis=1) if divisors is None else divisors
    scaled = sparse.csr_array(matrix, dtype=np.float32, copy=True)
    scaled.data /= np.repeat(np.where(divisors > 0, divisors, 1), np.diff(scaled.indptr))
    return scaled
