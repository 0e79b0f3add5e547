"""The user's own tables of texts or nodes."""

from dataclasses import replace

import numpy as np
from scipy import sparse

from gainer_cli.config.user_data import UserData
from gainer_cli.datasets import class_names
from gainer_cli.datasets.cells import Cells
from gainer_cli.datasets.copies import joined_groups, near_copy_groups, numbered
from gainer_cli.datasets.dataset import Dataset, Pick
from gainer_cli.datasets.embeddings import equal_rows
from gainer_cli.datasets.other_columns import described, require_readable
from gainer_cli.datasets.several_files import read_merged
from gainer_cli.datasets.spellings import joined_spellings, some_of
from gainer_cli.datasets.tables.edges import Edges, read_edges
from gainer_cli.datasets.tables.table import PICKED
from gainer_cli.datasets.tags import Tags, tags_of, without_error_tags
from gainer_cli.errors import InputError
from gainer_cli.progress import note
from gainer_cli.runtime.bundle import Bundle

ROWS_LISTED = 20


def read_user_data(data: UserData) -> Dataset:
    _check_options(data)
    optional = [name for name in (data.id, data.group, data.weight) if name]
    merged = read_merged(data, [*data.text, *data.features, *optional], data.labels)
    cells = merged.cells
    ids = cells.ids(data.id) if data.id and data.edges else None
    texts = cells.texts(data.text) if data.text else None
    other_columns = {} if data.edges else {name: cells.columns[name] for name in data.features}
    columns = [described(name, column) for name, column in other_columns.items()]
    require_readable(cells, columns, list(other_columns))
    features = cells.numbers(data.features) if data.features and data.edges else None
    if data.matrix:
        features = Bundle(data.matrix.parent).get(data.matrix.stem)
    dataset = replace(
        _labelled(cells, data),
        texts=texts,
        features=features,
        cells=other_columns or None,
        groups=_groups(cells, texts, features, data),
        ids=ids,
        origins=merged.origins,
    )
    if data.edges and ids:
        dataset = _with_edges(
            dataset, read_edges(data.edges, ids, data.format, data.edge_weight), data
        )
    if not data.picking:
        _check_classes(dataset.classes, data)
    if not data.edges and not any(text.strip() for text in texts or ()):
        raise InputError(f"Every text in {data.file} is empty. Check --text.")
    return replace(dataset, weights=_weights(cells, dataset, data), picked=_picked(cells, dataset))


def _with_edges(dataset: Dataset, edges: Edges, data: UserData) -> Dataset:
    if not data.directed:
        links = (np.ones(len(edges.ends), bool), tuple(edges.ends.T))
        listed = sparse.csr_array(links, (len(dataset.labels),) * 2)
        mutual = listed.multiply(listed.T).nnz
        if listed.diagonal().sum() < mutual < listed.nnz:
            note(
                f"{listed.nnz - mutual:,} edge(s) are listed in one direction only, and others in "
                "both. All are read as undirected, unless you add --directed."
            )
    directed = data.directed or None
    return replace(dataset, edges=edges.ends, edge_weights=edges.weights, directed=directed)


def _labelled(cells: Cells, data: UserData) -> Dataset:
    """Lists that never hold two are plain labels, unless --tags says otherwise."""
    tags = tags_of(cells, data.labels, data.tags)
    tagged = tags is not None and bool(
        data.tags or data.more_labels or any(t and t[1:] for t in tags)
    )
    if tags is None:
        column = cells.columns[data.label] if data.label else [""] * len(cells.lines)
        tags = [[cell] if cell.strip() else None for cell in column]
    elif not tagged and (empty := tags.count([])):
        note(f"{empty:,} empty list(s) are read as no label yet. With --tags, they mean no tag.")
    tags = list(map(without_error_tags, tags)) if tagged else tags
    names = [name for each in tags for name in each or ()]
    if not (data.exact_labels or data.more_labels):
        spelt = joined_spellings(names)
        tags, names = [each and [spelt[n] for n in each] for each in tags], list(spelt.values())
    descriptions = dict.fromkeys(data.labels if data.more_labels else (), "")
    if data.classes:
        known = {*names, *descriptions}
        descriptions |= class_names.read_classes(data.classes, known, data.format.encoding)
        _refuse_near_misses(cells, tags, list(descriptions), data)
    if tagged and (names or descriptions):
        return Dataset.with_tags(tags, descriptions)
    return Dataset.with_names([each[0] if each else "" for each in tags], descriptions)


def _refuse_near_misses(cells: Cells, tags: list[Tags], classes: list[str], data: UserData) -> None:
    names = (name for each in tags for name in each or ())
    for label, listed in class_names.near_misses(names, classes).items():
        first, *others = (row for row, each in enumerate(tags) if label in (each or ()))
        rows = [cells.place(first)]
        for row in others[:ROWS_LISTED]:
            is_same_file = cells.sources[row] == cells.sources[first]
            rows.append(f"{cells.lines[row]}" if is_same_file else cells.place(row))
        more = f" and {len(others) - ROWS_LISTED:,} more" if others[ROWS_LISTED:] else ""
        raise InputError(
            f"{', '.join(rows)}{more}: the label {some_of([label])} is not in {data.classes}, but "
            f"is nearly {some_of([listed])}. Correct it, or list it there if it is a class."
        )


def _picked(cells: Cells, dataset: Dataset) -> np.ndarray | None:
    """Mark the labelled rows that `suggest` chose for being typical or hard, if there are any."""
    marks = [cell.strip().lower() for cell in cells.columns[PICKED]]
    picked = np.isin(marks, [Pick.typical, Pick.unsure]) & dataset.labelled
    return picked if picked.any() else None


def _groups(
    cells: Cells, texts: list[str] | None, embeddings: np.ndarray | None, data: UserData
) -> np.ndarray | None:
    """A row with an empty group is a group of its own. A graph's nodes are never copies."""
    names = cells.columns[data.group] if data.group else None
    declared = None if names is None else numbered(n or row for row, n in enumerate(names))
    if texts is None or data.edges:
        return declared
    others = (cells.columns[name] for name in data.features)
    alike = near_copy_groups(texts) if embeddings is None else equal_rows(embeddings)
    copies = numbered(zip(alike.tolist(), *others, strict=True))
    return copies if declared is None else joined_groups(copies, declared)


def _weights(cells: Cells, dataset: Dataset, data: UserData) -> np.ndarray | None:
    """Those of the labelled rows have a mean of 1."""
    if not (data.weight or data.balance):
        return None
    if data.balance and dataset.labels.ndim == 2:
        raise InputError(
            "--balance is for classes. Each tag gets its own threshold, so leave it out."
        )
    labels, rows = dataset.strata, np.flatnonzero(dataset.labelled)
    weights = np.ones(len(labels))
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
    return np.asarray(weights / weights[rows].mean(), np.float32)


def _check_options(data: UserData) -> None:
    if data.edges and not data.id:
        raise InputError("--edges needs --id, the column that holds each node's id.")
    if (data.edge_weight or data.directed) and not data.edges:
        raise InputError("--edge-weight and --directed describe --edges. Name the file of edges.")
    if data.tags == "":
        raise InputError("--tags takes the separator of a cell's tags, such as --tags ';'.")
    if not data.text and not data.edges:
        raise InputError("Name the column that holds the texts with --text.")
    inputs = {name.strip().lower() for name in data.text + data.features}
    for label in (name for name in data.labels if name.strip().lower() in inputs):
        raise InputError(f"'{label}' cannot be both the label and an input. Change one.")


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
