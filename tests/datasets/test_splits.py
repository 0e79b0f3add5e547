from dataclasses import replace

import numpy as np
import pytest

from gainer_cli.config.schema import SplitConfig
from gainer_cli.datasets.dataset import TEST, TRAIN, UNUSED, VALIDATION, Dataset
from gainer_cli.datasets.splits import make_split
from gainer_cli.errors import InputError

RANDOM, FEW_SHOT = SplitConfig("random"), SplitConfig("few-shot", shots=5, validation_shots=3)
STANDARD, FOLD = SplitConfig("standard", validation=0.1), SplitConfig("kfold", folds=5, fold=0)


def dataset(**sizes):
    labels = [name.strip("_") for name, size in sizes.items() for _ in range(size)]
    return Dataset.with_names(labels, texts=[f"text {row}" for row in range(len(labels))])


def parts(data, config, seed=0):
    return {name: rows.tolist() for name, rows in vars(make_split(data, config, seed)).items()}


def sizes(data, rows):
    return np.bincount(data.labels[rows], minlength=len(data.classes)).tolist()


DATA = dataset(a=100, b=50, _=10)
PUBLISHED = replace(DATA, published=np.array([[TRAIN] * 4 + [TEST]]).repeat(32, 0).reshape(1, -1))


@pytest.mark.parametrize("config", [RANDOM, FEW_SHOT, STANDARD, FOLD], ids=lambda c: c.name)
def test_the_parts_share_out_every_row_and_follow_the_seed(config):
    split = parts(PUBLISHED, config)
    assert sorted(row for rows in split.values() for row in rows) == list(range(160))
    assert split["unlabelled"] == list(range(150, 160))
    assert split == parts(PUBLISHED, config) != parts(PUBLISHED, config, seed=1)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    ("config", "expected"),
    [
        (RANDOM, [[60, 30], [20, 10], [20, 10]]),
        (replace(RANDOM, label_share=0.1), [[6, 3], [20, 10], [20, 10]]),
        (FEW_SHOT, [[5, 5], [3, 3], [92, 42]]),
        (STANDARD, [[72, 36], [8, 4], [20, 10]]),
    ],
)
def test_each_class_has_its_share(config, expected, seed):
    split = parts(PUBLISHED, config, seed)
    assert [sizes(DATA, split[part]) for part in ("train", "validation", "test")] == expected


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("config", [RANDOM, FOLD], ids=lambda c: c.name)
def test_repeated_texts_and_groups_stay_together_even_in_a_chain(config, seed):
    texts = [f"Text  {row // 2}" if row % 2 else f" text {row // 2}" for row in range(120)]
    groups = np.array([row - 1 if row % 4 == 2 else row for row in range(120)])
    data = replace(dataset(a=60, b=60), texts=texts)
    for given, size in ((data, 2), (replace(data, groups=groups), 4)):
        for rows in parts(given, config, seed).values():
            assert set(np.bincount(np.array(rows, int) // size)) <= {0, size}


def test_nodes_with_the_same_text_are_distinct():
    nodes = replace(dataset(a=10, b=10), texts=[""] * 20, edges=np.array([[0, 1]]))
    assert len(parts(nodes, RANDOM)["test"]) == 4


def test_few_shot_drops_repeated_and_empty_texts():
    data = dataset(a=20, b=20)
    data.texts[1], data.texts[21], data.texts[2] = "TEXT 0", "text 0", " "
    used = {row for rows in parts(data, FEW_SHOT).values() for row in rows}
    assert set(range(40)) - used == {1, 2, 21}


def test_the_unlabelled_pool_comes_out_of_the_test_rows():
    data = dataset(a=28, b=28)
    whole, halved = parts(data, FEW_SHOT), parts(data, replace(FEW_SHOT, pool=0.5))
    assert halved["train"] == whole["train"] and len(halved["test"]) == 20
    assert sorted(halved["test"] + halved["unlabelled"]) == whole["test"]


def test_each_row_is_tested_once_and_validated_once_over_the_folds():
    folds = [parts(DATA, replace(FOLD, fold=fold)) for fold in range(5)]
    for part in ("test", "validation"):
        assert sorted(row for fold in folds for row in fold[part]) == list(range(150))
        assert all(sizes(DATA, fold[part]) == [20, 10] for fold in folds)


def test_folds_can_keep_the_published_test_set():
    folds = [parts(PUBLISHED, replace(FOLD, fold=k, published_test=True)) for k in range(5)]
    assert all(fold["test"] == list(range(4, 150, 5)) for fold in folds)
    validated = sorted(row for fold in folds for row in fold["validation"])
    assert validated == [row for row in range(150) if row % 5 != 4]


@pytest.mark.parametrize("config", [RANDOM, FOLD, replace(RANDOM, label_share=0.2)])
def test_a_class_with_one_example_is_always_trained_on(config):
    assert all(0 in parts(dataset(one=1, a=20, b=20), config, s)["train"] for s in range(20))


def test_the_seed_picks_among_published_splits():
    masks = np.array([[TRAIN, VALIDATION, TEST, UNUSED], [TEST, TRAIN, UNUSED, VALIDATION]])
    data = replace(dataset(a=2, b=2), published=masks)
    assert list(parts(data, STANDARD, seed=0).values()) == [[0], [1], [2], []]
    assert list(parts(data, STANDARD, seed=3).values()) == [[1], [3], [0], []]


def test_all_trains_on_every_labelled_row():
    assert parts(DATA, SplitConfig("all"))["train"] == list(range(150))


@pytest.mark.parametrize(
    ("data", "config", "message"),
    [
        (dataset(a=9, b=5), FEW_SHOT, "Class 'b' has 5 distinct rows"),
        (DATA, STANDARD, "no published split"),
        (DATA, replace(FOLD, fold=5), "from 0 to 4"),
        (DATA, replace(RANDOM, test=0.9), "leaves 0 rows to train"),
        (dataset(a=1, b=1), RANDOM, "0 to validate and 0 to test"),
    ],
)
def test_an_impossible_split_says_why(data, config, message):
    with pytest.raises(InputError, match=message):
        make_split(data, config, 0)
