"""Clusters the texts of the graph, and chooses the number of clusters from the graph's edges."""

import warnings

import numpy as np
from scipy import sparse
from scipy.cluster.hierarchy import fcluster, ward

from gainer_cli.runtime.products import unit_rows

# The settings were chosen on training rows of seven sets of topics and intents.
DIMENSIONS, HOPS = 128, 2
MOST_SEEDS, TEXTS_A_SEED, SMALLEST_MEAN_SIZE = 1000, 4, 8
# The best modularity lay under these bounds for topics and over them for intents. It grows with the
# number of texts, because more texts give each one nearer neighbours.
TEXTS, TIGHT = (1_000, 10_000), (0.71, 0.85)
NEAR_THE_PEAK, TOLERATED_LOSS = 0.01, 1.4
STEPS, RESTARTS = 30, 4


def clusters_of(
    own: np.ndarray, walk: sparse.csr_array, nearest: np.ndarray, count: int | None, seed: int
) -> np.ndarray:
    """Return each text's cluster, numbered by falling size.

    The texts' leading components are smoothed over the graph. k-means then starts from a cut of
    Ward's tree and from a few random draws, and the tightest result stays.
    """
    from sklearn.cluster import KMeans, MiniBatchKMeans
    from sklearn.utils.extmath import randomized_svd

    left, sizes, _ = randomized_svd(own, min(DIMENSIONS, *own.shape), n_iter=2, random_state=seed)
    x = left * sizes
    for _ in range(HOPS):
        x = unit_rows(walk @ x)
    seeds = min(max(min(MOST_SEEDS, len(x) // TEXTS_A_SEED), 2 * (count or 2)), len(x))
    with warnings.catch_warnings(action="ignore"):  # of fewer distinct texts than clusters
        small = MiniBatchKMeans(seeds, init="random", n_init=1, random_state=seed).fit(x)
        tree = ward(small.cluster_centers_)

        def cut(clusters: int) -> np.ndarray:
            labels = fcluster(tree, clusters, "maxclust")[small.labels_]
            return np.unique(labels, return_inverse=True)[1]

        if count is None:
            most = max(min(seeds // 2, len(x) // SMALLEST_MEAN_SIZE), 2)
            tried = np.unique(np.geomspace(2, most, 40).round().astype(int))
            modularity = np.array([_modularity(cut(k), nearest) for k in tried])
            count = _natural_count(tried, modularity, len(x))
        start = means_of(x, cut(count))
        fits = [KMeans(count, n_init=RESTARTS, max_iter=STEPS, random_state=seed).fit(x)]
        if len(start) == count:
            fits.append(KMeans(count, init=start, n_init=1, max_iter=STEPS).fit(x))
    labels = min(fits, key=lambda each: each.inertia_).labels_
    return np.asarray(np.argsort(np.argsort(-np.bincount(labels), kind="stable"))[labels])


def means_of(x: np.ndarray, clusters: np.ndarray) -> np.ndarray:
    shares = (1 / np.bincount(clusters)[clusters]).astype(x.dtype)
    return np.asarray(sparse.csr_array((shares, (clusters, np.arange(len(x))))) @ x)


def _modularity(clusters: np.ndarray, nearest: np.ndarray) -> float:
    """Return how much more often than by chance a text's neighbour is in its cluster."""
    same = (clusters[nearest] == clusters[:, None])[nearest >= 0]
    return float(
        same.sum() / max(len(same), 1) - np.square(np.bincount(clusters) / len(clusters)).sum()
    )


def _natural_count(counts: np.ndarray, modularity: np.ndarray, texts: int) -> int:
    """Modularity peaks too early where the classes are many and tight, as intents are."""
    if (peak := modularity.max()) < np.interp(np.log(texts), np.log(TEXTS), TIGHT):
        return int(counts[modularity >= peak - NEAR_THE_PEAK].min())
    return int(counts[1 - modularity <= TOLERATED_LOSS * (1 - peak)].max())
