"""The other columns of a text's row, and the small network that reads them with the text."""

import math
import re
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from datetime import datetime, timedelta
from functools import cache
from typing import Any

import numpy as np
from scipy import sparse

from .bundle import Bundle
from .dates import date_in, readings
from .errors import RequestError
from .hashes import hashes_of
from .lists import list_in
from .numbers import LONGEST_NUMBER, NO_VALUE, is_in_doubt, number_in, plain_numbers
from .record import Record
from .rows import Rows, as_text

YES, NO = {"1", "1.0", "true", "t", "yes", "y"}, {"0", "0.0", "false", "f", "no", "n"}
NUMBERS, DATES, YES_OR_NO = "numbers", "dates", "yes or no"
CATEGORIES, LISTS, VECTORS = "categories", "lists", "vectors"
EPOCH = datetime(1970, 1, 5)  # a Monday, so that a number of days gives the weekday
CLOCK_KNOTS = 12  # one every two hours, which a few hundred rows can still fill
_ISO_MOMENT = re.compile(r"(\d{4}-\d\d-\d\d)[t ](\d\d:\d\d:\d\d)(?:\.0+)?")


def category_in(cell: str) -> str:
    """A date is one category however it is stored: as a day, at midnight, or with a T."""
    category = " ".join(cell.casefold().split())
    if moment := _ISO_MOMENT.fullmatch(category):
        return f"{moment[1]} {moment[2]}".removesuffix(" 00:00:00")
    return category


def items_in(cell: str) -> list[str] | None:
    items = list_in(cell) if cell.strip().lower() not in NO_VALUE else []
    return None if items is None else [category_in(as_text(item)) for item in items]


@dataclass(frozen=True)
class Column:
    """How one column is read, which `fit` settles once.

    A number or a date is shared between its two nearest `knots`, and an empty cell has its own
    feature. A category is one-hot, and one whose hash is not in `categories` has no feature.

    kind    what the cells hold. Older models do not say, and hold numbers or categories.
    form    the decimal mark, or the order of day and month. It is empty if no cell showed it.
    clock   whether the dates have a time of day
    width   the number of entries in each vector
    """

    name: str
    knots: list[float] | None = None
    categories: list[int] | None = None
    kind: str | None = None
    form: str = "."
    clock: bool = False
    width: int = 0

    @classmethod
    def of_saved(cls, values: dict[str, Any]) -> "Column":
        """Models before format version 4 spell their categories."""
        column = cls(**values)
        if any(isinstance(each, str) for each in values["categories"] or ()):
            hashes = hashes_of(map(category_in, values["categories"]))
            return replace(column, categories=hashes.tolist())
        return column

    def value(self, cell: str) -> float | None:
        """Return a number, or a date in days. An empty cell gives NaN, and a wrong one None."""
        if cell.strip().lower() in NO_VALUE:
            return math.nan
        if self.kind == DATES:
            moment = date_in(cell, self.form)
            return (moment - EPOCH) / timedelta(days=1) if moment else None
        if self.kind == YES_OR_NO:
            return 1 if (word := cell.strip().lower()) in YES else 0 if word in NO else None
        return number_in(cell, self.form) if self.form or not is_in_doubt(cell) else None

    def values(self, cells: Sequence[str]) -> np.ndarray:
        has_points = self.kind == NUMBERS and self.form == "."
        if has_points and (numbers := plain_numbers(cells)) is not None:
            return numbers
        values = list(map(cache(self.value) if self.kind == DATES else self.value, cells))
        if None in values:
            raise RequestError(self.refusal(cells[values.index(None)]))
        return np.array(values, float)

    def features(self, cells: Sequence[str]) -> np.ndarray:
        if self.kind == VECTORS:
            vectors = [list_in(cell) or [0] * self.width for cell in cells]
            return np.array(vectors, np.float32).reshape(len(cells), self.width)
        if self.knots is None:
            return np.asarray(self.indicators(cells).toarray())
        numbers = self.values(cells)
        place = np.interp(numbers, self.knots, np.arange(len(self.knots)))
        near = np.nan_to_num(1 - abs(place[:, None] - np.arange(len(self.knots)))).clip(min=0)
        return np.column_stack([near, np.isnan(numbers), self.calendar(numbers)]).astype(np.float32)

    def indicators(self, cells: Sequence[str]) -> sparse.csr_array:
        """Mark each cell's category, or the items of its list, shaped [cells, categories]."""
        places = {each: place for place, each in enumerate(self.categories or ())}
        items = [(items_in(c) or []) if self.kind == LISTS else [category_in(c)] for c in cells]
        rows = np.repeat(np.arange(len(cells)), list(map(len, items)))
        hashes = hashes_of(item for each in items for item in each).tolist()
        columns = np.array([places.get(each, -1) for each in hashes], int)
        entries = (
            np.ones((known := columns >= 0).sum(), np.float32),
            (rows[known], columns[known]),
        )
        return sparse.csr_array(entries, (len(cells), len(places))).sign()

    def calendar(self, days: np.ndarray) -> np.ndarray:
        """Return each date's weekday as one-hot, and its hour shared between two knots."""
        if self.kind != DATES:
            return np.empty((len(days), 0))
        weekday = np.floor(days[:, None]) % 7 == np.arange(7)
        knots = np.arange(CLOCK_KNOTS * self.clock)
        apart = abs(days[:, None] % 1 * CLOCK_KNOTS - knots)
        return np.hstack(
            [weekday, np.nan_to_num(1 - np.minimum(apart, CLOCK_KNOTS - apart)).clip(min=0)]
        )

    def first_unreadable(self, cells: Sequence[str]) -> int | None:
        return next((row for row, cell in enumerate(cells) if not self._can_read(cell)), None)

    def refusal(self, cell: str) -> str:
        start = f"'{cell[:LONGEST_NUMBER]}' in column '{self.name}'"
        if self.kind == DATES and readings(cell):
            return f"{start} could be two dates. Write it like 2024-11-29."
        if self.kind == NUMBERS and is_in_doubt(cell):
            return (
                f"{start} could hold thousands or decimals, and the training rows showed neither. "
                "Write it like 2500 or 2.5, or fit again with --decimal."
            )
        what, example = {
            DATES: ("a date", "2024-11-29"),
            YES_OR_NO: ("yes or no", "true or false"),
            LISTS: ("a list", "[3, 17]"),
            VECTORS: (f"a list of {self.width} numbers", "[0.5, 1]"),
        }.get(self.kind or "", ("a number", "1,200.50 or 12%"))
        return (
            f"{start} is not {what}, as its other cells are. Write it like {example}, or leave it "
            "empty."
        )

    def _can_read(self, cell: str) -> bool:
        if self.kind == LISTS:
            return items_in(cell) is not None
        if self.kind == VECTORS:
            items = list_in(cell) or []
            finite = (isinstance(each, int | float) and abs(each) < 1e30 for each in items)
            return not cell.strip() or (len(items) == self.width and all(finite))
        return self.knots is None or self.value(cell) is not None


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
