"""Clusters the texts of the graph, and chooses the number of clusters from the graph's edges."""

import warnings

import numpy as np
from scipy import sparse
from scipy.cluster.hierarchy import fcluster, ward

from gainer_cli.runtime.products import unit_rows

# The settings were chosen on training rows of nine sets of topics and intents.
# A few classes lie in a few components, and the others would split a large class by its subjects.
DIMENSIONS, DIMENSIONS_A_CLASS, FEWEST_DIMENSIONS = 128, 6, 32
HOPS, HOPS_IN_LARGE_CLASSES, LARGE_CLASS = 2, 4, 100
POWER = 0.75  # of the singular values. Under 1, the weaker components count for a little more.
VOTERS, VOTERS_STEPS, MOST_VOTE_DIMENSIONS = 12, 15, 256
STEPS, RESTARTS = 30, 3
MOST_START_PAIRS, FEWEST_TEXTS_A_START = 2_000_000, 4
MOST_SEEDS, TEXTS_A_SEED, SMALLEST_MEAN_SIZE = 1000, 4, 8
# The best modularity lay under these bounds for topics and over them for intents. It grows with the
# number of texts, because more texts give each one nearer neighbours.
TEXTS, TIGHT = (1_000, 10_000), (0.71, 0.85)
NEAR_THE_PEAK, TOLERATED_LOSS = 0.01, 1.4


def clusters_of(
    own: np.ndarray, walk: sparse.csr_array, nearest: np.ndarray, count: int | None, seed: int
) -> np.ndarray:
    """Return each text's cluster, numbered by falling size.

    What is clustered is the texts' leading components, smoothed over the graph.
    """
    from sklearn.utils.extmath import randomized_svd

    left, sizes, _ = randomized_svd(own, min(DIMENSIONS, *own.shape), n_iter=2, random_state=seed)
    components = left * sizes**POWER
    with warnings.catch_warnings(action="ignore"):  # of fewer distinct texts than clusters
        count = count or _natural_count(_smoothed(components, walk, HOPS), nearest, seed)
        width = max(DIMENSIONS_A_CLASS * count, FEWEST_DIMENSIONS)
        hops = HOPS_IN_LARGE_CLASSES if len(own) >= LARGE_CLASS * count else HOPS
        labels = _consensus(_smoothed(components[:, :width], walk, hops), count, seed)
    return np.asarray(np.argsort(np.argsort(-np.bincount(labels), kind="stable"))[labels])


def means_of(x: np.ndarray, clusters: np.ndarray) -> np.ndarray:
    return np.asarray(_members(clusters, 1).T.astype(x.dtype) @ x)


def _smoothed(x: np.ndarray, walk: sparse.csr_array, hops: int) -> np.ndarray:
    for _ in range(hops):
        x = walk @ unit_rows(x)
    return unit_rows(x)


def _members(clusters: np.ndarray, power: float) -> sparse.csr_array:
    """Return [texts, clusters], with one over that power of a cluster's size for its members."""
    values = np.bincount(clusters)[clusters].astype(np.float32) ** -power
    return sparse.csr_array((values, (np.arange(len(clusters)), clusters)))


def _consensus(x: np.ndarray, count: int, seed: int) -> np.ndarray:
    """Cluster the texts by which clusters they share in several runs of k-means.

    Each run splits and merges a few classes wrongly, but seldom the same ones as the others.
    """
    from sklearn.cluster import KMeans
    from sklearn.utils.extmath import randomized_svd

    state = np.random.RandomState(seed)
    voter = KMeans(count, init=_start, n_init=1, max_iter=VOTERS_STEPS, random_state=state)
    votes = sparse.hstack([_members(voter.fit_predict(x), 0.5) for _ in range(VOTERS)], "csr")
    left, sizes, _ = randomized_svd(votes, min(count, MOST_VOTE_DIMENSIONS), random_state=seed)
    final = KMeans(count, init=_start, n_init=RESTARTS, max_iter=STEPS, random_state=seed)
    return np.asarray(final.fit_predict(unit_rows(left * sizes)))


def _start(x: np.ndarray, count: int, random_state: np.random.RandomState) -> np.ndarray:
    """k-means++ costs more than the steps that follow, so with many clusters it sees a sample."""
    from sklearn.cluster import kmeans_plusplus

    if len(x) > (size := max(MOST_START_PAIRS // count, FEWEST_TEXTS_A_START * count)):
        x = x[random_state.permutation(len(x))[:size]]
    return np.asarray(kmeans_plusplus(x, count, random_state=random_state)[0])


def _natural_count(x: np.ndarray, nearest: np.ndarray, seed: int) -> int:
    """Cut Ward's tree over many small clusters where the graph's modularity peaks.

    It peaks too early where the classes are many and tight, as intents are, so those are cut finer.
    """
    from sklearn.cluster import MiniBatchKMeans

    seeds = min(max(min(MOST_SEEDS, len(x) // TEXTS_A_SEED), 4), len(x))
    small = MiniBatchKMeans(seeds, init="random", n_init=1, random_state=seed).fit(x)
    tree, most = ward(small.cluster_centers_), max(min(seeds // 2, len(x) // SMALLEST_MEAN_SIZE), 2)
    counts = np.unique(np.geomspace(2, most, 40).round().astype(int))
    cuts = (fcluster(tree, count, "maxclust")[small.labels_] for count in counts)
    modularity = np.array([_modularity(cut, nearest) for cut in cuts])
    if (peak := modularity.max()) < np.interp(np.log(len(x)), np.log(TEXTS), TIGHT):
        return int(counts[modularity >= peak - NEAR_THE_PEAK].min())
    return int(counts[1 - modularity <= TOLERATED_LOSS * (1 - peak)].max())


def _modularity(clusters: np.ndarray, nearest: np.ndarray) -> float:
    """Return how much more often than by chance a text's neighbour is in its cluster."""
    same = (clusters[nearest] == clusters[:, None])[nearest >= 0]
    return float(
        same.sum() / max(len(same), 1) - np.square(np.bincount(clusters) / len(clusters)).sum()
    )
