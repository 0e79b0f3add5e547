"""Positive pointwise mutual information between words that share a sliding window.

With W windows, n_i of them holding word i and n_ij holding both words,

    PMI_ij = ln(n_ij W / (n_i n_j))

A text shorter than the window is one window. No window is ever built: each token stands for its
word in a run of consecutive windows, so n_ij sums the overlaps of nearby tokens' runs.
"""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np
from scipy import sparse

from gainer_cli.limits import require_memory
from gainer_cli.progress import track
from gainer_cli.runtime.tokens import Tokens

PAIRS_PER_BLOCK = 10_000_000
BYTES_PER_PAIR = 32
# Real text repeats itself, but at least about this share of its pairs of words are distinct.
DISTINCT_SHARE = 0.2


def window_pmi(tokens: Tokens, window: int) -> sparse.csr_array:
    """Symmetric [words, words], with no diagonal."""
    words, lengths = len(tokens.words), tokens.lengths
    pairs = min(DISTINCT_SHARE * (lengths * np.minimum(lengths, window)).sum(), words**2 / 2)
    require_memory(
        pairs * BYTES_PER_PAIR,
        f"The PMI graph of {words:,} words",
        "Lower graph.window, or raise graph.min_count or corpus.min_count.",
    )
    return sparse.vstack(list(window_pmi_rows(tokens, window)), format="csr")


def window_pmi_rows(tokens: Tokens, window: int) -> Iterator[sparse.csr_array]:
    """The rows of `window_pmi`, a block at a time, for a caller that keeps only part of each."""
    ids, words = tokens.ids, len(tokens.words)
    begin, end, windows = _runs(tokens, window)
    alone = np.bincount(ids, end - begin, words)
    reach = min(window, tokens.lengths.max(initial=1))
    distances = np.arange(1 - reach, reach, dtype=np.int32)
    block = np.bincount(ids, minlength=words).cumsum() * len(distances) // PAIRS_PER_BLOCK
    bounds = [0, *np.flatnonzero(np.diff(block)) + 1, words]
    for first, last in track(list(pairwise(bounds)), "Counting word pairs"):
        here = np.flatnonzero((ids >= first) & (ids < last)).astype(np.int32)[:, None]
        near = here + distances
        inside = (near >= 0) & (near < len(ids))
        near *= inside
        shared = np.minimum(end[here], end[near]) - np.maximum(begin[here], begin[near])
        counted = inside & (shared > 0) & (ids[here] != ids[near])
        rows = np.repeat(ids[here[:, 0]] - np.int32(first), counted.sum(axis=1))
        entries = (shared[counted], (rows, ids[near[counted]]))
        together = sparse.csr_array(entries, shape=(last - first, words))
        yield _positive_pmi(together, alone[first:last], alone, windows)


def _runs(tokens: Tokens, window: int) -> tuple[np.ndarray, np.ndarray, int]:
    """The windows [begin, end) in which each token is the first of its word, and W."""
    ids, lengths = tokens.ids, tokens.lengths
    in_text = np.maximum(lengths - window + 1, lengths > 0).astype(np.int32)
    after_text = in_text.cumsum(dtype=np.int32)
    before_text = after_text - in_text
    end = np.repeat((before_text - tokens.offsets[:-1] + 1).astype(np.int32), lengths)
    end += np.arange(len(ids), dtype=np.int32)
    begin = np.maximum(end - window, np.repeat(before_text, lengths))
    np.minimum(end, np.repeat(after_text, lengths), out=end)
    for distance in range(1, min(window, lengths.max(initial=1))):
        earlier = np.flatnonzero(ids[distance:] == ids[:-distance])
        begin[earlier + distance] = np.maximum(begin[earlier + distance], end[earlier])
    return begin, end, int(in_text.sum())


def _positive_pmi(
    together: sparse.csr_array, of_rows: np.ndarray, of_columns: np.ndarray, windows: int
) -> sparse.csr_array:
    together.sort_indices()
    by_chance = np.repeat(of_rows, np.diff(together.indptr)) * of_columns[together.indices]
    ratio = together.data * float(windows) / by_chance
    together.data = np.log(ratio.clip(min=1)).astype(np.float32)
    together.eliminate_zeros()
    return together
