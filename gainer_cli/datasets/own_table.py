"""Makes a data set of a user's own rows, whether they came from files or from Python."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from operator import ne
from pathlib import Path

import numpy as np
from scipy import sparse

from gainer_cli.datasets.class_names import near_misses, read_classes
from gainer_cli.datasets.column_kinds import settled, storable
from gainer_cli.datasets.copies import apart_where_live, joined_groups, near_copy_groups, numbered
from gainer_cli.datasets.dataset import TEST, TRAIN, UNUSED, VALIDATION, Dataset, Pick
from gainer_cli.datasets.other_columns import in_words, warn_of_a_giveaway
from gainer_cli.datasets.paths import with_paths
from gainer_cli.datasets.source import Source
from gainer_cli.datasets.spellings import joined_spellings, some_of, spelling
from gainer_cli.datasets.tags import Labels, Tags, without_error_tags
from gainer_cli.errors import InputError
from gainer_cli.graphs.adjacency import Edges
from gainer_cli.progress import note
from gainer_cli.runtime.columns import Column
from gainer_cli.runtime.hashes import hashes_of
from gainer_cli.runtime.rows import Rows
from gainer_cli.tables.cells import Cells
from gainer_cli.tables.specs import Forms

PARTS = {"": UNUSED, "train": TRAIN, "training": TRAIN, "test": TEST, "testing": TEST}
PARTS |= dict.fromkeys(("validation", "valid", "val", "dev"), VALIDATION)
FEWEST_LIVE_ROWS = 20  # as many as familiarity needs
ROWS_LISTED = 20  # in a message, where they fill about one line


@dataclass(frozen=True)
class Links:
    """The graph of the rows. `weight_column` is the name under which edges carry their weights."""

    ids: list[str]
    edges: Edges
    directed: bool
    weight_column: str | None


@dataclass(frozen=True)
class OwnTable:
    """A user's rows, with each column in a field of its own, so that no name is reserved.

    others    the columns of numbers or categories beside a text. It also locates each row.
    matrix    the rows' embeddings, or in a graph the nodes' features
    weights   NaN where a cell holds no number
    picks     how `suggest` picked each row, if it did
    classes   the file that lists the classes, or their descriptions by name
    traffic   which rows are a random sample of live texts
    other     the label that means "none of these"
    splits    the columns that put each row into training, validation or test
    levels    the separator of a label's levels
    labelled_by  the name of the language model that labelled each row, if one did
    """

    source: Source
    labels: Labels
    texts: Sequence[str] | None
    others: Cells
    matrix: np.ndarray | sparse.csr_array | None = None
    links: Links | None = None
    groups: list[str] | None = None
    weights: np.ndarray | None = None
    picks: list[str] | None = None
    classes: Path | Mapping[str, str] | None = None
    encoding: str = "utf-8"
    exact_labels: bool = False
    balance: bool = False
    forms: Forms = field(default_factory=Forms)
    traffic: np.ndarray | None = None
    other: str | None = None
    labelled_by: list[str] | None = None
    levels: str | None = None
    splits: Cells | None = None


def dataset_of(table: OwnTable) -> Dataset:
    given = Rows.around(table.texts or [])
    table = replace(table, texts=table.texts and list(given.new_messages()))
    columns = settled(table.others, table.forms)
    table.others.require_readable(columns, list(table.others.columns))
    others = {name: storable(cells) for name, cells in table.others.columns.items()}
    dataset = _labelled(table)
    _warn_of_giveaways(table, columns, given, dataset)
    readings = _readings(table, columns, given, dataset)
    marks = [mark.strip().lower() for mark in table.picks or [""]]
    picked = np.isin(marks, [Pick.typical, Pick.unsure]) & dataset.labelled
    taught = np.array([bool(name.strip()) for name in table.labelled_by or [""]]) & dataset.labelled
    if (dataset.labelled & ~taught & ~picked).sum() >= FEWEST_LIVE_ROWS:
        picked |= taught  # people's labels suffice to assess the model
    dataset = replace(
        dataset,
        taught=taught if taught.any() else None,
        source=replace(table.source, lists_classes=table.classes is not None, readings=readings),
        texts=None if table.texts is None else list(table.texts),
        kinds=list(map(asdict, columns)) or None,
        features=table.matrix,
        cells=others or None,
        groups=_groups(table),
        weights=_weights(table, dataset),
        picked=picked if picked.any() else None,
        published=_given_splits(table.splits) if table.splits else None,
        traffic=_traffic(table, dataset),
        other=_other_class(table, dataset),
    )
    return _with_links(dataset, table.links) if table.links else dataset


def _given_splits(cells: Cells) -> np.ndarray:
    """Return [splits, rows]. A row with an empty cell takes no part in that split."""
    parts = [
        [PARTS.get(cell.strip().lower()) for cell in column] for column in cells.columns.values()
    ]
    for (name, column), own in zip(cells.columns.items(), parts, strict=True):
        if None in own:
            row = own.index(None)
            raise InputError(
                f"{cells.place(row)}: {some_of([column[row]])} in column '{name}' is no part of a "
                "split. Write train, validation or test, or leave it empty."
            )
    return np.array(parts, np.int8)


def _traffic(table: OwnTable, dataset: Dataset) -> np.ndarray | None:
    if table.traffic is None:
        return None
    if table.splits:
        raise InputError("--traffic and --split both say which rows to test on. Leave one out.")
    if table.links:
        raise InputError("--traffic is a sample of texts, and does not suit a graph. Leave it out.")
    if (count := int((table.traffic & dataset.labelled).sum())) < FEWEST_LIVE_ROWS:
        raise InputError(
            f"The sample of traffic has {count:,} labelled row(s), and a promise needs at least "
            f"{FEWEST_LIVE_ROWS}. Label about 200 random live texts."
        )
    return table.traffic


def _other_class(table: OwnTable, dataset: Dataset) -> int | None:
    if table.other is None:
        return None
    if dataset.labels.ndim == 2:
        raise InputError("--other is for one class a row. A row without a tag needs no such label.")
    key = str if table.exact_labels else spelling
    for number in np.flatnonzero(dataset.class_sizes).tolist():
        if key(dataset.classes[number]) == key(table.other):
            return int(number)
    raise InputError(
        f"No row has the label {some_of([table.other])} that --other names. The labels are "
        f"{some_of(dataset.classes)}. Correct it, or leave --other out."
    )


def _warn_of_giveaways(
    table: OwnTable, columns: list[Column], texts: Rows, dataset: Dataset
) -> None:
    named = dict(zip(table.source.columns.text, texts.parts, strict=False)) | table.others.columns
    numeric = {column.name: column for column in columns if column.knots is not None}
    for name, cells in named.items():
        values = (
            numeric[name].values(cells) if name in numeric else hashes_of(map(str.casefold, cells))
        )
        # Texts that seldom repeat are what a label should follow from.
        if name in table.others.columns or 2 * len(set(values)) < len(values):
            warn_of_a_giveaway(name, values, dataset)


def _readings(
    table: OwnTable, columns: list[Column], texts: Rows, dataset: Dataset
) -> list[tuple[str, str]]:
    names, trimmed = table.source.columns, sum(map(ne, texts, table.texts or ()))
    text = f"text, in {trimmed:,} row(s) cut to a mail's new message" if trimmed else "text"
    labels = f"{len(dataset.classes):,} {'tags' if dataset.labels.ndim == 2 else 'classes'}"
    features = {each.name: in_words(each) for each in table.source.node_columns or columns}
    return [
        *((name, "ids of the nodes") for name in filter(None, [names.id] * bool(table.links))),
        *((name, text if texts.vectors is None else "embeddings") for name in names.text),
        *((name, features.get(name, "numbers")) for name in names.features),
        *((name, labels) for name in filter(None, [names.label, *names.more_labels])),
    ]


def _labelled(table: OwnTable) -> Dataset:
    labels = table.labels
    tags = list(map(without_error_tags, labels.rows)) if labels.are_tags else labels.rows
    names = [name for each in tags for name in each or ()]
    if not (table.exact_labels or labels.columns):
        spelt = joined_spellings(names)
        tags, names = [each and [spelt[n] for n in each] for each in tags], list(spelt.values())
    descriptions = dict.fromkeys(labels.columns, "")
    if table.classes is not None:
        descriptions |= read_classes(table.classes, {*names, *descriptions}, table.encoding)
        # A path is often nearly spelt like its sibling's.
        for label, listed in near_misses(() if table.levels else names, descriptions).items():
            where = table.classes if isinstance(table.classes, Path) else "`classes`"
            raise InputError(
                f"{_rows_with(label, tags, table.others)}: the label {some_of([label])} is not in "
                f"{where}, but is nearly {some_of([listed])}. Correct it, or list it there if it "
                "is a class."
            )
    if table.levels is not None:
        if labels.are_tags:
            raise InputError("--levels is for one path a row. Leave it out, or leave --tags out.")
        own = [each[0] if each else "" for each in tags]
        return with_paths(own, descriptions, table.levels, table.exact_labels)
    if labels.are_tags and (names or descriptions):
        return Dataset.with_tags(tags, descriptions)
    return Dataset.with_names([each[0] if each else "" for each in tags], descriptions)


def _rows_with(label: str, tags: list[Tags], cells: Cells) -> str:
    first, *others = (row for row, each in enumerate(tags) if label in (each or ()))
    rows = (
        f"{cells.lines[row]}" if cells.sources[row] == cells.sources[first] else cells.place(row)
        for row in others[:ROWS_LISTED]
    )
    more = f" and {len(others) - ROWS_LISTED:,} more" if others[ROWS_LISTED:] else ""
    return ", ".join([cells.place(first), *rows]) + more


def _groups(table: OwnTable) -> np.ndarray | None:
    """Join the declared groups with the copies. A row with an empty group is a group of its own."""
    names = table.groups
    declared = None if names is None else numbered(n or row for row, n in enumerate(names))
    if table.texts is None or table.links:  # a graph's nodes are never copies
        return declared
    matrix = table.matrix
    keys = near_copy_groups(list(table.texts)).tolist() if matrix is None else map(bytes, matrix)
    copies = numbered(zip(keys, *table.others.columns.values(), strict=True))
    copies = apart_where_live(copies, table.traffic)
    return copies if declared is None else joined_groups(copies, declared)


def _weights(table: OwnTable, dataset: Dataset) -> np.ndarray | None:
    """Return each row's weight, scaled so that the labelled rows have a mean of 1."""
    if table.weights is None and not table.balance:
        return None
    if table.balance and dataset.labels.ndim == 2:
        raise InputError(
            "--balance is for classes. Each tag gets its own threshold, so leave it out."
        )
    labels, rows = dataset.strata, np.flatnonzero(dataset.labelled)
    weights = np.ones(len(labels))
    if not len(rows):
        raise InputError("--balance and --weight weigh labelled rows, and there are none.")
    if table.weights is not None:
        weights[rows] = table.weights[rows]
        for row in np.flatnonzero(~np.isfinite(weights) | (weights < 0))[:1]:
            fault = "negative" if weights[row] < 0 else "not a number"
            raise InputError(f"{table.others.place(row)}: the weight is {fault}. Give 0 or more.")
        if not weights[rows].any():
            raise InputError("Every labelled row's weight is zero. Give some rows more.")
    if table.balance:
        weights[rows] /= np.bincount(labels[rows], weights[rows]).clip(min=1e-300)[labels[rows]]
    return np.asarray(weights / weights[rows].mean(), np.float32)


def _with_links(dataset: Dataset, links: Links) -> Dataset:
    if not links.directed:
        entries = (np.ones(len(links.edges.ends), bool), tuple(links.edges.ends.T))
        listed = sparse.csr_array(entries, (len(links.ids),) * 2)
        mutual = listed.multiply(listed.T).nnz
        if listed.diagonal().sum() < mutual < listed.nnz:
            note(
                f"{listed.nnz - mutual:,} edge(s) are listed in one direction only, and others in "
                "both. All are read as undirected, unless you add --directed."
            )
    return replace(
        dataset,
        ids=links.ids,
        edges=links.edges.ends,
        edge_weights=links.edges.weights,
        directed=links.directed or None,
        weight_column=links.weight_column,
    )
