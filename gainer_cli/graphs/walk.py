"""The random walk of a graph as a SciPy matrix, for the code that runs without torch."""

import numpy as np
from scipy import sparse

from gainer_cli.runtime.tfidf import divide_rows


def walk_matrix(adjacency: sparse.csr_array) -> sparse.csr_array:
    """Return P = D⁻¹ (A + I), which averages each node with its neighbours."""
    loops = sparse.eye_array(adjacency.shape[0], dtype=np.float32, format="csr")
    return divide_rows(adjacency + loops)
