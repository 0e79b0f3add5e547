"""An open table of any format: named columns, and rows of strings that stream."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import Any, BinaryIO, Self
from unicodedata import normalize

from gainer_cli.errors import InputError
from gainer_cli.runtime.rows import as_text
from gainer_cli.tables.specs import TableFormat

Record = tuple[int, list[str]]  # the line or row number a user sees, and the cells
Contents = tuple[list[str], Iterator[Record]]  # the columns, and records of that width
Batch = Iterable[Sequence[Any]]  # what a writer takes

ABSENT: Any = object()  # the value of a key that a JSON object lacks
# With many columns, a chunk has fewer rows. This many cells take about 100 MB on their way out.
CELLS_AT_ONCE = 2**20

# The column in which `suggest` says how it picked each row. It is read wherever it occurs.
PICKED, ROW, LABELLED_BY = "picked", "row", "labelled_by"

# What an error message lists of a header, so that it fits on a screen.
COLUMNS_LISTED = 30
LONGEST_LISTED_NAME = 60


class Place(int):
    """A row's number where that alone is not enough: it prints as `5 of sheet 'May'`."""

    where: str

    def __new__(cls, number: int, where: str = "") -> Self:
        place = super().__new__(cls, number)
        place.where = where
        return place

    def __format__(self, spec: str) -> str:
        return f"{int(self):{spec}} {self.where}"


class TypedRow(list[str]):
    """The texts of a row of JSON, Parquet or a workbook, and the `values` behind them."""

    __slots__ = ("values",)

    def __init__(self, texts: Iterable[str], values: list[Any]) -> None:
        super().__init__(texts)
        self.values = values


def values_of(row: list[str]) -> list[Any]:
    return getattr(row, "values", row)


@dataclass(frozen=True)
class Chunk:
    rows: list[list[str]]
    lines: list[int]


@dataclass
class Table:
    """Its rows can be read once. Leaving a `with` block closes the stream."""

    name: str
    columns: list[str]
    records: Iterator[Record]
    stream: BinaryIO
    schema: Any = None  # Arrow's, of a Parquet file
    layout: TableFormat = field(
        default_factory=TableFormat
    )  # as it was found, of a CSV or TSV file

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.stream.close()

    def position(self, name: str) -> int:
        """Find a column by exact name, then ignoring case and outer spaces, then by number."""
        matches = _matches(self.columns, name)
        if len(matches) == 1:
            return matches[0]
        if matches:
            numbers = " or ".join(str(i + 1) for i in matches)
            raise InputError(
                f"{self.name} has {len(matches)} columns named '{name}'. {self._listing()} "
                f"Give the column's number instead: {numbers}."
            )
        raise InputError(
            f"{self.name} has no column '{name}'. {self._listing()} "
            "Name one of these, or see --sep and --no-header if they look wrong."
        )

    def has(self, name: str) -> bool:
        numbered = name.isdecimal() and 1 <= int(name) <= len(self.columns)
        return numbered or folded(name) in map(folded, self.columns)

    def join_repeated(self, names: Iterable[str]) -> None:
        """Read the columns that share one of these names as one column of lists."""

        def joined(records: Iterator[Record], places: list[int]) -> Iterator[Record]:
            for line, row in records:
                items = [row[place] for place in places if row[place].strip()]
                row[places[0]] = as_text(items) if items else ""
                yield line, row

        for name in names:
            if len(places := _matches(self.columns, name)) > 1:
                self.records = joined(self.records, places)
                self.columns = ["" if i in places[1:] else c for i, c in enumerate(self.columns)]

    def chunks(self, size: int) -> Iterator[Chunk]:
        size = max(min(size, CELLS_AT_ONCE // len(self.columns)), 1)
        while records := list(islice(self.records, size)):
            yield Chunk([row for _, row in records], [line for line, _ in records])

    def _listing(self) -> str:
        names = [repr(column[:LONGEST_LISTED_NAME]) for column in self.columns[:COLUMNS_LISTED]]
        more = len(self.columns) - len(names)
        return f"Columns found: {', '.join(names)}{f' and {more} more' if more else ''}."


def places_of(columns: Sequence[str], names: Iterable[str]) -> list[int]:
    """Return the columns that `Table.position` could give for any of the names."""
    return sorted({place for name in names for place in _matches(columns, name)})


def is_pattern(name: str) -> bool:
    return "*" in name


def matching(names: Iterable[str], columns: Sequence[str], owner: str) -> tuple[str, ...]:
    """Return the names, with the columns that a pattern such as f* matches in its place."""
    found = []
    for name in names:
        pattern = ".*".join(map(re.escape, folded(name).split("*")))
        matches = (
            [c for c in columns if re.fullmatch(pattern, folded(c))] if is_pattern(name) else []
        )
        if is_pattern(name) and not matches:
            raise InputError(f"{owner} has no column that matches '{name}'. Check --features.")
        found += matches if matches and name not in columns else [name]
    return tuple(dict.fromkeys(found))


def _matches(columns: Sequence[str], name: str) -> list[int]:
    return (
        [i for i, column in enumerate(columns) if column == name]
        or [i for i, column in enumerate(columns) if folded(column) == folded(name)]
        or ([int(name) - 1] if name.isdecimal() and 1 <= int(name) <= len(columns) else [])
    )


def folded(name: str) -> str:
    return normalize("NFC", name).strip().casefold()
