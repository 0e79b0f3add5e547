"""Public data sets as a user's files, for the benchmarks of `fit`, `suggest` and `audit`.

They keep their artifacts under outputs/, since encoding takes most of their time.
"""

import csv
import tempfile
from collections import defaultdict
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import numpy as np

from gainer_cli.config.compose import compose
from gainer_cli.config.workspace import Workspace
from gainer_cli.datasets.dataset import TEST, TRAIN
from gainer_cli.datasets.own_files import read_own_files
from gainer_cli.fitting.config import FitConfig
from gainer_cli.fitting.fit import fit
from gainer_cli.pipeline import open_task
from gainer_cli.tables.specs import OwnFiles

SCRATCH = tempfile.TemporaryDirectory()
HOME = Path(SCRATCH.name)
ENCODED = defaultdict(dict)


@dataclass
class Rows:
    texts: list[str]
    labels: np.ndarray

    def take(self, places):
        return Rows([self.texts[i] for i in places], self.labels[places])


@dataclass
class Remembering:
    encoder: object
    known: dict

    def encode(self, texts):
        new = [text for text in texts if text not in self.known]
        self.known |= zip(new, self.encoder.encode(new), strict=True)
        return np.stack([self.known[text] for text in texts])


@cache
def task_of(name):
    return open_task(compose([f"dataset={name}", "model=gainer-plus"]), Workspace())


@cache
def parts_of(name):
    """The published training and test rows."""
    dataset = task_of(name).dataset
    rows = Rows(dataset.texts, np.array(dataset.classes)[dataset.labels])
    return [rows.take(np.flatnonzero(dataset.published[0] == part)) for part in (TRAIN, TEST)]


@cache
def vectors_of(name):
    task = task_of(name)
    return dict(zip(task.texts(), task.all_items.encodings.astype(np.float32), strict=True))


def table_of(rows, name="rows.csv"):
    with (HOME / name).open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([("text", "label"), *zip(rows.texts, rows.labels, strict=True)])
    return HOME / name


def dataset_of(rows, label="label", **options):
    return read_own_files(OwnFiles(table_of(rows), label, ("text",), **options))


def config_of(*overrides):
    return FitConfig.of(overrides, Workspace(), quiet=True)


def fitted(rows, *overrides, **options):
    """Return the predictor that `gainer fit` saves. It encodes no text twice in one process."""
    model = fit(dataset_of(rows, **options), config_of(*overrides)).model
    if (encoder := model.predictor.scorer.encoder) is None:
        return model.predictor
    remembering = Remembering(encoder, ENCODED[repr(model.about.encoders)])
    return replace(model.predictor, scorer=replace(model.predictor.scorer, encoder=remembering))


def predicted(predictor, texts):
    return np.array(predictor.answering.classes)[predictor.answer(texts).ranked[:, 0]]


def thinned(rows, ratio):
    """Class sizes fall evenly on a log scale, to 1 / ratio of what they were."""
    rng = np.random.default_rng(0)
    classes = rng.permutation(np.unique(rows.labels))
    shares = ratio ** -np.linspace(0, 1, len(classes))
    members = (rng.permutation(np.flatnonzero(rows.labels == name)) for name in classes)
    kept = [each[: max(round(s * len(each)), 1)] for each, s in zip(members, shares, strict=True)]
    return rows.take(np.sort(np.concatenate(kept)))
