"""What every reader returns."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from scipy import sparse

from gainer_cli.errors import InputError
from gainer_cli.limits import MAX_CLASSES

UNLABELLED = -1
UNUSED, TRAIN, VALIDATION, TEST = -1, 0, 1, 2


@dataclass(frozen=True)
class Dataset:
    """One row for each text, document or node. A field that a data set lacks is None.

    labels        index into `classes`, or UNLABELLED
    published     [splits, rows] of UNUSED, TRAIN, VALIDATION or TEST
    shots         the smallest published few-shot training set that holds the row, or 0
    descriptions  what each class means, beyond its name
    weights       how much each row counts in training
    origins       [rows, 2] of the user's file and the row's place in it
    groups        rows with the same number never fall on both sides of a split
    edges         [edges, 2] of rows, read as undirected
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

    @classmethod
    def with_names(
        cls, labels: Sequence[str], described: Mapping[str, str] | None = None, **fields: Any
    ) -> "Dataset":
        """From each row's label as written. An empty one is no label.

        `described` gives descriptions by name, and may hold classes that no row has.
        """
        classes = sorted({label for label in labels if label.strip()}.union(described or ()))
        if len(classes) > MAX_CLASSES:
            raise InputError(
                f"There are {len(classes):,} different labels, and the limit is {MAX_CLASSES:,}. "
                "Check that the label column is the right one."
            )
        index = {name: i for i, name in enumerate(classes)}
        numbers = np.array([index.get(label, UNLABELLED) for label in labels], dtype=np.int64)
        return cls(numbers, classes, **fields).described(described)

    def described(self, descriptions: Mapping[str, str] | None) -> "Dataset":
        if not descriptions:
            return self
        return replace(self, descriptions=[descriptions.get(name, "") for name in self.classes])

    @classmethod
    def of_parts(cls, parts: Mapping[int, Sequence[tuple[str, str]]]) -> "Dataset":
        """From the (text, label) pairs of each part of a published split."""
        pairs = [pair for part in parts.values() for pair in part]
        published = np.repeat(list(parts), [len(part) for part in parts.values()])
        texts, labels = [text for text, _ in pairs], [label for _, label in pairs]
        return cls.with_names(labels, texts=texts, published=published[None].astype(np.int8))

    def statistics(self) -> dict[str, Any]:
        facts: dict[str, Any] = {
            "rows": len(self.labels),
            "labelled": int((self.labels != UNLABELLED).sum()),
            "classes": len(self.classes),
        }
        if self.texts is not None:
            lengths = [len(text.split()) for text in self.texts]
            facts |= {"mean_words": float(np.mean(lengths)), "max_words": max(lengths)}
        optional = ("texts", "features", "explanations", "predictions")
        return facts | {"has": [name for name in optional if getattr(self, name) is not None]}
