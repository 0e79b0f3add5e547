"""How far each node is, after each hop, from where a radius rule wants it to be.

    stationary   ‖[Pˡ X]_v − x∞‖    x∞ is the degree-weighted mean row (as in NDLS)
    literal      ‖[Âˡ X]_v − x_v‖   GAINER's Equation 4, from l = 1

Rows of counts are scaled to unit L1 norm. Signed rows are scaled to unit L2 norm, and their
distances by one factor that puts the median after three hops at 0.1, the middle of the paper's τ
grid. So that grid spreads the radii however wide the features are and however fast the graph mixes.
"""

from typing import Literal, TypeAlias

import numpy as np
import torch
from scipy import sparse

from gainer_cli.config.schema import RadiusConfig
from gainer_cli.progress import bar
from gainer_cli.radius.stored import DistanceScale
from gainer_cli.sparse import mapped
from gainer_cli.sparse.graph import Graph

Matrix: TypeAlias = np.ndarray | sparse.csr_array
Rule = Literal["stationary", "literal"]

ANCHOR_HOP, ANCHOR_DISTANCE = 3, 0.1
COLUMN_BLOCK = 32


def measure(
    graph: Graph, x: Matrix, rule: Rule, hops: int, basis: DistanceScale | None = None
) -> tuple[np.ndarray, DistanceScale]:
    """Distances as [hops, nodes], with row 0 for the first hop."""
    graph = graph.preferring_dgl
    signed = basis.signed if basis else bool(x.min() < 0)
    row_scale = _unit_row_scale(x, signed)
    if basis:
        limit = basis.limit
    else:
        degree = graph.degree.cpu().numpy()
        limit = (degree * row_scale / degree.sum()) @ x

    squares = torch.zeros(hops, graph.size, device=graph.backend.device)
    starts = range(0, x.shape[1], COLUMN_BLOCK)
    with bar("Measuring distances", len(starts) * hops) as advance:
        for start in starts:
            columns = slice(start, start + COLUMN_BLOCK)
            block = x[:, columns] if isinstance(x, np.ndarray) else x[:, columns].toarray()
            block = (block * row_scale[:, None]).astype(np.float32, copy=False)
            if rule == "stationary":
                block -= limit[columns]  # P keeps constants, so subtracting x∞ once is enough
            h = torch.from_numpy(block).to(squares.device)
            origin = h if rule == "literal" else None
            del block
            mapped.release()
            for hop in range(hops):
                h = graph.walk(h) if origin is None else graph.propagate(h)
                gap = torch.linalg.vector_norm(h if origin is None else h - origin, dim=1)
                squares[hop].addcmul_(gap, gap)
                advance()
    distances = squares.sqrt_().cpu().numpy()
    basis = basis or DistanceScale(limit, signed, anchor_scale(distances) if signed else 1.0)
    distances *= basis.scale
    return distances, basis


def first_within(distances: np.ndarray, tau: float) -> np.ndarray:
    """r(v, τ): the first hop whose distance is at most τ, or the last hop if there is none."""
    within = distances <= np.float32(tau)
    return np.where(within.any(axis=0), within.argmax(axis=0) + 1, len(distances))


def rule_of(config: RadiusConfig) -> Rule:
    return "literal" if config.name == "literal" else "stationary"


def _unit_row_scale(x: Matrix, signed: bool) -> np.ndarray:
    if not signed:
        norms = abs(x).sum(axis=1)
    elif isinstance(x, np.ndarray):
        norms = np.sqrt(np.einsum("ij,ij->i", x, x))
    else:
        norms = np.sqrt(x.multiply(x).sum(axis=1))
    return (1 / np.where(norms > 0, norms, 1)).astype(np.float32)


def anchor_scale(distances: np.ndarray) -> float:
    median = float(np.median(distances[:ANCHOR_HOP][-1]))
    return ANCHOR_DISTANCE / median if median > 1e-6 else 1.0
