"""The user's own table of texts or nodes, and its edges."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from gainer_cli.config.user_data import TableFormat, UserData
from gainer_cli.datasets.dataset import Dataset
from gainer_cli.datasets.tables import read_columns
from gainer_cli.datasets.tables.edges import read_edges
from gainer_cli.datasets.tables.table import folded
from gainer_cli.errors import InputError
from gainer_cli.limits import MAX_TEXT_CHARACTERS
from gainer_cli.progress import warn

NAMES_LISTED = 5


@dataclass(frozen=True)
class Cells:
    """Columns of one file by the names that the user gave, and each row's line number."""

    source: str
    columns: dict[str, list[str]]
    lines: list[int]

    @classmethod
    def read(cls, path: Path, names: Sequence[str], table_format: TableFormat) -> "Cells":
        found = read_columns(path, names, table_format)
        return cls(str(path), dict(zip(names, found.values, strict=True)), found.lines)

    def texts(self, names: Sequence[str]) -> list[str]:
        """Several text columns are joined by line breaks."""
        rows = zip(*(self.columns[name] for name in names), strict=True)
        texts = ["\n".join(filter(None, row)).replace("\r\n", "\n") for row in rows]
        for line, text in zip(self.lines, texts, strict=True):
            if len(text) > MAX_TEXT_CHARACTERS:
                raise InputError(
                    f"{self.source}, row {line}: the text has {len(text):,} characters, and the "
                    f"limit is {MAX_TEXT_CHARACTERS:,}. Shorten it or split it."
                )
        return texts

    def numbers(self, names: Sequence[str]) -> np.ndarray:
        import pandas as pd

        columns = [pd.to_numeric(self.columns[name], errors="coerce") for name in names]
        numbers = np.stack(columns, axis=1).astype(np.float64)
        for row, column in np.argwhere(~np.isfinite(numbers))[:1]:
            raise InputError(
                f"{self.source}, row {self.lines[row]}: '{self.columns[names[column]][row]}' in "
                f"column '{names[column]}' is not a number. Write each feature like 1234.5."
            )
        return numbers

    def take(self, places: Sequence[int]) -> "Cells":
        columns = {name: [cells[i] for i in places] for name, cells in self.columns.items()}
        return Cells(self.source, columns, [self.lines[i] for i in places])

    def ids(self, name: str, unique: bool = True) -> list[str]:
        ids = [value.strip() for value in self.columns[name]]
        first_line: dict[str, int] = {}
        for line, value in zip(self.lines, ids, strict=True):
            if not value or (unique and first_line.setdefault(value, line) != line):
                problem = f"id '{value}' repeats row {first_line[value]}" if value else "no id"
                raise InputError(f"{self.source}, row {line}: {problem}. Give each node its own.")
        return ids


def read_user_data(data: UserData) -> Dataset:
    _check_options(data)
    optional = [name for name in (data.id, data.group) if name]
    cells = Cells.read(data.file, [*data.text, data.label, *data.features, *optional], data.format)
    ids = cells.ids(data.id) if data.id and data.edges else None
    dataset = Dataset.with_names(
        cells.columns[data.label],
        texts=cells.texts(data.text) if data.text else None,
        features=cells.numbers(data.features) if data.features else None,
        groups=_group_numbers(cells.columns[data.group]) if data.group else None,
        ids=ids,
        edges=read_edges(data.edges, ids, data.format) if data.edges and ids else None,
    )
    _check_classes(dataset.classes, data)
    if not data.edges and not any(text.strip() for text in dataset.texts or ()):
        raise InputError(f"Every text in {data.file} is empty. Check --text.")
    warn_of_similar_labels(dataset.classes)
    return dataset


def some_of(names: Sequence[str]) -> str:
    listed = ", ".join(f"'{name}'" for name in names[:NAMES_LISTED])
    return f"{listed}, …" if names[NAMES_LISTED:] else listed


def _group_numbers(names: list[str]) -> np.ndarray:
    """A row with an empty group is a group of its own."""
    index: dict[str | int, int] = {}
    return np.array([index.setdefault(name or row, len(index)) for row, name in enumerate(names)])


def _check_options(data: UserData) -> None:
    if data.edges and not data.id:
        raise InputError("--edges needs --id, the column that holds each node's id.")
    if data.features and not data.edges:
        raise InputError("--features describes the nodes of a graph. Add --edges and --id.")
    if not data.text and not data.edges:
        raise InputError("Name the column that holds the texts with --text.")
    if data.label.strip().lower() in {name.strip().lower() for name in data.text + data.features}:
        raise InputError(f"'{data.label}' cannot be both the label and an input. Change one.")


def _check_classes(classes: list[str], data: UserData) -> None:
    if len(classes) < 2:
        found = f"only the label '{classes[0]}'" if classes else "no labels"
        raise InputError(
            f"Column '{data.label}' of {data.file} has {found}. A classifier needs at least "
            "two classes: check --label, or add rows of another class."
        )


def warn_of_similar_labels(classes: list[str]) -> None:
    spellings = defaultdict(list)
    for name in classes:
        spellings["".join(folded(name).split())].append(name)
    for names in spellings.values():
        if len(names) > 1:
            listed = " and ".join(f"'{name}'" for name in names)
            warn(f"Labels {listed} differ only in case or spacing. They stay separate classes.")
