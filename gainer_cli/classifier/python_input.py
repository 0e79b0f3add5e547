"""From Python's lists, arrays and frames to the table that `fit` reads."""

import warnings
from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.utils.multiclass import type_of_target

from gainer_cli.config.user_data import UserData
from gainer_cli.datasets.class_names import split_description
from gainer_cli.datasets.tables import write_table
from gainer_cli.datasets.tables.cells import as_text
from gainer_cli.datasets.tags import DEFAULT_SEPARATOR, listed
from gainer_cli.errors import InputError
from gainer_cli.runtime.tokenizer import whole_characters

Classes = Iterable[Any] | Mapping[Any, str] | str | Path


@dataclass(frozen=True)
class Shape:
    """The columns of the X that a classifier was fitted on."""

    width: int
    names: tuple[str, ...] | None

    @classmethod
    def of(cls, X: Any) -> "Shape":
        names = tuple(map(str, X.columns)) if hasattr(X, "columns") else None
        first = X[0] if isinstance(X, list | tuple) and X else None
        listed = len(first) if isinstance(first, list | tuple) else 1
        return cls(X.shape[1] if len(getattr(X, "shape", ())) == 2 else listed, names)

    def check(self, X: Any) -> None:
        """One column of texts always does, since the model reads the columns joined."""
        given = Shape.of(X)
        if given.names and self.names and given.names != self.names:
            raise InputError(
                f"X has the columns {list(given.names)}, and the classifier was fitted on "
                f"{list(self.names)}. Pass those, in that order."
            )
        if given.width not in (1, self.width):
            raise InputError(
                f"X has {given.width} columns, and the classifier was fitted on {self.width}."
            )


