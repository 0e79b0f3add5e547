"""Divides a data set into training, validation, test and unlabelled rows."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from gainer_cli.config.schema import SplitConfig
from gainer_cli.datasets.dataset import TEST, TRAIN, UNLABELLED, UNUSED, VALIDATION, Dataset
from gainer_cli.errors import InputError

POOL = 3


@dataclass(frozen=True)
class Split:
    train: np.ndarray
    validation: np.ndarray
    test: np.ndarray
    unlabelled: np.ndarray


def make_split(dataset: Dataset, config: SplitConfig, seed: int) -> Split:
    rng = np.random.default_rng(seed)
    labels, groups = dataset.labels, groups_of(dataset)
    part = np.where(labels == UNLABELLED, POOL, TRAIN)
    if config.name == "few-shot":
        _draw_few_shot(part, dataset, groups, config, rng)
    elif config.name == "standard":
        part[part == TRAIN] = _published(dataset, seed)[part == TRAIN]
        if not (part == VALIDATION).any():
            place = _places(part == TRAIN, labels, groups, rng)
            part[place < config.validation] = VALIDATION
    elif config.name == "random":
        place = _places(part == TRAIN, labels if config.stratified else None, groups, rng)
        part[place < config.test + config.validation] = VALIDATION
        part[place < config.test] = TEST
    elif config.name == "kfold":
        _draw_fold(part, dataset, groups, config, rng)
    if config.label_share < 1:
        place = _places(part == TRAIN, labels, groups, rng)
        part[place < 1 - config.label_share] = POOL

    split = Split(*(np.flatnonzero(part == code) for code in (TRAIN, VALIDATION, TEST, POOL)))
    if config.name != "all" and not (
        len(split.train) and len(split.validation) and len(split.test)
    ):
        raise InputError(
            f"split={config.name} leaves {len(split.train)} rows to train, "
            f"{len(split.validation)} to validate and {len(split.test)} to test. "
            "Each part needs some: add labelled rows, or change the split's settings."
        )
    return split


def groups_of(dataset: Dataset) -> np.ndarray:
    """Rows share a group if they are declared to, or have the same text but for case and spacing.

    In a graph, nodes are distinct whatever their texts.
    """
    rows = len(dataset.labels)
    if dataset.texts is None or dataset.edges is not None:
        return np.arange(rows) if dataset.groups is None else dataset.groups
    index: dict[str, int] = {}
    same_text = np.array(
        [index.setdefault(" ".join(text.casefold().split()), len(index)) for text in dataset.texts]
    )
    if dataset.groups is None:
        return same_text
    links = (np.ones(rows), (same_text, rows + dataset.groups))
    size = rows + dataset.groups.max() + 1
    joined = sparse.csgraph.connected_components(sparse.coo_array(links, (size, size)))[1]
    return joined[same_text]


def _places(
    chosen: np.ndarray, labels: np.ndarray | None, groups: np.ndarray, rng: np.random.Generator
) -> np.ndarray:
    """A place in [0, 1) for each chosen row, shared in a group and spread evenly in each class.

    A class that has only one group, and any row not chosen, is at 1: it is never held out.
    """
    rows = np.flatnonzero(chosen)
    _, first, group = np.unique(groups[rows], return_index=True, return_inverse=True)
    strata = np.zeros(len(first), int) if labels is None else labels[rows[first]]
    sizes = np.bincount(strata)
    offset = rng.random(len(sizes))
    even = (_random_ranks(strata, rng) + offset[strata]) / sizes[strata]
    place = np.ones(len(chosen))
    place[rows] = np.where(sizes[strata] > 1, even, 1)[group]
    return place


def _random_ranks(strata: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """0, 1, 2, … in random order among the members of each stratum."""
    order = np.lexsort((rng.random(len(strata)), strata))
    ranks = np.empty(len(strata), int)
    ranks[order] = np.arange(len(strata)) - np.searchsorted(strata[order], strata[order])
    return ranks


def _published(dataset: Dataset, seed: int) -> np.ndarray:
    """Where several splits are published, the seed picks one."""
    if dataset.published is None:
        raise InputError("This data set has no published split. Use split=random or split=kfold.")
    return dataset.published[seed % len(dataset.published)]


def _draw_few_shot(
    part: np.ndarray,
    dataset: Dataset,
    groups: np.ndarray,
    config: SplitConfig,
    rng: np.random.Generator,
) -> None:
    """As in SimpleSTC, repeated and empty texts are dropped first."""
    usable = part == TRAIN
    if dataset.texts is not None and dataset.edges is None:
        usable &= np.array([bool(text.strip()) for text in dataset.texts])
    rows = np.flatnonzero(usable)
    rows = np.sort(rows[np.unique(groups[rows], return_index=True)[1]])
    sizes = np.bincount(dataset.labels[rows], minlength=len(dataset.classes))
    if sizes.min() <= config.shots:
        raise InputError(
            f"Class '{dataset.classes[sizes.argmin()]}' has {sizes.min()} distinct rows, too few "
            f"for split.shots={config.shots}. Lower it, or use split=random."
        )
    rank = _random_ranks(dataset.labels[rows], rng)
    part[part == TRAIN] = UNUSED
    part[rows] = np.digitize(rank, [config.shots, config.shots + config.validation_shots])
    rest = rng.permutation(np.flatnonzero(part == TEST))
    part[rest[: int(config.pool * len(rest))]] = POOL


def _draw_fold(
    part: np.ndarray,
    dataset: Dataset,
    groups: np.ndarray,
    config: SplitConfig,
    rng: np.random.Generator,
) -> None:
    """Test on fold k and validate on the next, or validate on k if the test set is published."""
    if config.fold is None or config.fold >= config.folds:
        raise InputError(f"split.fold counts from 0 to {config.folds - 1}.")
    if config.published_test:
        part[(part == TRAIN) & (_published(dataset, 0) == TEST)] = TEST
    fold = (_places(part == TRAIN, dataset.labels, groups, rng) * config.folds).astype(int)
    if config.published_test:
        part[fold == config.fold] = VALIDATION
    else:
        part[fold == config.fold] = TEST
        part[fold == (config.fold + 1) % config.folds] = VALIDATION
