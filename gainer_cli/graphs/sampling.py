"""Which texts a graph holds when there are too many for all."""

import numpy as np

KEPT_OF_EACH_CLASS = 100


def sampled_rows(
    train: np.ndarray, classes: np.ndarray, unlabelled: np.ndarray, most: int
) -> np.ndarray:
    """In rising order. Labelled rows get at least half of the places, and each class its share.

    A rare class keeps its first hundred rows. `classes` are those of the `train` rows.
    """
    rng = np.random.default_rng(0)
    order = np.lexsort((rng.random(len(train)), classes))
    _, first, sizes = np.unique(classes[order], return_index=True, return_counts=True)
    rank = np.arange(len(train)) - np.repeat(first, sizes)
    turn = np.where(rank < KEPT_OF_EACH_CLASS, -1 / (1 + rank), rank / np.repeat(sizes, sizes))
    places = max(most - len(unlabelled), most // 2)
    labelled = train[order[np.argsort(turn, kind="stable")[:places]]]
    return np.sort(np.append(labelled, rng.permutation(unlabelled)[: most - len(labelled)]))