@dataclass(frozen=True)
class TrainingTable:
    """`values` has each label as it was given, by its text."""

    columns: dict[str, list[str]]
    values: dict[str, Any]
    classes: dict[str, str] | Path | None
    balance: bool = False
    tagged: bool = False
    matrix_columns: list[str] | None = None
    features: tuple[str, ...] = ()

    @classmethod
    def of(cls, X: Any, y: Any, classes: Classes | None) -> "TrainingTable":
        texts = texts_of(X)
        if y is None and classes is None:
            raise InputError(
                "This classifier requires y to be passed, but the target y is None. To fit without "
                "labels, give it classes=[...]."
            )
        tags, matrix_columns = tags_in(y)
        labels = tags or ([None] * len(texts) if y is None else _column(y, "y"))
        if len(texts) != len(labels):
            raise InputError(f"X has {len(texts):,} texts and y has {len(labels):,} labels.")
        each_label = (
            [*(matrix_columns or ()), *(t for each in tags for t in each or ())] if tags else labels
        )
        values = {
            n: v for n, v in zip(label_names(each_label), each_label, strict=True) if n.strip()
        }
        names = (
            ["" if each is None else as_text(list(map(as_text, each))) for each in tags]
            if tags
            else label_names(labels)
        )
        order = matrix_columns and label_names(matrix_columns)
        return cls._described(texts, names, values, classes).of_tags(bool(tags), order)

    def of_tags(self, tagged: bool, order: list[str] | None) -> "TrainingTable":
        return replace(self, tagged=tagged, matrix_columns=order)

    def with_features(self, features: Mapping[str, list[Any]]) -> "TrainingTable":
        """Their names come with the model, so ours must not be theirs."""
        cells = {name: label_names(values) for name, values in features.items()}
        for name in cells.keys() & {"text", "label", "weight", "group"}:
            raise InputError(f"A feature cannot be called '{name}'. Rename that column.")
        return replace(self, columns=self.columns | cells, features=tuple(cells))

    @classmethod
    def _described(
        cls, texts: list[str], names: list[str], values: dict[str, Any], classes: Classes | None
    ) -> "TrainingTable":
        _check_labels(list(values.values()), classes)
        if not any(text.strip() for text in texts):
            raise InputError("Every text in X is empty. Check the column.")
        columns = {"text": texts, "label": names}
        if classes is None or isinstance(classes, str | Path):
            return cls(columns, values, Path(classes) if classes else None)
        pairs = (
            list(classes.items())
            if isinstance(classes, Mapping)
            else [
                split_description(each)
                if isinstance(each, str) and each not in values
                else (each, "")
                for each in classes
            ]
        )
        described = {as_text(name): text or "" for name, text in pairs}
        if len(described | values) < 2 or len(described) < len(pairs):
            raise InputError("classes must name at least two classes, and each once.")
        return cls(columns, {as_text(name): name for name, _ in pairs} | values, described)

    def weighted(
        self, of_rows: Any, of_classes: str | Mapping[Any, float] | None
    ) -> "TrainingTable":
        labels, by_class = self.columns["label"], isinstance(of_classes, Mapping)
        if self.tagged and of_classes is not None:
            raise InputError(
                "class_weight is for classes. Each tag gets its own threshold instead."
            )
        if not (by_class or of_classes in (None, "balanced")):
            raise InputError('class_weight is "balanced", or a dictionary from labels to weights.')
        if of_rows is None and not by_class:
            return replace(self, balance=of_classes == "balanced")
        weights = row_weights(of_rows, len(labels))
        if isinstance(of_classes, Mapping):
            named = {as_text(label): weight for label, weight in of_classes.items()}
            for name in named.keys() - self.values.keys():
                raise InputError(f"class_weight names '{name}', which is not a label in y.")
            weights = row_weights(weights * [named.get(name, 1) for name in labels], len(labels))
        columns = self.columns | {"weight": list(map(repr, weights.tolist()))}
        return replace(self, columns=columns, balance=of_classes == "balanced")

    def grouped(self, groups: Any) -> "TrainingTable":
        if groups is None:
            return self
        if len(names := label_names(groups, "groups")) != len(self.columns["text"]):
            raise InputError(f"groups has {len(names):,} values. Pass one for each text.")
        return replace(self, columns=self.columns | {"group": names})

    def written_to(self, folder: Path) -> UserData:
        file, classes = folder / "X.parquet", self.classes
        columns, labels = dict(self.columns), self.matrix_columns or ["label"]
        if self.matrix_columns:
            rows = list(map(listed, columns.pop("label")))
            columns |= {n: ["" if r is None else str(int(n in r)) for r in rows] for n in labels}
            if len(columns) < len(self.columns) - 1 + len(labels):
                raise InputError("A column of y is called 'text', or like a feature. Rename it.")
        with write_table(file, list(columns)) as write:
            write(list(zip(*columns.values(), strict=True)))
        if isinstance(classes, dict):
            with write_table(table := folder / "classes.parquet", ["name", "description"]) as write:
                write(list(classes.items()))
            classes = table
        weight, group = (name if name in self.columns else None for name in ("weight", "group"))
        return UserData(
            file,
            labels[0],
            ("text",),
            features=self.features,
            tags=DEFAULT_SEPARATOR if self.tagged else None,
            more_labels=tuple(labels[1:]),
            group=group,
            classes=classes,
            weight=weight,
            balance=self.balance,
        )


def texts_of(X: Any) -> list[str]:
    """Several columns are joined by line breaks, as with a repeated --text."""
    rows = _rows(X, "X")
    cells = np.where(pd.isna(rows), "", rows).tolist()
    if rows.shape[1] > 1 and not all(isinstance(cell, str) for row in cells for cell in row):
        raise InputError("X has columns that are not text. Pass only the columns of texts.")
    lines = ("\n".join(filter(None, map(as_text, row))) for row in cells)
    return [whole_characters(text.replace("\r\n", "\n")) for text in lines]


