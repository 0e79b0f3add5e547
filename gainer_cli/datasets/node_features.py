"""Makes the feature matrix of a graph's nodes from a table's columns, and from files beside it."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TypeAlias
from zipfile import BadZipFile

import numpy as np
from scipy import sparse

from gainer_cli.datasets.column_kinds import settled
from gainer_cli.datasets.other_columns import MOST_CATEGORIES, described
from gainer_cli.errors import InputError
from gainer_cli.runtime.columns import LISTS, Column
from gainer_cli.runtime.errors import RequestError
from gainer_cli.runtime.rows import as_text
from gainer_cli.tables.cells import Cells, plain_id
from gainer_cli.tables.specs import Forms

Matrix: TypeAlias = np.ndarray | sparse.csr_array
MATRICES = (".npy", ".npz")
MOST_IDS = 100_000  # lists alone stay sparse, so they may have far more ids than a dense table


def is_feature_file(name: str) -> bool:
    return name.lower().endswith((".json", *MATRICES)) and Path(name).is_file()


def saved_name(name: str) -> str:
    """Return a name for a file that leads to none, so that new nodes never get the old features."""
    return f"{Path(name).name} (file)" if is_feature_file(name) else name


@dataclass(frozen=True)
class NodeTable:
    """The nodes' `cells` by column, with those of JSON files, and the `matrices` of other files."""

    cells: Cells
    matrices: list[Matrix]

    @classmethod
    def of(cls, cells: Cells, names: Sequence[str], ids: list[str]) -> "NodeTable":
        columns, matrices = {}, []
        for name in names:
            if not is_feature_file(name):
                columns[name] = cells.columns[name]
            elif name.lower().endswith(MATRICES):
                matrices.append(_read_matrix(Path(name), len(ids)))
            else:
                columns[saved_name(name)] = _read_lists(Path(name), ids)
        return cls(replace(cells, columns=columns), matrices)

    def fitted(self, forms: Forms, has_texts: bool) -> list[Column]:
        columns = settled(self.cells, forms)
        most = MOST_IDS if self._is_sparse(columns, has_texts) else MOST_CATEGORIES
        try:
            return [described(each, self.cells.columns[each.name], most=most) for each in columns]
        except RequestError:
            self.cells.require_readable(columns, list(self.cells.columns))
            raise

    def matrix(self, columns: Sequence[Column], has_texts: bool) -> Matrix:
        """Return counts as a sparse matrix, which models read as words, or else dense numbers."""
        pairs = list(zip(columns, self.cells.columns.values(), strict=True))
        if self._is_sparse(columns, has_texts):
            blocks = [*(column.indicators(cells) for column, cells in pairs), *self.matrices]
            return sparse.csr_array(sparse.hstack(blocks, "csr"), dtype=np.float32)
        dense = (each if isinstance(each, np.ndarray) else each.toarray() for each in self.matrices)
        return np.hstack([*(_numbers(column, cells) for column, cells in pairs), *dense])

    def _is_sparse(self, columns: Sequence[Column], has_texts: bool) -> bool:
        are_counts = all(sparse.issparse(each) and each.min() >= 0 for each in self.matrices)
        return are_counts and not has_texts and all(each.kind == LISTS for each in columns)


def _numbers(column: Column, cells: list[str]) -> np.ndarray:
    """Return a number as it is, since edges average it. An empty cell gets the middle knot."""
    if column.knots is None:
        return column.features(cells)
    values = column.values(cells)
    filled = np.where(np.isnan(values), np.median(column.knots), values)
    return np.column_stack([filled, column.calendar(values)])


def _read_lists(path: Path, ids: list[str]) -> list[str]:
    try:
        lists = json.loads(path.read_text("utf-8-sig"))
    except (ValueError, RecursionError):
        lists = None
    if not (isinstance(lists, dict) and all(isinstance(each, list) for each in lists.values())):
        raise InputError(f'{path} is not an object from node ids to lists, as {{"a": [3, 17]}} is.')
    by_id = {plain_id(key): value for key, value in lists.items()}
    for name in (name for name in ids if name not in by_id):
        raise InputError(f"{path} has no node '{name}'. Add it, with an empty list if need be.")
    return [as_text(by_id[name]) for name in ids]


def _read_matrix(path: Path, rows: int) -> Matrix:
    try:
        matrix = np.load(path, allow_pickle=False)
        if not isinstance(matrix, np.ndarray):
            with matrix as arrays:
                (first, *more) = arrays.files
                matrix = sparse.csr_array(sparse.load_npz(path)) if more else arrays[first]
        matrix = matrix.astype(np.float32)
    except (OSError, ValueError, KeyError, EOFError, BadZipFile):
        raise InputError(
            f"{path} is not one matrix of numbers. Use numpy.save or scipy.sparse.save_npz."
        ) from None
    if matrix.ndim != 2 or matrix.shape[0] != rows:
        raise InputError(f"{path} is {matrix.shape}. Give it a row for each of the {rows:,} nodes.")
    if not np.isfinite(matrix.data if sparse.issparse(matrix) else matrix).all():
        raise InputError(f"{path} has a missing or infinite number. Fill it in.")
    return matrix
