"""A linear SVM for many classes, in which a class meets only the rows that it could be taken for.

A class has weights only for the features of its own rows, and each row is a negative example of a
fixed number of classes. So neither the weights nor the work grow with rows × classes.
"""

import warnings
from collections.abc import Iterator

import numpy as np
from scipy import sparse

from gainer_cli.models.linear import SUREST, LinearClassifier
from gainer_cli.progress import bar
from gainer_cli.runtime.products import squared
from gainer_cli.runtime.tfidf import divide_rows
from gainer_cli.threads import one_at_a_time

# For each row: the classes whose means it is nearest to, and others at random, for common words.
NEAREST_RIVALS, RANDOM_RIVALS = 12, 6
FEATURES_OF_A_MEAN, ROWS_AT_ONCE, ENTRIES_AT_ONCE = 150, 2000, 2_000_000
# A class's mean is added to its weights. With few rows a class, that gains more than the rivals
# lose: 66.8% against the full SVM's 65.9%, on held-out rows of 500 WordNet classes.
MEAN_WEIGHT = 2.0
SMALLEST_WEIGHT = 0.01  # Smaller ones together change few answers.


def fit_against_rivals(
    x: sparse.csr_array, members: sparse.csr_array, costs: np.ndarray, seed: int = 0
) -> LinearClassifier:
    """`members` [rows, classes] marks each row's classes. The weights of the result are sparse."""
    rng, classes = np.random.default_rng(seed), members.shape[1]
    members = sparse.csr_array(members * (costs > 0)[:, None])
    members.eliminate_zeros()
    own = sparse.csc_array(members)
    means = sparse.csr_array(members.T @ x)
    means = divide_rows(means, np.sqrt(squared(means).sum(axis=1)))
    rivals = _rivals(x, means.copy(), rng)
    rivals = sparse.csc_array(rivals - rivals.multiply(members > 0))
    rivals.eliminate_zeros()
    columns = [(np.empty(0, np.float32), np.empty(0, np.int32), np.empty(0, np.int32))]
    bias = np.full(classes, -SUREST["hinge"], np.float32)
    with bar("Fitting the SVM", classes) as advance:
        for problems in _in_groups(x, own, rivals):
            for (c, features, *_), weight in zip(problems, _solved(problems, costs), strict=True):
                columns.append(
                    (weight[:-1].astype(np.float32), features, np.full_like(features, c))
                )
                bias[c] = weight[-1]
            advance(len(problems))
    values, features, numbers = map(np.concatenate, zip(*columns, strict=True))
    weights = sparse.csr_array((values, (features, numbers)), (x.shape[1], classes), np.float32)
    weights = sparse.csr_array(weights + MEAN_WEIGHT * means.T)
    weights.data[abs(weights.data) < SMALLEST_WEIGHT] = 0
    weights.eliminate_zeros()
    return LinearClassifier(weights, bias)


# A class, its features, its rows with how many of them come first as its own, and their values.
Problem = tuple[int, np.ndarray, np.ndarray, int, sparse.csr_array]


def _rivals(
    x: sparse.csr_array, means: sparse.csr_array, rng: np.random.Generator
) -> sparse.csr_array:
    """Mark [rows, classes]. A mean keeps its largest features, so that few classes share one."""
    toward = sparse.csr_array(_largest_of_each_row(means, FEATURES_OF_A_MEAN).T)
    blocks = (
        x[start : start + ROWS_AT_ONCE] @ toward for start in range(0, x.shape[0], ROWS_AT_ONCE)
    )
    nearest = sparse.vstack([_largest_of_each_row(each, NEAREST_RIVALS) for each in blocks])
    drawn = rng.integers(means.shape[0], size=x.shape[0] * RANDOM_RIVALS)
    entries = (np.ones(len(drawn)), drawn, np.arange(0, len(drawn) + 1, RANDOM_RIVALS))
    return sparse.csr_array(nearest + sparse.csr_array(entries, nearest.shape)).sign()


def _largest_of_each_row(matrix: sparse.csr_array, count: int) -> sparse.csr_array:
    for start, end in zip(matrix.indptr[:-1].tolist(), matrix.indptr[1:].tolist(), strict=True):
        if end - start > count:
            row = matrix.data[start:end]
            row[np.argpartition(row, -count)[:-count]] = 0
    matrix.eliminate_zeros()
    return matrix


def _in_groups(
    x: sparse.csr_array, own: sparse.csc_array, rivals: sparse.csc_array
) -> Iterator[list[Problem]]:
    """Yield the classes' problems, enough at a time to outweigh the cost of a call to liblinear."""
    places, group, entries = np.full(x.shape[1], -1, np.int32), [], 0
    for c in np.flatnonzero(np.diff(own.indptr)).tolist():
        mine, others = (each.indices[each.indptr[c] : each.indptr[c + 1]] for each in (own, rivals))
        block = x[rows := np.append(mine, others)]
        features = np.unique(block.indices[: block.indptr[len(mine)]])
        places[features] = np.arange(len(features))
        columns, places[features] = places[block.indices], -1
        kept = np.flatnonzero(columns >= 0)
        parts = (block.data[kept], columns[kept], np.searchsorted(kept, block.indptr))
        group.append(
            (c, features, rows, len(mine), sparse.csr_array(parts, (len(rows), len(features))))
        )
        if (entries := entries + len(kept)) > ENTRIES_AT_ONCE:
            yield group
            group, entries = [], 0
    if group:
        yield group


def _solved(problems: list[Problem], costs: np.ndarray) -> list[np.ndarray]:
    """Return each class's weights and bias. Side by side, they are one block-diagonal problem."""
    from sklearn.svm import LinearSVC

    values, columns, counts, signs, start = [], [], [], [], 0
    for _, features, rows, mine, block in problems:
        ends = block.indptr[1:]
        values.append(np.insert(block.data, ends, 1))
        columns.append(start + np.insert(block.indices, ends, len(features)))
        counts.append(np.diff(block.indptr) + 1)
        signs.append(np.arange(len(rows)) < mine)
        start += len(features) + 1
    # An empty row of each sign keeps the problem binary, and moves no weight.
    offsets = np.concatenate([[0], *counts, [0, 0]]).cumsum().astype(np.int32)
    entries = (np.concatenate(values), np.concatenate(columns).astype(np.int32), offsets)
    weights = np.concatenate([*(costs[rows] for _, _, rows, _, _ in problems), [1, 1]])
    solver = LinearSVC(C=1, dual=True, tol=0.1, max_iter=50, fit_intercept=False, random_state=0)
    with one_at_a_time(), warnings.catch_warnings(action="ignore", category=UserWarning):
        solver.fit(
            sparse.csr_array(entries, (len(weights), start)),
            np.concatenate([*signs, [False, True]]),
            weights.clip(min=1e-9),
        )
    return np.split(solver.coef_[0], np.cumsum([len(each[1]) + 1 for each in problems])[:-1])
