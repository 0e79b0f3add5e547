"""A linear model on how large a node and its surroundings are."""

import numpy as np
import torch
from scipy import sparse

from gainer_cli.models.linear import LinearClassifier
from gainer_cli.models.nodes.residual import log_degrees
from gainer_cli.sparse.graph import Graph

LEAST_SPREAD = 1e-3  # A logarithm that varies less than this varies by rounding alone.


@torch.no_grad()
def log_sizes(graph: Graph, x: np.ndarray | sparse.csr_array) -> np.ndarray:
    """Return [nodes, 7]: the logarithms of the degrees, of Â1 and Â²1, and c and P c.

    c is the logarithm of the number of features that a node has, such as its distinct words.
    The other experts cannot see it, because each node's features are scaled to the same length.
    """
    counts = torch.from_numpy(np.asarray((x != 0).sum(axis=1), np.float32))
    c = counts.to(graph.degree.device).log1p()[:, None]
    reach = graph.propagate(torch.ones_like(c))
    columns = [log_degrees(graph), reach.log(), graph.propagate(reach).log(), c, graph.walk(c)]
    return torch.hstack(columns).cpu().numpy()


def fit_on_sizes(sizes: np.ndarray, labels: np.ndarray, classes: int) -> LinearClassifier:
    """Fit on standardised columns, and return weights that apply to the raw ones."""
    mean, spread = sizes.mean(axis=0), sizes.std(axis=0)
    scale = (spread > LEAST_SPREAD) / spread.clip(min=LEAST_SPREAD)
    fitted = LinearClassifier.fit((sizes - mean) * scale, labels, classes, "logistic", 1)
    weight = scale[:, None] * fitted.weight
    return LinearClassifier(weight, fitted.bias - mean @ weight)
