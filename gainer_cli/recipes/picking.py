"""Picks the texts most worth labelling: typical ones, and later typical ones of the unsure."""

import warnings

import numpy as np
from scipy import sparse

from gainer_cli.runtime.products import unit_rows
from gainer_cli.runtime.search import Index

# The picks come from at least this many unsure texts each, and from this share of all texts.
UNSURE_PER_PICK, UNSURE_SHARE = 6, 0.1
# These bound the time of k-means.
MOST_CLUSTERED, CLUSTERING_STEPS = 30_000, 15
# Up to this many texts, several starts of the clustering cost next to nothing.
FEW_TEXTS, TRIALS_IF_FEW = 200, 10


def typical(vectors: np.ndarray, candidates: np.ndarray, count: int, seed: int) -> np.ndarray:
    """Return the candidate nearest to each of `count` cluster centres, largest cluster first."""
    from sklearn.cluster import kmeans_plusplus

    rng = np.random.default_rng(seed)
    candidates = rng.permutation(candidates)[: max(MOST_CLUSTERED, count)]
    if len(candidates) <= count:
        return candidates
    x = vectors[candidates]
    trials = TRIALS_IF_FEW if len(x) <= FEW_TEXTS else 1  # one bad start there loses a whole class
    with warnings.catch_warnings(action="ignore"):
        centres = kmeans_plusplus(x, count, random_state=seed, n_local_trials=trials)[0]
    for _ in range(CLUSTERING_STEPS):
        found = Index(centres).search(x, 1)
        clusters, cosines = found.rows[:, 0].clip(min=0), found.cosines[:, 0]
        members = (np.ones(len(x), np.float32), (clusters, np.arange(len(x))))
        centres = unit_rows(sparse.csr_array(members, (count, len(x))) @ x)
    order = np.lexsort((-cosines, clusters, -np.bincount(clusters)[clusters]))
    is_best = np.diff(clusters[order], prepend=-1) != 0
    # A cluster that ends empty leaves its place to the texts that lie farthest from any centre.
    others = order[~is_best][np.argsort(cosines[order[~is_best]], kind="stable")]
    return np.asarray(candidates[np.concatenate([order[is_best], others])[:count]])


def least_sure(
    margins: np.ndarray, walk: sparse.csr_array, candidates: np.ndarray, count: int
) -> np.ndarray:
    """Return enough unsure candidates to pick from. Doubt that neighbours share counts more."""
    shared = (margins + walk @ margins)[candidates]
    # The very least sure are mostly odd texts, which teach little.
    kept = max(UNSURE_PER_PICK * count, int(UNSURE_SHARE * len(candidates)))
    return candidates[np.argsort(shared, kind="stable")[:kept]]
