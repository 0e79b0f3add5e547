"""What every reader returns."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property
from typing import Any

import numpy as np
from scipy import sparse

from gainer_cli.datasets.source import Source
from gainer_cli.errors import InputError
from gainer_cli.limits import MAX_CLASSES, require_memory
from gainer_cli.runtime.bundle import Bundle
from gainer_cli.runtime.record import Record

UNLABELLED = -1
BYTES_PER_TAG = 16  # for each row, in the logits and slopes of training
UNUSED, TRAIN, VALIDATION, TEST = -1, 0, 1, 2


class Pick(StrEnum):
    """How `suggest` chose a row. Only the random ones resemble the texts to come."""

    random = "random"
    typical = "typical"
    unsure = "unsure"


@dataclass(frozen=True)
class Dataset(Record):
    """One row for each text, document or node. A field that a data set lacks is None.

    labels        index into `classes`, or UNLABELLED; with tags, [rows, classes] of 0, 1 or that
    cells         the table's other columns, by name
    kinds         how each of those is read, as the fields of a `Column`
    published     [splits, rows] of UNUSED, TRAIN, VALIDATION or TEST
    shots         the smallest published few-shot training set that holds the row, or 0
    descriptions  what each class means, beyond its name
    weights       how much each row counts in training
    picked        rows that a model chose for labelling, which would misjudge it as test rows
    traffic       the rows of a random sample of live texts, which alone assess the model
    taught        the rows that a language model labelled
    other         the class that means "none of these"
    levels        the separator of the paths that the classes are, if they are a tree's leaves
    partial       each row's path if that stops above the leaves. Such a row counts as unlabelled.
    origins       [rows, 2] of the user's file and the row's place in it
    groups        rows with the same number never fall on both sides of a split
    edges         [edges, 2] of rows, from source to target; read as undirected unless `directed`
    weight_column the name under which new edges carry their weights
    source        where a user's own rows came from
    predictions   [rows, k] classes that a language model ranked first, padded with -1
    """

    labels: np.ndarray
    classes: list[str]
    texts: list[str] | None = None
    published: np.ndarray | None = None
    groups: np.ndarray | None = None
    ids: list[str] | None = None
    edges: np.ndarray | None = None
    features: np.ndarray | sparse.csr_array | None = None
    explanations: list[str] | None = None
    predictions: np.ndarray | None = None
    shots: np.ndarray | None = None
    descriptions: list[str] | None = None
    weights: np.ndarray | None = None
    origins: np.ndarray | None = None
    cells: dict[str, list[str]] | None = None
    edge_weights: np.ndarray | None = None
    directed: bool | None = None
    picked: np.ndarray | None = None
    weight_column: str | None = None
    source: Source | None = None
    kinds: list[dict[str, Any]] | None = None
    traffic: np.ndarray | None = None
    other: int | None = None
    taught: np.ndarray | None = None
    levels: str | None = None
    partial: list[str] | None = None

    def write(self, bundle: Bundle) -> None:
        """Leave out the source, so that the same rows give the same artifact from any file."""
        Record.write(replace(self, source=None), bundle)

    @property
    def labelled(self) -> np.ndarray:
        return np.asarray(self.strata != UNLABELLED)

    @cached_property
    def strata(self) -> np.ndarray:
        """Return what a split spreads evenly: each row's class or rarest tag, or having no tag."""
        if self.labels.ndim == 1:
            return self.labels
        by_rarity = np.argsort((self.labels > 0).sum(axis=0), kind="stable")
        rarest = by_rarity[self.labels[:, by_rarity].argmax(axis=1)]
        most = self.labels.max(axis=1)
        return np.select([most > 0, most == 0], [rarest, len(self.classes)], UNLABELLED)

    @property
    def class_sizes(self) -> np.ndarray:
        """Return the number of rows that have each class or tag."""
        if self.labels.ndim == 2:
            return np.asarray((self.labels > 0).sum(axis=0))
        return np.bincount(self.labels[self.labelled], minlength=len(self.classes))

    @property
    def is_partly_assessed(self) -> bool:
        """Whether only some of the labelled rows resemble the texts to come."""
        return self.picked is not None or self.traffic is not None

    @property
    def is_mostly_taught(self) -> bool:
        """Whether a language model gave most of the labels, one class to a row."""
        if self.taught is None or self.labels.ndim == 2:
            return False
        return bool(2 * self.taught.sum() > self.labelled.sum())

    @property
    def is_judged_by_a_model(self) -> bool:
        """Whether a language model's labels are among those that assess a fit."""
        if self.taught is None:
            return False
        counted = self.taught & (True if self.traffic is None else self.traffic)
        return bool((counted if self.picked is None else counted & ~self.picked).any())

    @property
    def described_classes(self) -> dict[str, str]:
        return dict(zip(self.classes, self.descriptions or [""] * len(self.classes), strict=True))

    def names_at(self, row: int) -> list[str]:
        return names_in(self.labels[row], self.classes)

    @classmethod
    def with_names(
        cls, labels: Sequence[str], described: Mapping[str, str] | None = None, **fields: Any
    ) -> "Dataset":
        """Make a data set from each row's label as written. An empty one is no label.

        `described` gives descriptions by name, and may hold classes that no row has.
        """
        classes = _classes({label for label in labels if label.strip()}.union(described or ()))
        index = {name: i for i, name in enumerate(classes)}
        numbers = np.array([index.get(label, UNLABELLED) for label in labels], dtype=np.int64)
        return cls(numbers, classes, **fields).described(described)

    @classmethod
    def with_tags(
        cls,
        tags: Sequence[Sequence[str] | None],
        described: Mapping[str, str] | None = None,
        **fields: Any,
    ) -> "Dataset":
        """Make a data set from each row's tags. None marks a row that is not labelled yet."""
        classes = _classes({tag for each in tags for tag in each or ()}.union(described or ()))
        return cls(tag_matrix(tags, classes), classes, **fields).described(described)

    def described(self, descriptions: Mapping[str, str] | None) -> "Dataset":
        if not descriptions:
            return self
        return replace(self, descriptions=[descriptions.get(name, "") for name in self.classes])

    @classmethod
    def of_parts(cls, parts: Mapping[int, Sequence[tuple[str, str]]]) -> "Dataset":
        """Make a data set from the (text, label) pairs of each part of a published split."""
        pairs = [pair for part in parts.values() for pair in part]
        published = np.repeat(list(parts), [len(part) for part in parts.values()])
        texts, labels = [text for text, _ in pairs], [label for _, label in pairs]
        return cls.with_names(labels, texts=texts, published=published[None].astype(np.int8))

    def statistics(self) -> dict[str, object]:
        facts: dict[str, object] = {
            "rows": len(self.labels),
            "labelled": int(self.labelled.sum()),
            "classes": len(self.classes),
        }
        if self.texts is not None:
            lengths = [len(text.split()) for text in self.texts]
            facts |= {"mean_words": float(np.mean(lengths)), "max_words": max(lengths)}
        optional = ("texts", "features", "explanations", "predictions", "cells")
        facts |= {"tags": True} if self.labels.ndim == 2 else {}
        return facts | {"has": [name for name in optional if getattr(self, name) is not None]}


def tag_matrix(tags: Sequence[Sequence[str] | None], classes: Sequence[str]) -> np.ndarray:
    require_memory(
        BYTES_PER_TAG * len(tags) * len(classes),
        f"Learning {len(classes):,} tags of {len(tags):,} rows",
        "Drop the rarest tags, or use fewer rows.",
    )
    index = {name: i for i, name in enumerate(classes)}
    labels = np.zeros((len(tags), len(classes)), np.int8)
    rows = np.repeat(np.arange(len(tags)), [len(each or ()) for each in tags])
    labels[rows, [index[tag] for each in tags for tag in each or ()]] = 1
    labels[np.array([each is None for each in tags], bool)] = UNLABELLED
    return labels


def names_in(label: np.ndarray, classes: Sequence[str]) -> list[str]:
    """Return the name of one row's class, or the names of its tags."""
    numbers = np.flatnonzero(label > 0).tolist() if label.ndim else [int(label)]
    return [classes[c] for c in numbers if c >= 0]


def _classes(names: set[str]) -> list[str]:
    if len(names) > MAX_CLASSES:
        raise InputError(
            f"There are {len(names):,} different labels, and the limit is {MAX_CLASSES:,}. "
            "Check that the label column is the right one."
        )
    return sorted(names)
