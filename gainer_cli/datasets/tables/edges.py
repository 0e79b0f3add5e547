"""A graph's edges, as pairs of node ids."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from gainer_cli.config.user_data import TableFormat
from gainer_cli.datasets.tables.reading import open_table, read_columns
from gainer_cli.errors import InputError


def read_edges(path: Path, ids: Sequence[str], table_format: TableFormat) -> np.ndarray:
    """The columns `source` and `target`, or else the first two that have names."""
    import pandas as pd

    with open_table(path, (), table_format) as table:
        names = [name for name in table.columns if name.strip()]
    if {"source", "target"} <= {name.strip().lower() for name in names}:
        names = ["source", "target"]
    if len(names) < 2:
        raise InputError(f"{path} needs two columns of node ids, such as source and target.")
    index = pd.Index(ids, dtype=object)
    if table_format.header and all(name.strip() in index for name in names[:2]):
        raise InputError(f"{path} starts with an edge. Add the header line source,target.")
    found = read_columns(path, names[:2], table_format)
    ends = [[value.strip() for value in column] for column in found.values]
    edges = np.stack([index.get_indexer(pd.Index(end, dtype=object)) for end in ends], axis=1)
    for row, end in np.argwhere(edges < 0)[:1]:
        raise InputError(
            f"{path}, row {found.lines[row]}: there is no node '{ends[end][row]}'. "
            "Add it to the nodes, or remove the edge."
        )
    return edges
