"""A linear SVM with soft targets, solved for all classes at once and without copying its input."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Protocol

import numpy as np
from scipy import sparse

from gainer_cli.limits import require_memory
from gainer_cli.progress import bar
from gainer_cli.runtime.cores import usable_cores
from gainer_cli.runtime.products import squared

MAX_STEPS, TOLERANCE = 200, 1e-3
NEWTON_STEPS = 2
COPIES_OF_SHARES = 12


class Design(Protocol):
    """A matrix X of [rows, features], which need not be built."""

    def times(self, weights: np.ndarray) -> np.ndarray: ...

    def transposed_times(self, slopes: np.ndarray) -> np.ndarray: ...

    def squares(self, costs: np.ndarray) -> np.ndarray:
        """Σ cost x² for each feature. A rough value only costs more steps."""


@dataclass(frozen=True)
class RowBlocks:
    """A sparse matrix in blocks of rows, which the cores share."""

    blocks: list[sparse.csr_array]

    def times(self, weights: np.ndarray) -> np.ndarray:
        with ThreadPoolExecutor(usable_cores()) as pool:
            return np.vstack(list(pool.map(lambda block: block @ weights, self.blocks)))

    def transposed_times(self, slopes: np.ndarray) -> np.ndarray:
        return np.asarray(sum(self._each(lambda block, part: block.T @ part, slopes)))

    def squares(self, costs: np.ndarray) -> np.ndarray:
        return np.asarray(sum(self._each(lambda block, part: squared(block).T @ part, costs)))

    def counted(self, weights: np.ndarray) -> np.ndarray:
        """For each feature, the sums of the weights of the rows that have it."""
        return np.asarray(sum(self._each(lambda block, part: (block != 0).T @ part, weights)))

    def _each(
        self, product: Callable[[sparse.csr_array, np.ndarray], np.ndarray], rows: np.ndarray
    ) -> Iterator[np.ndarray]:
        parts = np.split(rows, np.cumsum([block.shape[0] for block in self.blocks])[:-1])
        with ThreadPoolExecutor(usable_cores()) as pool:
            yield from pool.map(product, self.blocks, parts)


@dataclass(frozen=True)
class Rescaled:
    """Each class reads the features times its own column of `factors`."""

    x: Design
    factors: np.ndarray

    def times(self, weights: np.ndarray) -> np.ndarray:
        return self.x.times(self.factors * weights)

    def transposed_times(self, slopes: np.ndarray) -> np.ndarray:
        return self.factors * self.x.transposed_times(slopes)

    def squares(self, costs: np.ndarray) -> np.ndarray:
        return self.x.squares(costs) * np.square(self.factors).mean(axis=1)


def fit_margins(
    x: Design, shares: np.ndarray, costs: np.ndarray, lifts: np.ndarray | float = 1
) -> tuple[np.ndarray, np.ndarray]:
    """The weights W and the bias b whose margins z = X W + b minimise

        ½ (‖W‖² + ‖b‖²) + Σ cost (lift q max(0, 1 − z)² + (1 − q) max(0, 1 + z)²)

    where q is a row's share in a class. With shares of 0 and 1, that is liblinear's problem. The
    method is Polak and Ribière's conjugate gradients, scaled by the Hessian's diagonal.
    """
    require_memory(
        4 * COPIES_OF_SHARES * shares.size,
        f"An SVM of {len(shares):,} rows and {shares.shape[1]:,} classes",
        "Use fewer rows.",
    )
    costs = 2 * costs.astype(np.float32)
    up = costs[:, None] * shares.astype(np.float32)
    down = costs[:, None] - up
    up *= lifts
    scale = 1 / (1 + np.append(x.squares(costs), costs.sum()).astype(np.float32)[:, None])

    def slope_and_curvature(z: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        under, over = up * (z < 1), down * (z > -1)
        curvature = under + over
        return curvature * z + over - under, curvature

    w, direction, earlier = np.zeros((3, len(scale), shares.shape[1]), np.float32)
    z, last = np.zeros_like(up), 0.0
    with bar("Fitting the SVM", MAX_STEPS) as advance:
        for _ in range(MAX_STEPS):
            slope, curvature = slope_and_curvature(z)
            gradient = w + np.vstack([x.transposed_times(slope), _sums(slope)])
            scaled = scale * gradient
            if not (size := _dot(gradient, scaled)):
                break
            kept = max(0, (size - _dot(earlier, scaled)) / last) if last else 0
            direction = kept * direction - scaled
            moved = x.times(direction[:-1]) + direction[-1]
            along, own, length = _dot(w, direction), _dot(direction, direction), 0.0
            for step in range(NEWTON_STEPS):
                if step:
                    slope, curvature = slope_and_curvature(z)
                bend = own + _dot(curvature * moved, moved)
                change = -(along + length * own + _dot(slope, moved)) / bend
                z += change * moved
                length += change
            w += length * direction
            earlier, last = gradient, size
            advance()
            if length * size < TOLERANCE * _dot(w, w):
                break
    return w[:-1], w[-1]


def _dot(a: np.ndarray, b: np.ndarray) -> float:
    return float(np.einsum("ij,ij->i", a, b).sum(dtype=np.float64))


def _sums(a: np.ndarray) -> np.ndarray:
    return a.sum(axis=0, dtype=np.float64).astype(np.float32)
