"""Reads the user's files as one data set, so that a round of labelling needs no merging."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np

from gainer_cli.artifacts.outputs import is_public
from gainer_cli.datasets.copies import plain
from gainer_cli.datasets.dataset import Dataset
from gainer_cli.datasets.node_features import NodeTable, is_feature_file, saved_name
from gainer_cli.datasets.own_table import Links, OwnTable, dataset_of
from gainer_cli.datasets.source import FittedColumns, Source
from gainer_cli.datasets.spellings import without_error_values
from gainer_cli.datasets.tags import Labels
from gainer_cli.errors import InputError
from gainer_cli.progress import note, warn
from gainer_cli.tables.cells import Cells
from gainer_cli.tables.edges import read_edges
from gainer_cli.tables.packed import open_bytes
from gainer_cli.tables.reading import holds_lines, open_lines, open_table
from gainer_cli.tables.specs import OwnFiles
from gainer_cli.tables.table import LABELLED_BY, PICKED, ROW, Table, is_pattern, matching, places_of


def read_own_files(data: OwnFiles) -> Dataset:
    data = replace(data, features=_feature_names(data))
    _check_options(data)
    optional = [name for name in (data.id, data.group, data.weight, *data.splits) if name]
    in_table = [name for name in data.features if not is_feature_file(name)]
    cells, origins = _merged(data, [*data.text, *in_table, *optional], data.labels)
    links, matrix, weights, node_columns = None, None, None, None
    if data.edges and data.id:
        ids = cells.ids(data.id)
        if data.features:
            nodes = NodeTable.of(cells, data.features, ids)
            node_columns = nodes.fitted(data.forms, bool(data.text))
            matrix = nodes.matrix(node_columns, bool(data.text))
        edges = read_edges(data.edges, ids, data.format, data.edge_weight)
        links = Links(ids, edges, data.directed, data.edge_weight)
    if data.weight:
        import pandas as pd

        weights = pd.to_numeric(cells.columns[data.weight], errors="coerce")
    header, files = data.format.header, tuple(map(str, data.files))
    features = tuple(map(saved_name, data.features))
    columns = FittedColumns(data.label, data.text, data.id, features, header, data.more_labels)
    table = OwnTable(
        Source(
            columns, files, is_public(data.inputs), separator=data.tags, node_columns=node_columns
        ),
        Labels.of(cells.only(data.labels), data.tags),
        cells.rows(data.text) if data.text else None,
        cells.only(() if links else data.features),
        matrix,
        links,
        cells.columns[data.group] if data.group else None,
        weights,
        cells.columns[PICKED],
        data.classes,
        data.format.encoding,
        data.exact_labels,
        data.balance,
        data.forms,
        origins[:, 0] == data.files.index(data.traffic) if data.traffic else None,
        data.other,
        cells.columns[LABELLED_BY],
        data.levels,
        cells.only(data.splits) if data.splits else None,
    )
    dataset = replace(dataset_of(table), origins=origins)
    if not data.picking:
        _check_classes(dataset.classes, data)
    if not links and not any(text.strip() for text in dataset.texts or ()):
        raise InputError(f"Every text in {data.file} is empty. Check --text.")
    return dataset


def _feature_names(data: OwnFiles) -> tuple[str, ...]:
    """Replace a pattern such as f* by the columns that match it and have no other role."""
    if not any(map(is_pattern, data.features)):
        return data.features
    roles = [
        *data.text,
        *data.labels,
        *data.splits,
        *filter(None, [data.id, data.group, data.weight]),
    ]
    with open_own(data.file, roles, data) as table:
        taken = places_of(table.columns, [*roles, PICKED, LABELLED_BY])
        free = [name for place, name in enumerate(table.columns) if name and place not in taken]
    return matching(data.features, free, str(data.file))


def _merged(
    data: OwnFiles, names: Sequence[str], label_names: Sequence[str]
) -> tuple[Cells, np.ndarray]:
    """Return the cells of all the files, and each row's file and place in it, shaped [rows, 2].

    A file may lack the label columns, if another has them or rows are only being picked.
    """
    may_lack = bool(data.more_files) or data.picking
    of_labelled = [*label_names, *data.splits, *filter(None, (data.weight, data.group))]
    missing = [_missing(file, of_labelled, data) if may_lack else [] for file in data.files]
    lacking = [any(name in each for name in label_names) for each in missing]
    parts = []
    for file, lacks, its_missing in zip(data.files, lacking, missing, strict=True):
        unlabelled = lacks and (data.picking or not all(lacking))
        absent = its_missing if unlabelled else []
        wanted = [name for name in (*names, *label_names) if name not in absent]
        with open_own(file, wanted, data, only_wanted=True) as table:
            table.join_repeated(label_names)
            marks = [PICKED] * (len(places_of(table.columns, [PICKED])) == 1)
            # Without the column `row` of `gainer label`, that name may well stand for a person.
            marks += [LABELLED_BY] * (len(places_of(table.columns, [ROW, LABELLED_BY])) == 2)
            part = Cells.of(table, [*wanted, *marks])
        absent = [*absent, *(name for name in (PICKED, LABELLED_BY) if name not in part.columns)]
        part.columns.update({name: [""] * len(part.lines) for name in absent})
        part = without_error_values(part, [*label_names, *filter(None, [data.group])])
        if unlabelled:
            (warn if all(lacking) else note)(
                f"{file} has no column '{label_names[0]}', so its rows are unlabelled."
            )
        parts.append(part)
    sizes = [len(part.lines) for part in parts]
    files = np.repeat(np.arange(len(parts)), sizes)
    origins = np.column_stack([files, np.concatenate([np.arange(size) for size in sizes])])
    if len(parts) == 1:
        return parts[0], origins
    cells = Cells.joined(parts)
    keys: Iterable[str] = (
        cells.ids(data.id, False)
        if data.edges and data.id
        else map(plain, cells.rows(data.text).new_messages())
    )
    labelled = [bool(label.strip()) for label in cells.rows(label_names)] if label_names else []
    keys, labelled = list(keys), labelled or [False] * len(files)
    by_model = [bool(name.strip()) for name in cells.columns[LABELLED_BY]]
    by_people = {k for k, has, m in zip(keys, labelled, by_model, strict=True) if has and not m}
    for row in (row for row, key in enumerate(keys) if by_model[row] and key in by_people):
        labelled[row] = False  # a person's label always wins
        for name in label_names:
            cells.columns[name][row] = ""
    kept = _without_replaced(keys, labelled, files.tolist())
    return cells.take(kept), origins[kept]


def open_own(file: Path, wanted: Sequence[str], data: OwnFiles, only_wanted: bool = False) -> Table:
    """Open one of the files. A .txt file holds one text a line, unless it has the named columns."""
    if _is_list_of_texts(file, data):
        return open_lines(open_bytes(file), data.format_of(file).encoding, str(file))
    return open_table(file, wanted, data.format_of(file), only_wanted)


def _is_list_of_texts(file: Path, data: OwnFiles) -> bool:
    if data.text != ("text",) or data.edges or not holds_lines(file, data.format_of(file).encoding):
        return False
    if data.lines:
        return True
    if data.label and not data.more_files and not data.picking:
        return False
    with suppress(InputError), open_table(file, data.text, data.format_of(file)) as table:
        return not table.has("text")
    return True


def _missing(file: Path, names: Sequence[str], data: OwnFiles) -> list[str]:
    with open_own(file, [*data.text, *names], data, only_wanted=True) as table:
        return [name for name in names if not table.has(name)]


def _without_replaced(keys: list[str], labelled: list[bool], files: list[int]) -> list[int]:
    """Return the rows to keep. An unlabelled copy of an earlier file's row is left out.

    A labelled row takes the place of an unlabelled copy in an earlier file, which keeps the order
    of the texts and so the cached graph.
    """
    kept: list[int] = []
    first_file: dict[str, int] = {}
    unlabelled_places: defaultdict[str, list[int]] = defaultdict(list)
    for row, (key, has_label, file) in enumerate(zip(keys, labelled, files, strict=True)):
        is_copy = first_file.setdefault(key, file) < file
        if is_copy and has_label and unlabelled_places[key]:
            kept[unlabelled_places[key].pop(0)] = row
        elif has_label or not is_copy:
            unlabelled_places[key] += [] if has_label else [len(kept)]
            kept.append(row)
    return kept


def _check_options(data: OwnFiles) -> None:
    if data.edges and not data.id:
        raise InputError("--edges needs --id, the column that holds each node's id.")
    if (data.edge_weight or data.directed) and not data.edges:
        raise InputError("--edge-weight and --directed describe --edges. Name the file of edges.")
    for name in filter(is_feature_file, () if data.edges else data.features):
        raise InputError(f"{name} describes a graph's nodes. Add --edges, or make it a column.")
    if data.tags == "":
        raise InputError("--tags takes the separator of a cell's tags, such as --tags ';'.")
    if not data.text and not data.edges:
        raise InputError("Name the column that holds the texts with --text.")
    inputs = {name.strip().lower() for name in data.text + data.features}
    for label in (name for name in data.labels if name.strip().lower() in inputs):
        raise InputError(f"'{label}' cannot be both the label and an input. Change one.")


def _check_classes(classes: list[str], data: OwnFiles) -> None:
    if len(classes) > 1:
        return
    if data.classes:
        raise InputError(f"{data.classes} names one class. A classifier needs at least two.")
    found = f"only the label '{classes[0]}'" if classes else "no labels"
    raise InputError(
        f"Column '{data.label}' of {data.file} has {found}. A classifier needs at least two "
        "classes: check --label, add rows of another class, or name the classes with --classes."
    )
