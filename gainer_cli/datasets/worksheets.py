"""Writes some of the user's rows, with all their columns and more, for a person to work through."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from gainer_cli.datasets.own_files import open_own
from gainer_cli.runtime.rows import Rows
from gainer_cli.tables.excel_writing import Worksheet
from gainer_cli.tables.label_studio import predictions
from gainer_cli.tables.output_files import renamed
from gainer_cli.tables.parquet import python_cell
from gainer_cli.tables.specs import OwnFiles, TableFormat
from gainer_cli.tables.table import folded, places_of
from gainer_cli.tables.writing import Output, write_table

SHOWN = "shown_text"  # the field of a task that Label Studio shows, whatever the columns are called


def write_rows(
    data: OwnFiles,
    origins: np.ndarray,
    among: np.ndarray,
    added: Mapping[str, Sequence[Any]],
    output: Output,
    label: str | None = None,
    classes: Sequence[str] = (),
) -> None:
    """Write the rows at `origins`, and add the column `label` unless the files have it.

    `row` counts from 1 in each file. If the rows were chosen `among` several, `file` names it.
    With a `label` to fill in, a workbook offers the `classes`, and a .json file holds tasks.
    """
    files = sorted(set(among[:, 0].tolist()))
    asked, columns = label, dict[tuple[str, int], str]()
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
    pairs = zip(cells, *more.values(), strict=True)
    rows = [[*(row.get(key) for key in columns), *rest] for row, *rest in pairs]
    texts = places_of(names, data.text)
    if asked and output.suffix == ".json":
        names, rows = ["data", "predictions"], [_task(names, row, texts, asked) for row in rows]
    sheet = Worksheet(
        texts, next(iter(places_of(names, [asked])), None) if asked else None, classes
    )
    like = replace(table.layout, header=data.format.header) if output.file else TableFormat()
    schema = None if files[1:] else table.schema
    with write_table(replace(output, sheet=sheet), names, like, schema) as write:
        write(rows)


def _task(names: list[str], row: list[Any], texts: list[int], question: str) -> list[Any]:
    """Return a task of Label Studio, with the guess as its prediction."""
    fields = {name: python_cell(cell) for name, cell in zip(names, row, strict=True)}
    shown = Rows.of([[python_cell(row[place])] for place in texts]).new_messages()[0]
    guess = guess if isinstance(guess := fields["suggested"], list) else [guess]
    return [fields | {SHOWN: shown}, predictions(question, list(filter(None, guess)))]


def _keys(columns: list[str]) -> list[tuple[str, int]]:
    """Return the keys that match the files' columns: by name, and by order if names repeat."""
    seen: defaultdict[str, int] = defaultdict(int)
    keys = []
    for name in map(folded, columns):
        seen[name] += 1
        keys.append((name, seen[name]))
    return keys
