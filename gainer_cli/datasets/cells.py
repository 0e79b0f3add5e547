"""The cells that were read of a user's table, as texts, numbers or ids."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from gainer_cli.datasets.tables import Table
from gainer_cli.datasets.tables.reading import columns_of
from gainer_cli.errors import InputError
from gainer_cli.limits import MAX_TEXT_CHARACTERS


@dataclass(frozen=True)
class Cells:
    """Columns by the names that the user gave, and each row's file and line."""

    sources: list[str]
    columns: dict[str, list[str]]
    lines: list[int]

    @classmethod
    def of(cls, table: Table, names: Sequence[str]) -> "Cells":
        found = columns_of(table, names)
        columns = dict(zip(names, found.values, strict=True))
        return cls([table.name] * len(found.lines), columns, found.lines)

    @classmethod
    def joined(cls, parts: Sequence["Cells"]) -> "Cells":
        columns = {n: [c for part in parts for c in part.columns[n]] for n in parts[0].columns}
        sources = [source for part in parts for source in part.sources]
        return cls(sources, columns, [line for part in parts for line in part.lines])

    def place(self, row: int) -> str:
        return f"{self.sources[row]}, row {self.lines[row]}"

    def texts(self, names: Sequence[str]) -> list[str]:
        """Several text columns are joined by line breaks."""
        columns = [self.columns[name] for name in names]
        joined = ("\n".join(filter(None, row)) for row in zip(*columns, strict=True))
        texts = [text.replace("\r\n", "\n") for text in (columns[0] if len(names) == 1 else joined)]
        if len(longest := max(texts, key=len, default="")) > MAX_TEXT_CHARACTERS:
            raise InputError(
                f"{self.place(texts.index(longest))}: the text has {len(longest):,} characters, "
                f"and the limit is {MAX_TEXT_CHARACTERS:,}. Shorten it or split it."
            )
        return texts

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
        return Cells([self.sources[i] for i in places], columns, [self.lines[i] for i in places])

    def ids(self, name: str, unique: bool = True) -> list[str]:
        ids = [value.strip() for value in self.columns[name]]
        first_row: dict[str, int] = {}
        for row, value in enumerate(ids):
            if not value or (unique and first_row.setdefault(value, row) != row):
                problem = "no id"
                if value:
                    problem = f"id '{value}' repeats row {self.lines[first_row[value]]}"
                raise InputError(f"{self.place(row)}: {problem}. Give each node its own.")
        return ids
