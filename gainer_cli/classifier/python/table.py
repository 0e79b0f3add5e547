"""From what Python was given to the files that `fit`, `suggest` and `audit` read."""

import warnings
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.utils.multiclass import type_of_target

from gainer_cli.classifier.python.columns import (
    column_of,
    label_names,
    row_weights,
    tags_in,
    untensored,
)
from gainer_cli.config.user_data import UserData
from gainer_cli.datasets.class_names import split_description
from gainer_cli.datasets.copies import fingerprints
from gainer_cli.datasets.spellings import spelling
from gainer_cli.datasets.tables import write_table
from gainer_cli.datasets.tables.edges import Edges
from gainer_cli.datasets.tables.table import PICKED
from gainer_cli.datasets.tags import DEFAULT_SEPARATOR, listed
from gainer_cli.errors import InputError
from gainer_cli.runtime.bundle import Bundle
from gainer_cli.runtime.cells import as_text

Classes = Iterable[Any] | Mapping[Any, str] | str | Path
WEIGHT = "weight"


@dataclass(frozen=True)
class TrainingTable:
    """`values` has each label as it was given, by its text.

    `matrix` holds the rows' embeddings, or with `edges` the nodes' features.
    """

    columns: dict[str, list[str]]
    values: dict[str, Any]
    classes: dict[str, str] | Path | None
    balance: bool = False
    tagged: bool = False
    matrix_columns: list[str] | None = None
    features: tuple[str, ...] = ()
    matrix: np.ndarray | sparse.csr_array | None = None
    edges: Edges | None = None
    directed: bool = False
    exact_labels: bool = False

    @classmethod
    def of(
        cls, texts: list[str], y: Any, classes: Classes | None, picking: bool = False
    ) -> "TrainingTable":
        """With `picking`, rows are being chosen for labelling, and no class need be known yet."""
        y = untensored(y)
        if y is None and classes is None and not picking:
            raise InputError(
                "This classifier requires y to be passed, but the target y is None. To fit without "
                "labels, give it classes=[...]."
            )
        tags, matrix_columns = tags_in(y)
        labels = tags or ([None] * len(texts) if y is None else column_of(y, "y"))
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
        if not picking:
            _check_labels(list(values.values()), classes)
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
            key = str if self.exact_labels else cache(spelling)
            named = {key(as_text(label)): weight for label, weight in of_classes.items()}
            for name in named.keys() - set(map(key, self.values)):
                raise InputError(f"class_weight names '{name}', which is not a label in y.")
            weights = row_weights(weights * [named.get(key(n), 1) for n in labels], len(labels))
        columns = self.columns | {"weight": list(map(repr, weights.tolist()))}
        return replace(self, columns=columns, balance=of_classes == "balanced")

    def grouped(self, groups: Any) -> "TrainingTable":
        if groups is None:
            return self
        if len(names := label_names(groups, "groups")) != len(self.columns["label"]):
            raise InputError(f"groups has {len(names):,} values. Pass one for each text.")
        return replace(self, columns=self.columns | {"group": names})

    def marked(self, picked: Any) -> "TrainingTable":
        if len(marks := label_names(picked, "picked")) != len(self.columns["label"]):
            raise InputError(f"picked has {len(marks):,} values. Pass one for each text.")
        return replace(self, columns={PICKED: marks} | self.columns)

    def fingerprints(self) -> list[int]:
        rows = (
            self.columns["text"] if self.matrix is None else map(bytes.hex, map(bytes, self.matrix))
        )
        return list(fingerprints(rows).tolist())

    def of_nodes(
        self, ids: list[str], edges: Edges, directed: bool, texts: bool
    ) -> "TrainingTable":
        """Without `texts`, those that it was made of are left out."""
        if "id" in self.features:
            raise InputError("A feature cannot be called 'id'. Pass that column as `ids`.")
        columns = {name: cells for name, cells in self.columns.items() if texts or name != "text"}
        return replace(self, columns=columns | {"id": ids}, edges=edges, directed=directed)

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
            ("text",) if "text" in self.columns else (),
            features=self.features,
            tags=DEFAULT_SEPARATOR if self.tagged else None,
            more_labels=tuple(labels[1:]),
            group=group,
            classes=classes,
            weight=weight,
            balance=self.balance,
            id="id" if self.edges else None,
            edges=self._edges_in(folder),
            edge_weight=WEIGHT if self.edges and self.edges.weights is not None else None,
            directed=self.directed,
            exact_labels=self.exact_labels,
            matrix=self._matrix_in(folder),
        )

    def _edges_in(self, folder: Path) -> Path | None:
        if self.edges is None:
            return None
        ends, weights, nodes = self.edges.ends, self.edges.weights, len(self.columns["id"])
        values = np.ones(len(ends), bool) if weights is None else weights
        Bundle(folder).put("edges", sparse.coo_array((values, tuple(ends.T)), (nodes, nodes)))
        return folder / "edges.npz"

    def _matrix_in(self, folder: Path) -> Path | None:
        if self.matrix is None:
            return None
        Bundle(folder).put("matrix", self.matrix)
        return next(folder.glob("matrix.*"))


def _check_labels(labels: list[Any], classes: Classes | None) -> None:
    if len(labels) < 2 and classes is None:
        raise InputError(f"y has {len(labels)} class(es). A classifier needs at least two.")
    if labels and type_of_target(labels * 2) == "continuous":
        raise InputError("y is continuous. Pass classes: strings, integers or booleans.")
    if any(not isinstance(label, str) and label == -1 for label in labels):
        message = "-1 is learnt as a class. If it marks unlabelled texts, give them None instead."
        warnings.warn(message, stacklevel=5)
