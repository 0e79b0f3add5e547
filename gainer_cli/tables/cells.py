"""The cells that were read of a user's table, as texts, numbers or ids."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from gainer_cli.errors import InputError
from gainer_cli.limits import MAX_TEXT_CHARACTERS
from gainer_cli.runtime.columns import Column
from gainer_cli.runtime.rows import Rows
from gainer_cli.tables.table import Chunk, Table


def plain_id(cell: str) -> str:
    """Return 13 for 13.0, which is how a table with a gap in that column writes whole numbers."""
    name = cell.strip()
    return name[:-2] if name.endswith(".0") and name[:-2].removeprefix("-").isdecimal() else name


@dataclass(frozen=True)
class Cells:
    """Columns by the names that the user gave. A message finds a row by its source and line."""

    sources: list[str]
    columns: dict[str, list[str]]
    lines: list[int]
    unit: str = "row"

    @classmethod
    def of(cls, table: Table, names: Sequence[str]) -> "Cells":
        """Read these columns of all the table's rows."""
        columns: dict[str, list[str]] = {name: [] for name in names}
        targets, lines = [(columns[name], table.position(name)) for name in columns], []
        for line, row in table.records:
            lines.append(line)
            for values, position in targets:
                values.append(row[position])
        return cls([table.name] * len(lines), columns, lines)

    @classmethod
    def of_chunk(cls, table: Table, chunk: Chunk, positions: dict[str, int]) -> "Cells":
        columns = {name: [row[place] for row in chunk.rows] for name, place in positions.items()}
        return cls([table.name] * len(chunk.lines), columns, chunk.lines)

    @classmethod
    def of_argument(cls, name: str, count: int, columns: dict[str, list[str]]) -> "Cells":
        """Hold the columns of an argument in Python, whose rows count from 0."""
        return cls([name] * count, columns, list(range(count)), "position")

    @classmethod
    def joined(cls, parts: Sequence["Cells"]) -> "Cells":
        columns = {n: [c for part in parts for c in part.columns[n]] for n in parts[0].columns}
        sources = [source for part in parts for source in part.sources]
        return cls(sources, columns, [line for part in parts for line in part.lines])

    def place(self, row: int) -> str:
        return f"{self.sources[row]}, {self.unit} {self.lines[row]}"

    def only(self, names: Sequence[str]) -> "Cells":
        return replace(self, columns={name: self.columns[name] for name in names})

    def rows(self, texts: Sequence[str], others: Sequence[str] = ()) -> Rows:
        """Return the named columns as a model reads them, and refuse a text that is too long."""
        rows = Rows.of(*([self.columns[name] for name in names] for names in (texts, others)))
        if len(longest := max(rows, key=len, default="")) > MAX_TEXT_CHARACTERS:
            raise InputError(
                f"{self.place(rows.index(longest))}: the text has {len(longest):,} characters, "
                f"and the limit is {MAX_TEXT_CHARACTERS:,}. Shorten it or split it."
            )
        return rows

    def require_readable(self, columns: Sequence[Column], names: Sequence[str]) -> None:
        """Refuse a cell that a model's column cannot read. `names` are the columns' names here."""
        for column, name in zip(columns, names, strict=True):
            if (row := column.first_unreadable(self.columns[name])) is not None:
                raise InputError(f"{self.place(row)}: {column.refusal(self.columns[name][row])}")

    def numbers(self, names: Sequence[str]) -> np.ndarray:
        import pandas as pd

        columns = [pd.to_numeric(self.columns[name], errors="coerce") for name in names]
        numbers = np.stack(columns, axis=1).astype(np.float64)
        for row, column in np.argwhere(~np.isfinite(numbers))[:1]:
            raise InputError(
                f"{self.place(row)}: '{self.columns[names[column]][row]}' in "
                f"column '{names[column]}' is not a number. Write it like 1234.5."
            )
        return numbers

    def take(self, places: Sequence[int]) -> "Cells":
        columns = {name: [cells[i] for i in places] for name, cells in self.columns.items()}
        sources, lines = [self.sources[i] for i in places], [self.lines[i] for i in places]
        return Cells(sources, columns, lines, self.unit)

    def ids(self, name: str, unique: bool = True) -> list[str]:
        ids = list(map(plain_id, self.columns[name]))
        first_row: dict[str, int] = {}
        for row, value in enumerate(ids):
            if not value or (unique and first_row.setdefault(value, row) != row):
                problem = "no id"
                if value:
                    problem = f"id '{value}' repeats row {self.lines[first_row[value]]}"
                raise InputError(f"{self.place(row)}: {problem}. Give each node its own.")
        return ids
