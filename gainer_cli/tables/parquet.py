"""Parquet files, a batch at a time."""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any, BinaryIO

from gainer_cli.errors import InputError
from gainer_cli.runtime.rows import as_text
from gainer_cli.tables.bounds import BYTES_PER_ROW, expands_too_far, unpacked_limit
from gainer_cli.tables.nested import holder_of
from gainer_cli.tables.table import ABSENT, LABELLED_BY, PICKED, ROW, Contents, TypedRow, places_of

BATCH_ROWS = 4096
BUFFER_BYTES = 2**20
BYTES_PER_VALUE = 8  # a pointer, which is the least that a value takes in a Python list
REMEDY = "save it as CSV, or with compression and dictionaries turned off"


def read_parquet(
    stream: BinaryIO, size: int, name: str, wanted: Sequence[str] | None
) -> tuple[Contents, Any]:
    """Return the rows and their schema. Only the `wanted` columns are read, or all if that is None.

    The others' cells are empty.
    """
    import pyarrow.parquet as pq

    def rows() -> Iterator[list[str]]:
        left, blank = limit, [""] * len(columns)
        with _reporting_damage(name):
            for batch in file.reader.iter_batches(batch_rows, groups, leaves, use_threads=False):
                left -= sum(map(_expanded_bytes, batch.columns))
                if left < 0:
                    raise expands_too_far(name, REMEDY)
                named = map(class_names.get, batch.schema.names)
                texts = zip(*map(_texts, batch.columns, named), strict=True)
                if wanted is None:
                    values = zip(*map(_exact, batch.columns), strict=True)
                    yield from map(TypedRow, texts, map(list, values))
                    continue
                for cells in texts:
                    row = blank.copy()
                    for place, cell in zip(places, cells, strict=True):
                        row[place] = cell
                    yield row

    with _reporting_damage(name):
        file = pq.ParquetFile(stream)
        columns, metadata, limit = file.schema_arrow.names, file.metadata, unpacked_limit(size)
        paths, schema = file.reader.column_paths, file.schema_arrow
        leaves, class_names = _leaves(paths, columns, wanted), _class_names(schema)
        read = {paths[leaf][0] for leaf in leaves}
        places = [place for place, column in enumerate(columns) if column in read]
        groups = range(metadata.num_row_groups)
        chunks = [[metadata.row_group(group).column(leaf) for leaf in leaves] for group in groups]
        stored = [sum(chunk.total_uncompressed_size for chunk in group) for group in chunks]
        values = BYTES_PER_VALUE * sum(chunk.num_values for group in chunks for chunk in group)
        if sum(stored) + values + BYTES_PER_ROW * metadata.num_rows > limit:
            raise expands_too_far(name, REMEDY)
        # Through dictionaries, each row of a batch may be as large as its whole row group.
        batch_rows = min(BATCH_ROWS, max(limit // 4 // max([1, *stored]), 1))
        # A list may do so within one row, so there the dictionary is kept until it is measured.
        listed = [leaf for leaf in leaves if _is_dictionary_in_list(metadata, leaf)]
        options = {"buffer_size": BUFFER_BYTES, "pre_buffer": False, "read_dictionary": listed}
        file = pq.ParquetFile(stream, **options)
    return (columns, enumerate(rows(), 1)), schema


def _leaves(paths: list[list[str]], columns: list[str], wanted: Sequence[str] | None) -> list[int]:
    """Return the stored columns that are needed. A struct has one for each of its fields."""
    if wanted is None:
        return list(range(len(paths)))
    dotted = [".".join(path) for path in paths]
    whole = {columns[place] for place in places_of(columns, [*wanted, PICKED, ROW, LABELLED_BY])}
    for name in wanted:
        if (holder := holder_of(name, columns)) and name not in dotted:
            whole.add(columns[holder[0]])
    return [leaf for leaf, path in enumerate(paths) if path[0] in whole or dotted[leaf] in wanted]


def _is_dictionary_in_list(metadata: Any, leaf: int) -> bool:
    column = metadata.schema.column(leaf)
    if column.physical_type != "BYTE_ARRAY" or not column.max_repetition_level:
        return False
    groups = range(metadata.num_row_groups)
    return all(metadata.row_group(group).column(leaf).has_dictionary_page for group in groups)


def _expanded_bytes(array: Any) -> int:
    import pyarrow as pa
    import pyarrow.compute as pc

    if isinstance(array, pa.DictionaryArray) and array.type.value_type in ("string", "binary"):
        return pc.sum(pc.binary_length(array.dictionary).take(array.indices)).as_py() or 0
    if isinstance(array, pa.StructArray):
        return sum(map(_expanded_bytes, array.flatten()))
    if isinstance(array, pa.MapArray):
        return _expanded_bytes(array.values)
    if isinstance(array, pa.ListArray | pa.LargeListArray | pa.FixedSizeListArray):
        return _expanded_bytes(array.flatten())
    return int(array.nbytes)


def _exact(column: Any) -> list[Any]:
    """Return Python's values where they lose nothing, and otherwise Arrow's scalars."""
    is_plain = str(column.type) in ("string", "large_string", "int64", "double", "bool")
    return list(column.to_pylist() if is_plain else column)


def _class_names(schema: Any) -> dict[str, dict[int, str]]:
    """Return the names that Hugging Face's `datasets` keeps for a column of class numbers."""
    found = {}
    with suppress(ValueError, KeyError, TypeError, AttributeError):
        for column, kind in json.loads(schema.metadata[b"huggingface"])["info"]["features"].items():
            inner = kind[0] if isinstance(kind, list) else kind.get("feature", kind)
            if isinstance(inner, dict) and inner.get("_type") == "ClassLabel":
                found[column] = dict(enumerate(inner["names"])) | {-1: ""}
    return found


def _texts(column: Any, names: dict[int, str] | None) -> list[str]:
    def named(value: Any) -> Any:
        return (
            list(map(named, value)) if isinstance(value, list) else (names or {}).get(value, value)
        )

    if names:
        return list(map(as_text, map(named, column.to_pylist())))
    if column.type == "float32":  # widened directly, 0.1 would read 0.10000000149011612
        column = column.cast("string").cast("float64")
    try:
        return list(map(as_text, column.to_pylist()))
    except (OverflowError, ValueError):
        return [as_text(python_value(scalar)) for scalar in column]


def python_cell(value: Any) -> Any:
    """Return one of a `TypedRow`'s values as a plain Python value."""
    if value is ABSENT:
        return None
    return python_value(value) if hasattr(value, "as_py") else value


def python_value(scalar: Any) -> Any:
    """Return the value, or its text if it is a date after the year 9999, which Python lacks."""
    import pyarrow as pa

    if isinstance(scalar, pa.FloatScalar):
        scalar = scalar.cast("string").cast("float64")
    try:
        return scalar.as_py()
    except (OverflowError, ValueError):
        if isinstance(scalar, pa.StructScalar):
            return {key: python_value(value) for key, value in scalar.items()}
        if isinstance(scalar, pa.ListScalar):
            return [python_value(value) for value in scalar.values]
        return scalar.cast("string").as_py()


@contextmanager
def _reporting_damage(name: str) -> Iterator[None]:
    import pyarrow as pa

    try:
        yield
    except MemoryError:
        raise
    except (pa.ArrowException, OSError, UnicodeError) as error:
        raise InputError(
            f"{name} is damaged or is not a Parquet file. Export it again, or save it as CSV."
        ) from error
