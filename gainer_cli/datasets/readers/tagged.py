"""The data sets whose texts have several labels."""

import json
from dataclasses import replace
from pathlib import Path

import numpy as np

from gainer_cli.datasets.dataset import TEST, TRAIN, VALIDATION, Dataset
from gainer_cli.tables.reading import read_columns
from gainer_cli.tables.specs import TableFormat

ROTATIONS = 10


def read_goemotions(train: Path, validation: Path, test: Path, names: Path) -> Dataset:
    emotions, layout = names.read_text(encoding="utf-8").split(), TableFormat("\t", header=False)
    texts, tags, published = [], [], []
    for part, path in {TRAIN: train, VALIDATION: validation, TEST: test}.items():
        lines, numbers = read_columns(path, ["1", "2"], layout).values
        texts += lines
        tags += [[emotions[int(number)] for number in each.split(",")] for each in numbers]
        published += [part] * len(lines)
    return Dataset.with_tags(tags, texts=texts, published=np.array([published], np.int8))


def read_nlupp(**folds: Path) -> Dataset:
    """The paper's large setting: 18 of the 20 folds train, and the seed picks the two that test."""
    parts = [json.loads(folds[f"fold{number}"].read_bytes()) for number in range(len(folds))]
    rows = [row for part in parts for row in part]
    pair = np.repeat(np.arange(len(parts)) // 2, list(map(len, parts)))
    published = np.where(pair == np.arange(ROTATIONS)[:, None], TEST, TRAIN).astype(np.int8)
    tags = [row.get("intents", []) for row in rows]
    return replace(
        Dataset.with_tags(tags, texts=[row["text"] for row in rows]), published=published
    )
