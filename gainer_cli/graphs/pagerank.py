"""Personalised PageRank by pushing (Andersen et al. 2006), for many start nodes at once."""

import numpy as np
from scipy import sparse

from gainer_cli.graphs.adjacency import strongest_in_rows

STARTS_PER_BLOCK = 512


def top_pagerank(
    links: sparse.csr_array, starts: np.ndarray, alpha: float, tolerance: float, top: int
) -> sparse.csr_array:
    """[starts, nodes]: the `top` largest entries in those rows of α (I − (1 − α) D^-1 A)^-1.

    Every node needs a link. An entry is too small by at most `tolerance` × its column's degree.
    """
    degree = links.sum(axis=1)
    step = sparse.diags_array((1 - alpha) / degree) @ links
    blocks = np.array_split(starts, len(starts) // STARTS_PER_BLOCK + 1)
    scores = [alpha * _push(step, block, tolerance * degree) for block in blocks]
    return sparse.vstack([strongest_in_rows(block, top) for block in scores], format="csr")


def _push(step: sparse.csr_array, starts: np.ndarray, floor: np.ndarray) -> sparse.csr_array:
    entries = (np.ones(len(starts), np.float32), starts, np.arange(len(starts) + 1))
    visits = sparse.csr_array(entries, shape=(len(starts), len(floor)))
    residual = visits @ step
    while True:
        pushed = residual.copy()
        pushed.data[pushed.data < floor[pushed.indices]] = 0
        pushed.eliminate_zeros()
        if not pushed.nnz:
            return visits
        visits, residual = visits + pushed, residual - pushed + pushed @ step
