"""Tells a table's columns of numbers from those of categories."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from gainer_cli.runtime.bundle import Bundle
from gainer_cli.runtime.columns import Column, category_in, number_in
from gainer_cli.runtime.hashes import hashes_of
from gainer_cli.runtime.record import Record

MOSTLY = 0.8
KNOTS = 10
MOST_CATEGORIES = 200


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


def described(name: str, cells: Sequence[str], rows: np.ndarray | slice = slice(None)) -> Column:
    """It holds numbers if most of its filled cells do. `rows` give the knots, or the categories,
    each of which must occur twice."""
    values = list(map(number_in, cells))
    numbers = np.array(values, float)
    read = np.isfinite(numbers).sum()
    if read and read >= MOSTLY * (read + values.count(None)):
        known = numbers[rows][np.isfinite(numbers[rows])].tolist() or [0.0]
        knots = np.quantile(known, np.linspace(0, 1, KNOTS), method="nearest")
        return Column(name, knots=np.unique(knots).tolist())
    commonest = Counter(map(category_in, np.array(cells, object)[rows])).most_common(
        MOST_CATEGORIES
    )
    repeated = (category for category, count in commonest if count > 1)
    return Column(name, categories=hashes_of(repeated).tolist())
