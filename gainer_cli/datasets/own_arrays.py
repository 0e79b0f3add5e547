"""Makes a data set of what an estimator was given in Python."""

import warnings
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.utils.multiclass import type_of_target

from gainer_cli.datasets.arrays import column_of, label_names, row_weights, tags_in, untensored
from gainer_cli.datasets.class_names import split_description
from gainer_cli.datasets.dataset import Dataset
from gainer_cli.datasets.own_table import OwnTable, dataset_of
from gainer_cli.datasets.source import FittedColumns, Source
from gainer_cli.datasets.spellings import spelling, without_error_values
from gainer_cli.datasets.tags import Labels
from gainer_cli.errors import InputError
from gainer_cli.runtime.rows import Rows, as_text, as_texts
from gainer_cli.tables.cells import Cells

Classes = Iterable[Any] | Mapping[Any, str] | str | Path
ClassWeight = str | Mapping[Any, float] | None


@dataclass(frozen=True)
class Targets:
    """The labels in y, with the classes that the user listed.

    values   each label as it was given, by its text
    """

    labels: Labels
    values: Mapping[str, object]
    classes: Path | Mapping[str, str] | None = None

    @classmethod
    def of(cls, y: Any, count: int, classes: Classes | None = None) -> "Targets":
        """Read y for `count` rows. A y of None labels none of them."""
        tags, columns = tags_in(y := untensored(y))
        given = tags or ([None] * count if y is None else column_of(y, "y"))
        if len(given) != count:
            raise InputError(f"X has {count:,} texts and y has {len(given):,} labels.")
        if tags:
            rows = [each and [n for n in map(str.strip, as_texts(each)) if n] for each in tags]
            labels = Labels(rows, True, tuple(as_texts(columns or ())))
            given = [*(columns or ()), *(tag for each in tags for tag in each or ())]
        else:
            cells = Cells.of_argument("y", count, {"y": as_texts(given)})
            labels = Labels.of(without_error_values(cells, ["y"]))
        values = {name: v for name, v in zip(as_texts(given), given, strict=True) if name.strip()}
        if classes is None or isinstance(classes, str | Path):
            return cls(labels, values, Path(classes) if classes else None)
        pairs = [
            split_description(each) if isinstance(each, str) and each not in values else (each, "")
            for each in classes
        ]
        pairs = list(classes.items()) if isinstance(classes, Mapping) else pairs
        described = {as_text(name): text or "" for name, text in pairs}
        if len(described | values) < 2 or len(described) < len(pairs):
            raise InputError("classes must name at least two classes, and each once.")
        return cls(labels, {as_text(name): name for name, _ in pairs} | values, described)

    def require_classes(self) -> None:
        """Refuse labels that no classifier can be fitted to."""
        values = list(self.values.values())
        if len(values) < 2 and self.classes is None:
            raise InputError(f"y has {len(values)} class(es). A classifier needs at least two.")
        if values and self.classes is None and type_of_target(values * 2) == "continuous":
            raise InputError("y is continuous. Pass classes: strings, integers or booleans.")
        if any(not isinstance(value, str) and value == -1 for value in values):
            message = (
                "-1 is learnt as a class. If it marks unlabelled texts, give them None instead."
            )
            warnings.warn(message, stacklevel=4)

    def table(self, rows: Rows, columns: FittedColumns, exact_labels: bool) -> OwnTable:
        label, *more = self.labels.columns or ["label"]
        source = Source(replace(columns, label=label, more_labels=tuple(more)))
        others = {
            name: list(cells) for name, cells in zip(columns.features, rows.cells, strict=False)
        }
        cells = Cells.of_argument("X", len(rows), others)
        return OwnTable(
            source,
            self.labels,
            rows if columns.text else None,
            cells,
            rows.vectors,
            classes=self.classes,
            exact_labels=exact_labels,
        )

    def weighted(self, table: OwnTable, of_rows: Any, of_classes: ClassWeight) -> OwnTable:
        labels = self.labels.rows
        if self.labels.are_tags and of_classes is not None:
            raise InputError(
                "class_weight is for classes. Each tag gets its own threshold instead."
            )
        if not (isinstance(of_classes, Mapping) or of_classes in (None, "balanced")):
            raise InputError('class_weight is "balanced", or a dictionary from labels to weights.')
        weights = None if of_rows is None else row_weights(of_rows, len(labels))
        if isinstance(of_classes, Mapping):
            key = str if table.exact_labels else cache(spelling)
            named = {key(as_text(label)): weight for label, weight in of_classes.items()}
            for name in named.keys() - set(map(key, self.values)):
                raise InputError(f"class_weight names '{name}', which is not a label in y.")
            factors = [named.get(key(each[0]), 1) if each else 1 for each in labels]
            weights = row_weights(row_weights(weights, len(labels)) * factors, len(labels))
        return replace(table, weights=weights, balance=of_classes == "balanced")

    def dataset(self, table: OwnTable) -> Dataset:
        """Return the table's data set, which remembers each class as it was given."""
        dataset, alike = dataset_of(table), {spelling(n): v for n, v in self.values.items()}
        values = [self.values.get(n, alike.get(spelling(n), n)) for n in dataset.classes]
        order = [dataset.classes.index(name) for name in self.labels.columns] or None
        source = replace(dataset.source or Source(), values=values or None, tag_columns=order)
        return replace(dataset, source=source)


def column_for_each_row(values: Any, name: str, count: int) -> list[str] | None:
    if values is None:
        return None
    if len(cells := label_names(values, name)) != count:
        raise InputError(f"{name} has {len(cells):,} values. Pass one for each text.")
    return cells


def split_columns(split: Any, count: int) -> Cells | None:
    if split is None:
        return None
    columns = np.asarray(split, object).reshape(len(split), -1).T
    cells = {
        f"split {n}": column_for_each_row(c, "split", count) or [] for n, c in enumerate(columns, 1)
    }
    return Cells.of_argument("split", count, cells)


def value_of(names: Iterable[str], dataset: Dataset) -> Any:
    """Return a row's tags, or its class if it has one, as Python was given them."""
    given = (dataset.source and dataset.source.values) or dataset.classes
    values = [given[dataset.classes.index(name)] for name in names]
    return values if dataset.labels.ndim == 2 else next(iter(values), None)
