"""The other columns of a text's row, and the small network that reads them with the text."""

import math
import re
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any

import numpy as np

from .bundle import Bundle
from .errors import RequestError
from .hashes import hashes_of
from .record import Record
from .rows import Rows

NO_VALUE = {"", "-", "?", "n/a", "#n/a", "na", "nan", "none", "null"}
_UNIT = r"[$€£¥₹%\s]*"
_NUMBER = re.compile(
    rf"(?P<open>\()?{_UNIT}(?P<sign>[-+−]?){_UNIT}"
    r"(?:(?P<point>(?:\d{1,3}(?:[,'\s]\d{3})+|\d+)(?:\.\d*)?|\.\d+)"
    r"|(?P<comma>(?:\d{1,3}(?:[.'\s]\d{3})+|\d+),\d+))"
    rf"(?P<power>e[-+]?\d+)?{_UNIT}(?(open)\))",
    re.IGNORECASE,
)
LONGEST_NUMBER = 60
_ISO_MOMENT = re.compile(r"(\d{4}-\d\d-\d\d)[t ](\d\d:\d\d:\d\d)(?:\.0+)?")


def number_in(cell: str) -> float | None:
    """As people type it: 1,200.50, 1.200,50, $5, 12% or (30). NaN if empty, None if no number."""
    if (cell := cell.strip()).lower() in NO_VALUE:
        return math.nan
    if len(cell) > LONGEST_NUMBER or not (found := _NUMBER.fullmatch(cell)):
        return None
    marked = found["point"] or found["comma"].replace(".", "").replace(",", ".")
    value = float(re.sub(r"[,'\s]", "", marked) + (found["power"] or ""))
    value *= (-1 if found["open"] or found["sign"] in ("-", "−") else 1) / (
        100 if "%" in cell else 1
    )
    return value if math.isfinite(value) else None


def category_in(cell: str) -> str:
    """A date is one category however it is stored: as a day, at midnight, or with a T."""
    category = " ".join(cell.casefold().split())
    if moment := _ISO_MOMENT.fullmatch(category):
        return f"{moment[1]} {moment[2]}".removesuffix(" 00:00:00")
    return category


@dataclass(frozen=True)
class Column:
    """A number is shared between its two nearest `knots`, and an empty cell has its own feature.
    A category is one-hot, and one whose hash is not in `categories` has no feature."""

    name: str
    knots: list[float] | None = None
    categories: list[int] | None = None

    @classmethod
    def of_saved(cls, values: dict[str, Any]) -> "Column":
        """Models before format version 4 spell their categories."""
        column = cls(**values)
        if any(isinstance(each, str) for each in values["categories"] or ()):
            hashes = hashes_of(map(category_in, values["categories"]))
            return replace(column, categories=hashes.tolist())
        return column

    def features(self, cells: Sequence[str]) -> np.ndarray:
        if self.knots is None:
            known = np.array(self.categories or (), np.uint64)
            return (hashes_of(map(category_in, cells))[:, None] == known).astype(np.float32)
        if (row := self.first_unreadable(cells)) is not None:
            raise RequestError(self.refusal(cells[row]))
        numbers = np.array(list(map(number_in, cells)), float)
        place = np.interp(numbers, self.knots, np.arange(len(self.knots)))
        near = np.nan_to_num(1 - abs(place[:, None] - np.arange(len(self.knots)))).clip(min=0)
        return np.column_stack([near, np.isnan(numbers)]).astype(np.float32)

    def first_unreadable(self, cells: Sequence[str]) -> int | None:
        rows = enumerate(cells) if self.knots else ()
        return next((row for row, cell in rows if number_in(cell) is None), None)

    def refusal(self, cell: str) -> str:
        return (
            f"'{cell[:LONGEST_NUMBER]}' in column '{self.name}' is not a number, as its other "
            "cells are. Write it like 1,200.50 or 12%, or leave it empty."
        )


@dataclass(frozen=True)
class ColumnNetwork(Record):
    """logits = ReLU([x, features] hidden + hidden_bias) output + bias"""

    columns: list[Column]
    hidden: np.ndarray
    hidden_bias: np.ndarray
    output: np.ndarray
    bias: np.ndarray

    @classmethod
    def read(cls, bundle: Bundle) -> "ColumnNetwork":
        columns = list(map(Column.of_saved, bundle.get("columns")))
        return replace(super().read(bundle), columns=columns)

    def write(self, bundle: Bundle) -> None:
        for name, value in asdict(self).items():
            bundle.put(name, value)

    def __call__(self, own: np.ndarray, cells: Sequence[Sequence[str]]) -> np.ndarray:
        x = inputs_of(own, self.columns, cells)
        return np.maximum(x @ self.hidden + self.hidden_bias, 0) @ self.output + self.bias

    def cells_of(self, rows: Rows) -> Sequence[Sequence[str]]:
        if rows.cells or not rows:
            return rows.cells or [[]] * len(self.columns)
        names = ", ".join(f"'{column.name}'" for column in self.columns)
        raise RequestError(
            f"This model also reads {names}. Give them for each text, as `features`."
        )


def inputs_of(own: np.ndarray, columns: list[Column], cells: Sequence[Sequence[str]]) -> np.ndarray:
    return np.hstack([own, *(c.features(each) for c, each in zip(columns, cells, strict=True))])
