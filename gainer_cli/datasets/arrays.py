"""Converts Python's lists, arrays and DataFrames to texts, labels, weights and matrices."""

from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from gainer_cli.errors import InputError
from gainer_cli.runtime.rows import Rows, as_texts

NUMERIC = "fiub"


@dataclass(frozen=True)
class Shape:
    """The columns of the X that a classifier was fitted on."""

    width: int
    names: tuple[str, ...] | None

    @classmethod
    def of(cls, X: Any) -> "Shape":
        names = tuple(map(str, X.columns)) if hasattr(X, "columns") else None
        first = X[0] if isinstance(X, list | tuple) and X else None
        listed = len(first) if isinstance(first, list | tuple) else 1
        return cls(X.shape[1] if len(getattr(X, "shape", ())) == 2 else listed, names)

    def check(self, X: Any) -> None:
        """Refuse other columns. One column of texts always does, as the model joins them."""
        given = Shape.of(X)
        if given.names and self.names and given.names != self.names:
            raise InputError(
                f"X has the columns {list(given.names)}, and the classifier was fitted on "
                f"{list(self.names)}. Pass those, in that order."
            )
        if given.width not in (1, self.width):
            raise InputError(
                f"X has {given.width} columns, and the classifier was fitted on {self.width}."
            )


def untensored(values: Any) -> Any:
    """Return a torch tensor as an array, whatever its device, and anything else as it is."""
    if not hasattr(values, "is_floating_point"):
        return values
    values = values.detach().cpu()
    values = values.float() if values.is_floating_point() else values
    if not str(values.layout).startswith("torch.sparse"):
        return values.numpy()
    entries = values.to_sparse_coo().coalesce()
    return sparse.csr_array((entries.values().numpy(), entries.indices().numpy()), values.shape)


def numbers_in(X: Any, narrowest: int = 2) -> np.ndarray | None:
    """Return X as float32, if it is a dense table of numbers with at least that many columns."""
    X = untensored(X)
    if isinstance(X, pd.DataFrame):
        numeric = all(map(pd.api.types.is_numeric_dtype, X.dtypes))
        X = X.to_numpy(np.float32, na_value=np.nan) if numeric else None
    elif isinstance(X, list | tuple | pd.Series) and len(X):
        first = untensored(next(iter(X)))
        if np.ndim(first) != 1 or np.asarray(first).dtype.kind not in NUMERIC:
            return None
        if len({np.shape(row) for row in X}) > 1:
            raise InputError("The rows of X differ in length. Give each the same numbers.")
        X = np.array([untensored(row) for row in X])
    if not (isinstance(X, np.ndarray) and X.dtype.kind in NUMERIC):
        return None
    matrix = np.asarray(X[:, None] if X.ndim == 1 else X, np.float32)
    if matrix.ndim != 2 or matrix.shape[1] < narrowest:
        return None
    for row in np.flatnonzero(~np.isfinite(matrix).all(axis=1))[:1]:
        raise InputError(f"X has a missing or infinite number at position {row}. Fill it in.")
    return matrix


def rows_of(X: Any, features: Sequence[str] = (), embeddings: bool = True) -> Rows:
    """Convert X. A DataFrame's `features` are its other columns, and all the rest hold texts.

    With `embeddings`, a matrix of numbers is taken for such, and not refused.
    """
    if features and (
        isinstance(features, str) or not set(features) < set(getattr(X, "columns", ()))
    ):
        raise InputError(
            f"X must be a DataFrame with a column of texts and the features {features}."
        )
    others = [X[name].tolist() for name in features]
    X = X.drop(columns=list(features)) if features else X
    if embeddings and (matrix := numbers_in(X)) is not None:
        return Rows.of_embeddings(matrix, others)
    cells = _rows(X, "X")
    if cells.shape[1] > 1 and not all(isinstance(cell, str) for cell in cells[~pd.isna(cells)]):
        raise InputError("X has columns that are not text. Pass texts, or numbers alone.")
    return Rows.of(cells.T.tolist(), others)


def tags_in(y: Any) -> tuple[list[Any] | None, list[Any] | None]:
    """If y holds tags, return each row's list or None, and its columns if it is a 0/1 matrix."""
    if y is None or isinstance(y, str | bytes | Mapping):
        return None, None
    if sparse.issparse(y) or (getattr(y, "ndim", 1) == 2 and y.shape[1] > 1):
        matrix = np.asarray(y.toarray() if sparse.issparse(y) else y, object)
        blank = pd.isna(matrix)
        if not np.isin(np.where(blank, 0, matrix), [0, 1]).all():
            raise InputError(f"y has {matrix.shape[1]} columns, which are not all 0 and 1.")
        columns = list(getattr(y, "columns", range(matrix.shape[1])))
        marked = np.where(blank, 0, matrix).astype(bool)
        rows = [[columns[c] for c in np.flatnonzero(row)] for row in marked]
        return [
            None if unknown.all() else row for row, unknown in zip(rows, blank, strict=True)
        ], columns
    if not isinstance(y, list | tuple | pd.Series) and getattr(y, "ndim", 0) != 1:
        return None, None
    rows = [list(each) if isinstance(each, list | tuple | Set | np.ndarray) else each for each in y]
    lists = [each for each in rows if isinstance(each, list)]
    if not lists or (len(lists) == len(rows) and {len(each) for each in lists} == {1}):
        return None, None
    if (
        len({len(each) for each in lists}) == 1
        and len(lists) == len(rows)
        and np.isin(lists, [0, 1]).all()
    ):
        return tags_in(np.array(lists))
    return [
        each if isinstance(each, list) else None if pd.isna(each) else [each] for each in rows
    ], None


def label_names(y: Any, name: str = "y") -> list[str]:
    return as_texts(column_of(y, name))


def row_weights(given: Any, rows: int) -> np.ndarray:
    weights = np.ones(rows) if given is None else np.array(column_of(given, "sample_weight"), float)
    if len(weights) != rows or not (np.isfinite(weights) & (weights >= 0)).all():
        raise InputError(
            "Weights are numbers of 0 or more, and sample_weight has one for each text."
        )
    return weights


def _rows(values: Any, name: str) -> np.ndarray:
    values = untensored(values)
    if isinstance(values, str | bytes) or not (
        isinstance(values, Iterable) or hasattr(values, "__array__")
    ):
        raise InputError(f"{name} is one value. Pass a list of them.")
    if isinstance(values, Mapping | Set) or sparse.issparse(values):
        kind = "sparse matrix" if sparse.issparse(values) else type(values).__name__
        raise InputError(f"{name} is a {kind}. Pass a list, an array or a DataFrame.")
    array = np.asarray(values if hasattr(values, "__array__") else list(values), dtype=object)
    if array.ndim not in (1, 2) or any(isinstance(cell, Mapping) for cell in array.flat[:1]):
        raise InputError(f"{name} is not a list or a table. Pass the texts and labels themselves.")
    return array[:, None] if array.ndim == 1 else array


def column_of(values: Any, name: str) -> list[Any]:
    rows = _rows(values, name)
    if rows.shape[1] != 1:
        raise InputError(f"{name} has {rows.shape[1]} columns. Pass one value for each text.")
    return list(rows[:, 0].tolist())
