"""Writes some of the user's rows, with all their columns and more, for a person to work through."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from gainer_cli.datasets.own_files import open_own
from gainer_cli.tables.output_files import renamed
from gainer_cli.tables.specs import OwnFiles, TableFormat
from gainer_cli.tables.table import folded
from gainer_cli.tables.writing import Output, write_table


def write_rows(
    data: OwnFiles,
    origins: np.ndarray,
    among: np.ndarray,
    added: Mapping[str, Sequence[Any]],
    output: Output,
    label: str | None = None,
) -> None:
    """Write the rows at `origins`, and add the column `label` unless the files have it.

    `row` counts from 1 in each file. If the rows were chosen `among` several, `file` names it.
    """
    files = sorted(set(among[:, 0].tolist()))
    columns: dict[tuple[str, int], str] = {}
    cells: list[dict[tuple[str, int], Any]] = [{} for _ in origins]
    for file in files:
        wanted = {place: i for i, (of, place) in enumerate(origins.tolist()) if of == file}
        with open_own(data.files[file], [*data.text, *data.labels], data) as table:
            keys = _keys(table.columns)
            columns |= {
                key: name
                for key, name in zip(keys, table.columns, strict=True)
                if key not in columns
            }
            label = None if label and data.label and table.has(label) else label
            for place, (_, row) in enumerate(table.records):
                if place in wanted:
                    cells[wanted[place]] = dict(zip(keys, output.cells_of(row), strict=True))
    more: dict[str, Sequence[Any]] = {label: [""] * len(origins)} if label else {}
    if files[1:]:
        more["file"] = [str(data.files[file]) for file in origins[:, 0]]
    more |= {"row": (origins[:, 1] + 1).tolist(), **added}
    names = [*renamed(list(columns.values()), list(more)), *more]
    like, schema = (
        data.format if output.file else TableFormat(),
        None if files[1:] else table.schema,
    )
    with write_table(output, names, like, schema) as write:
        rows = zip(cells, *more.values(), strict=True)
        write([[*(row.get(key) for key in columns), *rest] for row, *rest in rows])


def _keys(columns: list[str]) -> list[tuple[str, int]]:
    """Return the keys that match the files' columns: by name, and by order if names repeat."""
    seen: defaultdict[str, int] = defaultdict(int)
    keys = []
    for name in map(folded, columns):
        seen[name] += 1
        keys.append((name, seen[name]))
    return keys
