"""Fits a table's other columns to its rows, and warns of one that gives the label away."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import Self

import numpy as np

from gainer_cli.datasets.dataset import Dataset
from gainer_cli.progress import warn
from gainer_cli.runtime.bundle import Bundle
from gainer_cli.runtime.columns import DATES, LISTS, NUMBERS, VECTORS, Column, category_in, items_in
from gainer_cli.runtime.hashes import hashes_of
from gainer_cli.runtime.record import Record

KNOTS = 10
MOST_CATEGORIES = 200
# A column gives the label away if it leaves under this share of the changes that chance would make.
FEWEST_ROWS, GIVEN_AWAY = 20, 0.05


@dataclass(frozen=True)
class OtherColumns(Record):
    """The table's columns besides its texts and labels, and each one's cells for every row."""

    columns: list[Column]
    cells: list[list[str]]

    @classmethod
    def read(cls, bundle: Bundle) -> Self:
        return cls([Column(**each) for each in bundle.get("columns")], bundle.get("cells"))

    def write(self, bundle: Bundle) -> None:
        bundle.put("columns", [vars(column) for column in self.columns])
        bundle.put("cells", self.cells)


def described(
    column: Column,
    cells: Sequence[str],
    rows: np.ndarray | slice = slice(None),
    most: int = MOST_CATEGORIES,
) -> Column:
    """Return the column with the knots of those rows, or the categories that they have twice."""
    if column.kind == VECTORS:
        return column
    chosen = np.array(cells, object)[rows].tolist()
    if column.knots is not None:
        numbers = column.values(chosen)
        known = numbers[np.isfinite(numbers)].tolist() or [0.0]
        knots = np.quantile(known, np.linspace(0, 1, KNOTS), method="nearest")
        return replace(column, knots=np.unique(knots).tolist())
    lists = (items_in(c) or [] if column.kind == LISTS else [category_in(c)] for c in chosen)
    commonest = Counter(chain.from_iterable(lists)).most_common(most)
    repeated = (category for category, count in commonest if count > 1)
    return replace(column, categories=hashes_of(repeated).tolist())


def in_words(column: Column) -> str:
    """Say how the column is read, for the table that `fit` and `inspect` print."""
    if column.kind == NUMBERS:
        return {".": "numbers, as 1,234.5", ",": "numbers, as 1.234,5"}.get(
            column.form, "whole numbers"
        )
    if column.kind == DATES:
        parts = "time, weekday and hour" if column.clock else "time and weekday"
        return f"dates{f', {column.form}' if column.form else ''}: {parts}"
    names = {LISTS: "lists of ids", VECTORS: f"vectors of {column.width:,} numbers"}
    return names.get(column.kind or "", column.kind or "")


def warn_of_a_giveaway(name: str, values: np.ndarray, dataset: Dataset) -> None:
    """Warn if, sorted by the column's values, nearly all rows have the label of the row before."""
    rows = np.random.default_rng(0).permutation(np.flatnonzero(dataset.labelled))
    if len(rows) < FEWEST_ROWS:
        return
    order, strata = np.argsort(values[rows], kind="stable"), dataset.strata[rows]
    follows = strata[order][1:] == strata[order][:-1]
    changes, by_chance = len(set(strata)) - 1, np.square(np.bincount(strata) / len(rows)).sum()
    allowed = GIVEN_AWAY * (1 - by_chance) * (len(rows) - changes)
    if (~follows).sum() - changes < allowed and by_chance * len(rows) > 2:
        warn(
            f"Column '{name}' alone tells the label of nearly every row. If it is filled in after "
            "the label is known, or numbers the rows of a sorted file, the scores mean nothing."
        )