def tags_in(y: Any) -> tuple[list[Any] | None, list[Any] | None]:
    """Each row's list of tags or None, if y holds tags, and its columns if it is a 0/1 matrix."""
    if y is None or isinstance(y, str | bytes | Mapping):
        return None, None
    if sparse.issparse(y) or (getattr(y, "ndim", 1) == 2 and y.shape[1] > 1):
        matrix = np.asarray(y.toarray() if sparse.issparse(y) else y, object)
        blank = pd.isna(matrix)
        if not np.isin(np.where(blank, 0, matrix), [0, 1]).all():
            raise InputError(f"y has {matrix.shape[1]} columns, which are not all 0 and 1.")
        columns = list(getattr(y, "columns", range(matrix.shape[1])))
        marked = np.where(blank, 0, matrix).astype(bool)
        rows = [[columns[c] for c in np.flatnonzero(row)] for row in marked]
        return [
            None if unknown.all() else row for row, unknown in zip(rows, blank, strict=True)
        ], columns
    if not isinstance(y, list | tuple | pd.Series) and getattr(y, "ndim", 0) != 1:
        return None, None
    rows = [list(each) if isinstance(each, list | tuple | Set | np.ndarray) else each for each in y]
    lists = [each for each in rows if isinstance(each, list)]
    if not lists or (len(lists) == len(rows) and {len(each) for each in lists} == {1}):
        return None, None
    if (
        len({len(each) for each in lists}) == 1
        and len(lists) == len(rows)
        and np.isin(lists, [0, 1]).all()
    ):
        return tags_in(np.array(lists))
    return [
        each if isinstance(each, list) else None if pd.isna(each) else [each] for each in rows
    ], None


def joined(tags: Iterable[Any]) -> str:
    return as_text(sorted(set(map(as_text, tags))))


def tag_names(y: Any) -> list[str]:
    """A text for each row's set of tags, and an empty one where it is not labelled."""
    tags = tags_in(y)[0] or [[name] if name else None for name in label_names(y)]
    return ["" if each is None else joined(each) for each in tags]


def without_features(X: Any, names: Sequence[str]) -> tuple[Any, dict[str, list[Any]] | None]:
    """The columns of texts, and the named others."""
    if not names:
        return X, None
    if isinstance(names, str) or not set(names) < set(getattr(X, "columns", ())):
        raise InputError(f"X must be a DataFrame with a column of texts and the features {names}.")
    return X.drop(columns=list(names)), {name: X[name].tolist() for name in names}


def label_names(y: Any, name: str = "y") -> list[str]:
    return ["" if pd.isna(label) else as_text(label) for label in _column(y, name)]


def row_weights(given: Any, rows: int) -> np.ndarray:
    weights = np.ones(rows) if given is None else np.array(_column(given, "sample_weight"), float)
    if len(weights) != rows or not (np.isfinite(weights) & (weights >= 0)).all():
        raise InputError(
            "Weights are numbers of 0 or more, and sample_weight has one for each text."
        )
    return weights


def _check_labels(labels: list[Any], classes: Classes | None) -> None:
    if len(labels) < 2 and classes is None:
        raise InputError(f"y has {len(labels)} class(es). A classifier needs at least two.")
    if labels and type_of_target(labels * 2) == "continuous":
        raise InputError("y is continuous. Pass classes: strings, integers or booleans.")
    if any(not isinstance(label, str) and label == -1 for label in labels):
        message = "-1 is learnt as a class. If it marks unlabelled texts, give them None instead."
        warnings.warn(message, stacklevel=4)


def _rows(values: Any, name: str) -> np.ndarray:
    if isinstance(values, str | bytes) or not (
        isinstance(values, Iterable) or hasattr(values, "__array__")
    ):
        raise InputError(f"{name} is one value. Pass a list of them.")
    if isinstance(values, Mapping | Set) or sparse.issparse(values):
        kind = "sparse matrix" if sparse.issparse(values) else type(values).__name__
        raise InputError(f"{name} is a {kind}. Pass a list, an array or a DataFrame.")
    array = np.asarray(values if hasattr(values, "__array__") else list(values), dtype=object)
    if array.ndim not in (1, 2) or any(isinstance(cell, Mapping) for cell in array.flat[:1]):
        raise InputError(f"{name} is not a list or a table. Pass the texts and labels themselves.")
    return array[:, None] if array.ndim == 1 else array


def _column(values: Any, name: str) -> list[Any]:
    rows = _rows(values, name)
    if rows.shape[1] != 1:
        raise InputError(f"{name} has {rows.shape[1]} columns. Pass one value for each text.")
    return list(rows[:, 0].tolist())
