"""Counts the k-sentence subgraphs of sentence graphs (GAINER Appendix C.2.2).

A pattern is a number with one bit for each possible forward edge among k sentences, in the order
0→1, 0→2, …, 1→2, …. One more pattern, the last, marks a document with fewer than k sentences.
"""

from collections.abc import Iterable
from functools import cache
from itertools import combinations, permutations
from math import comb

import numpy as np
from scipy import sparse


def pattern_count(k: int) -> int:
    return 2 ** comb(k, 2) + 1


def count_patterns(
    graphs: Iterable[np.ndarray], k: int, window: int, merge_isomorphic: bool
) -> sparse.csr_array:
    """[documents, patterns], from sentence graphs whose reach is `window` − 1."""
    size = pattern_count(k)
    rows = [sparse.csr_array(_count(links, k, window)[None]) for links in graphs]
    counts = sparse.vstack([sparse.csr_array((0, size), dtype=np.float32), *rows], format="csr")
    if merge_isomorphic:
        counts.indices = _first_isomorphic(k)[counts.indices].astype(counts.indices.dtype)
        counts = counts.tocoo().tocsr()
    return counts


def _count(links: np.ndarray, k: int, window: int) -> np.ndarray:
    """As in StructSim, windows overlap by k − 1 sentences, so no subgraph is counted twice."""
    counts = np.zeros(pattern_count(k), np.float32)
    counts[-1] = len(links) < k
    bits = 1 << np.arange(comb(k, 2))
    for start in range(0, len(links) - k + 1, window - k + 1):
        source, step = _edges_of_subsets(min(window, len(links) - start), k)
        counts += np.bincount(links[start + source, step] @ bits, minlength=len(counts))
    return counts


@cache
def _edges_of_subsets(sentences: int, k: int) -> tuple[np.ndarray, np.ndarray]:
    """Where a sentence graph holds each possible edge of each k-subset, as [subsets, edges]."""
    subsets = np.array(list(combinations(range(sentences), k)))
    source, target = (subsets[:, ends] for ends in np.triu_indices(k, 1))
    return source, target - source - 1


@cache
def _first_isomorphic(k: int) -> np.ndarray:
    """For each pattern, the lowest one that is the same directed graph in another order."""
    source, target = np.triu_indices(k, 1)
    patterns = np.arange(pattern_count(k) - 1)
    has_edge = (patterns[:, None] >> np.arange(len(source))) & 1
    # A backward edge is worth more than any pattern, so an order that makes one never wins.
    worth = np.full((k, k), len(patterns))
    worth[source, target] = 1 << np.arange(len(source))
    orders = np.array(list(permutations(range(k))))
    renumbered = has_edge @ worth[orders[:, source], orders[:, target]].T
    return np.append(renumbered.min(axis=1), len(patterns))
