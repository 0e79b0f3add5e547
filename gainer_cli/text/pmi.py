"""Positive pointwise mutual information between words that share a sliding window.

With W windows, n_i of them holding word i and n_ij holding both words,

    PMI_ij = ln(n_ij W / (n_i n_j))

A text shorter than the window is one window. If B is the sparse 0/1 matrix of windows × words,
the counts are BᵀB, summed here over blocks of windows so that memory follows the result's size.
"""

import numpy as np
from scipy import sparse

from gainer_cli.limits import require_memory
from gainer_cli.progress import track
from gainer_cli.text.tokens import Tokens, spans

PAIRS_PER_BLOCK = 50_000_000
BYTES_PER_PAIR = 24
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
    # first[t] is the number of windows before text t.
    first = np.concatenate([[0], np.cumsum(np.maximum(lengths - window + 1, lengths > 0))])
    total, step = int(first[-1]), max(PAIRS_PER_BLOCK // window**2, 1)
    together = sparse.csr_array((words, words), dtype=np.int32)
    for start in track(range(0, total, step), "Counting word pairs"):
        numbers = np.arange(start, min(start + step, total))
        text = np.searchsorted(first, numbers, side="right") - 1
        starts = tokens.offsets[text] + numbers - first[text]
        offsets, positions = spans(starts, np.minimum(lengths[text], window))
        together += _pair_counts(Tokens(tokens.words, tokens.ids[positions], offsets).counts())
    return _positive_pmi(together, total)


def cooccurrence_pmi(counts: sparse.csr_array) -> sparse.csr_array:
    """The same measure between the columns of `counts`, with each row as one window."""
    return _positive_pmi(_pair_counts(counts), counts.shape[0])


def _pair_counts(counts: sparse.csr_array) -> sparse.csr_array:
    """The upper triangle of BᵀB, whose diagonal holds the n_i."""
    indices, offsets = counts.indices.astype(np.int32), counts.indptr.astype(np.int32)
    present = sparse.csr_array((np.ones(counts.nnz, np.int32), indices, offsets), counts.shape)
    return sparse.triu(present.T.tocsr() @ present, format="csr")


def _positive_pmi(together: sparse.csr_array, windows: int) -> sparse.csr_array:
    together.sort_indices()
    alone = together.diagonal().astype(np.float64)
    ratio = together.data * float(windows)
    ratio[together.indptr[:-1][alone > 0]] = 0  # the first entry of a row is its diagonal
    ratio /= alone[together.indices]
    ratio /= np.repeat(alone, np.diff(together.indptr))
    together.data = np.log(ratio.clip(min=1, out=ratio), out=ratio).astype(np.float32)
    del ratio
    together.eliminate_zeros()
    return together + together.T.tocsr()
