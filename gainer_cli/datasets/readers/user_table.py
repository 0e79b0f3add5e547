"""The user's own tables of texts or nodes."""

from dataclasses import replace

import numpy as np

from gainer_cli.config.user_data import UserData
from gainer_cli.datasets import class_names
from gainer_cli.datasets.cells import Cells
from gainer_cli.datasets.copies import joined_groups, near_copy_groups, numbered
from gainer_cli.datasets.dataset import UNLABELLED, Dataset
from gainer_cli.datasets.several_files import read_merged
from gainer_cli.datasets.tables.edges import read_edges
from gainer_cli.errors import InputError


def read_user_data(data: UserData) -> Dataset:
    _check_options(data)
    optional = [name for name in (data.id, data.group, data.weight) if name]
    label_names = [data.label] if data.label else []
    merged = read_merged(data, [*data.text, *data.features, *optional], label_names)
    cells = merged.cells
    labels = cells.columns[data.label] if data.label else [""] * len(cells.lines)
    if data.merge_labels:
        labels = list(map(class_names.commonest_spellings(labels).__getitem__, labels))
    described = {}
    if data.classes:
        described = class_names.read_classes(data.classes, set(labels), data.format.encoding)
    ids = cells.ids(data.id) if data.id and data.edges else None
    texts = cells.texts(data.text) if data.text else None
    dataset = Dataset.with_names(
        labels,
        described,
        texts=texts,
        features=cells.numbers(data.features) if data.features else None,
        groups=_groups(cells, texts, data),
        ids=ids,
        edges=read_edges(data.edges, ids, data.format) if data.edges and ids else None,
        origins=merged.origins,
    )
    if not data.picking:
        _check_classes(dataset.classes, data)
    if not data.edges and not any(text.strip() for text in texts or ()):
        raise InputError(f"Every text in {data.file} is empty. Check --text.")
    class_names.warn_of_similar_labels(dataset.classes)
    return replace(dataset, weights=_weights(cells, dataset.labels, data))


def _groups(cells: Cells, texts: list[str] | None, data: UserData) -> np.ndarray | None:
    """A row with an empty group is a group of its own. A graph's nodes are never copies."""
    names = cells.columns[data.group] if data.group else None
    declared = None if names is None else numbered(n or row for row, n in enumerate(names))
    if texts is None or data.edges:
        return declared
    copies = near_copy_groups(texts)
    return copies if declared is None else joined_groups(copies, declared)


def _weights(cells: Cells, labels: np.ndarray, data: UserData) -> np.ndarray | None:
    """Those of the labelled rows have a mean of 1."""
    if not (data.weight or data.balance):
        return None
    rows, weights = np.flatnonzero(labels != UNLABELLED), np.ones(len(labels))
    if not len(rows):
        raise InputError("--balance and --weight weigh labelled rows, and there are none.")
    if data.weight:
        weights[rows] = cells.take(rows.tolist()).numbers([data.weight])[:, 0]
        for row in np.flatnonzero(weights < 0)[:1]:
            raise InputError(f"{cells.place(row)}: the weight is negative. Give 0 or more.")
        if not weights[rows].any():
            raise InputError(f"Every weight in '{data.weight}' is zero. Give some rows more.")
    if data.balance:
        weights[rows] /= np.bincount(labels[rows], weights[rows]).clip(min=1e-300)[labels[rows]]
    return (weights / weights[rows].mean()).astype(np.float32)


def _check_options(data: UserData) -> None:
    if data.edges and not data.id:
        raise InputError("--edges needs --id, the column that holds each node's id.")
    if data.features and not data.edges:
        raise InputError("--features describes the nodes of a graph. Add --edges and --id.")
    if not data.text and not data.edges:
        raise InputError("Name the column that holds the texts with --text.")
    inputs = {name.strip().lower() for name in data.text + data.features}
    if data.label and data.label.strip().lower() in inputs:
        raise InputError(f"'{data.label}' cannot be both the label and an input. Change one.")


def _check_classes(classes: list[str], data: UserData) -> None:
    if len(classes) > 1:
        return
    if data.classes:
        raise InputError(f"{data.classes} names one class. A classifier needs at least two.")
    found = f"only the label '{classes[0]}'" if classes else "no labels"
    raise InputError(
        f"Column '{data.label}' of {data.file} has {found}. A classifier needs at least two "
        "classes: check --label, add rows of another class, or name the classes with --classes."
    )
