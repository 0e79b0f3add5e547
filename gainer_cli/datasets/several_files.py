"""Reads several tables as one, so that a round of labelling needs no merging by hand."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from gainer_cli.config.user_data import UserData
from gainer_cli.datasets.cells import Cells
from gainer_cli.datasets.copies import plain
from gainer_cli.datasets.spellings import without_error_values
from gainer_cli.datasets.tables import Table, holds_lines, open_bytes, open_lines, open_table
from gainer_cli.datasets.tables.table import PICKED, places_of
from gainer_cli.errors import InputError
from gainer_cli.progress import note, warn


@dataclass(frozen=True)
class Merged:
    """`origins` is [rows, 2]: each row's file, and its place among that file's rows."""

    cells: Cells
    origins: np.ndarray


def read_merged(data: UserData, names: Sequence[str], label_names: Sequence[str]) -> Merged:
    """A file may lack the label columns, if another has them or rows are only being picked."""
    may_lack = bool(data.more_files) or data.picking
    of_labelled = [*label_names, *filter(None, (data.weight, data.group))]
    missing = [_missing(file, of_labelled, data) if may_lack else [] for file in data.files]
    lacking = [any(name in each for name in label_names) for each in missing]
    parts = []
    for file, lacks, its_missing in zip(data.files, lacking, missing, strict=True):
        unlabelled = lacks and (data.picking or not all(lacking))
        absent = its_missing if unlabelled else []
        wanted = [name for name in (*names, *label_names) if name not in absent]
        with open_own(file, wanted, data, only_wanted=True) as table:
            marked = len(places_of(table.columns, [PICKED])) == 1
            part = Cells.of(table, [*wanted, *[PICKED] * marked])
        absent = [*absent, *[PICKED] * (PICKED not in part.columns)]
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
        return Merged(parts[0], origins)
    cells = Cells.joined(parts)
    keys = (
        cells.ids(data.id, False) if data.edges and data.id else map(plain, cells.texts(data.text))
    )
    labelled = [bool(label.strip()) for label in cells.texts(label_names)] if label_names else []
    kept = _without_replaced(list(keys), labelled or [False] * len(files), files.tolist())
    return Merged(cells.take(kept), origins[kept])


def open_own(file: Path, wanted: Sequence[str], data: UserData, only_wanted: bool = False) -> Table:
    """One of the user's files. A .txt file holds one text a line, unless it is the table that the
    options describe."""
    if _is_list_of_texts(file, data):
        return open_lines(open_bytes(file), data.format.encoding, str(file))
    return open_table(file, wanted, data.format, only_wanted)


def _is_list_of_texts(file: Path, data: UserData) -> bool:
    if data.text != ("text",) or data.edges or not holds_lines(file, data.format.encoding):
        return False
    if data.lines:
        return True
    if data.label and not data.more_files and not data.picking:
        return False
    with suppress(InputError), open_table(file, data.text, data.format) as table:
        return not table.has("text")
    return True


def _missing(file: Path, names: Sequence[str], data: UserData) -> list[str]:
    with open_own(file, [*data.text, *names], data, only_wanted=True) as table:
        return [name for name in names if not table.has(name)]


def _without_replaced(keys: list[str], labelled: list[bool], files: list[int]) -> list[int]:
    """A labelled row takes the place of an unlabelled copy in an earlier file, which keeps the
    order of the texts and so the cached graph. An unlabelled copy of an earlier file's row goes.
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
