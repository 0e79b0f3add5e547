"""Sparse matrices and graphs, on either of two engines."""
