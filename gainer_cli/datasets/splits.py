"""Divides a data set into training, validation, test and unlabelled rows."""

from dataclasses import dataclass

import numpy as np

from gainer_cli.config.schema import SplitConfig
from gainer_cli.datasets.copies import apart_where_live, joined_groups, numbered, plain
from gainer_cli.datasets.dataset import TEST, TRAIN, UNLABELLED, UNUSED, VALIDATION, Dataset
from gainer_cli.errors import InputError
from gainer_cli.runtime.record import Record

POOL = 3
WITHOUT_VALIDATION = ("k-shot", "published-shots")


@dataclass(frozen=True)
class Split(Record):
    train: np.ndarray
    validation: np.ndarray
    test: np.ndarray
    unlabelled: np.ndarray

    def sizes(self) -> dict[str, int]:
        return {name: len(rows) for name, rows in vars(self).items()}


def make_split(dataset: Dataset, config: SplitConfig, seed: int) -> Split:
    rng = np.random.default_rng(seed)
    labels, groups = dataset.strata, groups_of(dataset)
    part = np.where(labels == UNLABELLED, POOL, TRAIN)
    if config.name == "few-shot":
        _draw_few_shot(part, dataset, groups, config, rng)
    elif config.name in WITHOUT_VALIDATION:
        _draw_shots(part, dataset, groups, config, rng)
    elif config.name in ("standard", "given"):
        if config.name == "given" and dataset.published is None:
            raise InputError(
                "split=given reads the split from your file. Name its column with --split."
            )
        which = seed if config.name == "standard" else config.fold or 0
        part[part == TRAIN] = _published(dataset, which)[part == TRAIN]
        if not (part == VALIDATION).any():
            place = _places(part == TRAIN, labels, groups, rng)
            part[place < config.validation] = VALIDATION
    elif config.name == "random":
        eligible, strata = _eligible(part, dataset, groups, config)
        place = _places(eligible, strata if config.stratified else None, groups, rng)
        part[place < config.test + config.validation] = VALIDATION
        part[place < config.test] = TEST
    elif config.name == "kfold":
        _draw_fold(part, dataset, groups, config, rng)
    if config.label_share < 1:
        place = _places(part == TRAIN, labels, groups, rng)
        part[place < 1 - config.label_share] = POOL

    split = Split(*(np.flatnonzero(part == code) for code in (TRAIN, VALIDATION, TEST, POOL)))
    needed = [split.test]
    if config.name not in WITHOUT_VALIDATION:
        unvalidated = config.name == "few-shot" and not config.validation_shots
        unvalidated |= config.name == "kfold" and dataset.traffic is not None
        needed += [] if unvalidated else [split.train, split.validation]
    if config.name != "all" and not all(map(len, needed)):
        distinct = len(np.unique(groups))
        cause = f" Near-copies and groups stay together, and make {distinct:,} distinct rows."
        raise InputError(
            f"split={config.name} leaves {len(split.train)} rows to train, "
            f"{len(split.validation)} to validate and {len(split.test)} to test."
            f"{cause if distinct < len(groups) else ''} "
            "Each part needs some: add labelled rows, or change the split's settings."
        )
    return split


def groups_of(dataset: Dataset) -> np.ndarray:
    """Rows share a group if they are declared to, or have the same text but for case and spacing.

    In a graph, nodes are distinct whatever their texts. Embeddings have no texts of their own.
    """
    rows = len(dataset.strata)
    if dataset.texts is None or dataset.edges is not None or dataset.features is not None:
        return np.arange(rows) if dataset.groups is None else dataset.groups
    other_columns = (dataset.cells or {}).values()
    same_text = numbered(zip(map(plain, dataset.texts), *other_columns, strict=True))
    same_text = apart_where_live(same_text, dataset.traffic)
    return same_text if dataset.groups is None else joined_groups(same_text, dataset.groups)


def representative(dataset: Dataset, groups: np.ndarray) -> np.ndarray:
    """Mark the labelled rows that neither `suggest` picked nor share a group with such a row.

    With a sample of live traffic, only its rows count.
    """
    picked = [] if dataset.picked is None else groups[dataset.picked]
    live = True if dataset.traffic is None else dataset.traffic
    return np.asarray(dataset.labelled & ~np.isin(groups, picked) & live)


def _eligible(
    part: np.ndarray, dataset: Dataset, groups: np.ndarray, config: SplitConfig
) -> tuple[np.ndarray, np.ndarray | None]:
    """Return the rows that may be held back, and the classes to spread evenly among them.

    Picked rows always train. The few random rows beside them are not stratified, since that
    would leave out the classes that only one of them has.
    """
    if not dataset.is_partly_assessed or config.test_picked:
        return part == TRAIN, dataset.strata
    return (part == TRAIN) & representative(dataset, groups), None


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
    return np.asarray(dataset.published[seed % len(dataset.published)])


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
    sizes = np.bincount(dataset.strata[rows], minlength=len(dataset.classes))[
        : len(dataset.classes)
    ]
    if sizes.min() <= config.shots:
        raise InputError(
            f"Class '{dataset.classes[sizes.argmin()]}' has {sizes.min()} distinct rows, too few "
            f"for split.shots={config.shots}. Lower it, or use split=random."
        )
    rank = _random_ranks(dataset.strata[rows], rng)
    part[part == TRAIN] = UNUSED
    part[rows] = np.digitize(rank, [config.shots, config.shots + config.validation_shots])
    rest = rng.permutation(np.flatnonzero(part == TEST))
    part[rest[: int(config.pool * len(rest))]] = POOL


def _draw_shots(
    part: np.ndarray,
    dataset: Dataset,
    groups: np.ndarray,
    config: SplitConfig,
    rng: np.random.Generator,
) -> None:
    """The test rows are the published ones, or else a random share. Suggested rows come later."""
    if dataset.published is None:
        part[_places(part == TRAIN, dataset.strata, groups, rng) < config.test] = TEST
    else:
        published = _published(dataset, 0)
        part[part == TRAIN] = np.where(published == VALIDATION, UNUSED, published)[part == TRAIN]
    rows = np.flatnonzero(part == TRAIN)
    if config.name == "published-shots":
        if dataset.shots is None or config.shots not in (5, 10):
            raise InputError(
                "Only banking77, clinc150 and hwu64 have published splits of 5 and 10 shots. "
                "Use split=k-shot to draw one."
            )
        chosen = (dataset.shots[rows] > 0) & (dataset.shots[rows] <= config.shots)
    elif config.picks == "by-class":
        chosen = _random_ranks(dataset.strata[rows], rng) < config.shots
    else:
        count = config.shots * len(dataset.classes) if config.picks == "random" else 0
        chosen = rng.permutation(len(rows)) < count
    others = rows[~chosen]
    part[others] = np.where(rng.permutation(len(others)) < config.pool * len(others), POOL, UNUSED)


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
    fold = (_places(*_eligible(part, dataset, groups, config), groups, rng) * config.folds).astype(
        int
    )
    if config.published_test:
        part[fold == config.fold] = VALIDATION
    else:
        part[fold == config.fold] = TEST
        if dataset.traffic is not None and not config.test_picked:
            # The sample is too small to spare any, so only the other rows validate.
            inner = _places((part == TRAIN) & ~dataset.traffic, dataset.strata, groups, rng)
            part[inner < config.inner_validation] = VALIDATION
        elif config.inner_validation:
            inner = _places(*_eligible(part, dataset, groups, config), groups, rng)
            part[inner < config.inner_validation] = VALIDATION
        else:
            part[fold == (config.fold + 1) % config.folds] = VALIDATION
