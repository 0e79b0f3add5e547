"""The real graphs, against the counts that their sources publish."""

import pickle
from pathlib import PurePosixPath

import numpy as np
import pytest

from gainer_cli.config.compose import compose
from gainer_cli.datasets.loading import load
from gainer_cli.datasets.readers.planetoid import unpickle
from gainer_cli.datasets.splits import make_split
from gainer_cli.errors import InputError
from gainer_cli.graphs.adjacency import from_edges, size_of


def read(overrides, workspace):
    config = compose(overrides.split(), workspace)
    dataset = load(config.dataset, workspace)
    return dataset, make_split(dataset, config.split, config.seed)


def homophily(dataset):
    source, target = dataset.labels[dataset.edges].T
    return (source == target)[(source >= 0) & (target >= 0)].mean()


@pytest.mark.parametrize(
    ("name", "nodes", "edges", "classes", "agreeing"),
    [
        ("cora", 2708, 5278, 7, 0.81),
        ("citeseer", 3327, 4552, 6, 0.74),
        ("pubmed", 19717, 44324, 3, 0.80),
        ("cora-tape", 2708, 5278, 7, 0.81),
        ("pubmed-tape", 19717, 44324, 3, 0.80),
        ("cora-text", 2277, 4771, 7, 0.81),
        ("citeseer-text", 3186, 4225, 6, 0.74),
        ("texas", 183, 279, 5, 0.06),
        ("cornell", 183, 277, 5, 0.12),
        ("wisconsin", 251, 450, 5, 0.18),
        ("chameleon_filtered", 890, 8854, 5, 0.24),
        ("actor", 7600, 26659, 5, 0.22),
    ],
)
def test_edges_and_labels_line_up(real_workspace, name, nodes, edges, classes, agreeing):
    dataset, _ = read(f"dataset={name}", real_workspace)
    assert size_of(from_edges(dataset.edges, len(dataset.labels))) == {
        "nodes": nodes,
        "edges": edges,
    }
    assert len(dataset.classes) == classes
    assert homophily(dataset) == pytest.approx(agreeing, abs=0.02)


@pytest.mark.parametrize("name", ["cora", "citeseer", "pubmed"])
def test_standard_split_has_twenty_a_class_and_its_test_rows_keep_their_words(real_workspace, name):
    dataset, split = read(f"dataset={name}", real_workspace)
    assert set(np.bincount(dataset.labels[split.train])) == {20}
    assert (len(split.validation), len(split.test)) == (500, 1000)

    words, labels = dataset.features, dataset.labels
    known = np.append(split.train, split.validation)
    means = np.stack([words[known[labels[known] == c]].mean(0) for c in set(labels[known])])
    scores = words[split.test] @ (means / np.linalg.norm(means, axis=1, keepdims=True)).T
    assert (scores.argmax(1) == labels[split.test]).mean() > 0.6


def test_both_copies_of_cora_give_each_class_name_the_same_papers(real_workspace):
    def words_by_class(name):
        dataset, _ = read(f"dataset={name}", real_workspace)
        return {
            label: sorted(dataset.features[dataset.labels == i].sum(1))
            for i, label in enumerate(dataset.classes)
        }

    assert words_by_class("cora") == words_by_class("cora-tape")


def test_the_seed_picks_a_published_split(real_workspace, mirror):
    masks = np.load(mirror / "yandex-research/heterophilous-graphs/data/texas.npz")
    _, split = read("dataset=texas seed=13", real_workspace)
    assert split.test.tolist() == np.flatnonzero(masks["test_masks"][3]).tolist()


def test_a_pickle_of_any_other_type_is_refused(tmp_path):
    (file := tmp_path / "ind.cora.x").write_bytes(pickle.dumps(PurePosixPath("a")))
    with pytest.raises(InputError, match="PurePosixPath"):
        unpickle(file)
