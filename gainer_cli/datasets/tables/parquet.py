"""Parquet files, a batch at a time."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import Any, BinaryIO

from gainer_cli.datasets.tables.bounds import BYTES_PER_ROW, expands_too_far, unpacked_limit
from gainer_cli.datasets.tables.cells import as_text
from gainer_cli.datasets.tables.nested import holder_of
from gainer_cli.datasets.tables.table import Cell, Contents, Rows, places_of
from gainer_cli.errors import InputError

BATCH_ROWS = 4096
BUFFER_BYTES = 2**20
BYTES_PER_VALUE = 8
REMEDY = "save it as CSV, or with compression and dictionaries turned off"


def read_parquet(stream: BinaryIO, size: int, name: str, wanted: Sequence[str] | None) -> Contents:
    """Only the `wanted` columns are read, or all if that is None. The others' cells are empty."""
    import pyarrow.parquet as pq

    def rows() -> Iterator[list[str]]:
        left, blank = limit, [""] * len(columns)
        with _reporting_damage(name):
            for batch in file.reader.iter_batches(batch_rows, groups, leaves, use_threads=False):
                left -= sum(map(_expanded_bytes, batch.columns))
                if left < 0:
                    raise expands_too_far(name, REMEDY)
                for cells in zip(*map(_texts, batch.columns), strict=True):
                    row = blank.copy()
                    for place, cell in zip(places, cells, strict=True):
                        row[place] = cell
                    yield row

    with _reporting_damage(name):
        file = pq.ParquetFile(stream)
        columns, metadata, limit = file.schema_arrow.names, file.metadata, unpacked_limit(size)
        paths = file.reader.column_paths
        leaves = _leaves(paths, columns, wanted)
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
    return columns, enumerate(rows(), 1)


def _leaves(paths: list[list[str]], columns: list[str], wanted: Sequence[str] | None) -> list[int]:
    """The stored columns that are needed. A struct has one for each of its fields."""
    if wanted is None:
        return list(range(len(paths)))
    dotted = [".".join(path) for path in paths]
    whole = {columns[place] for place in places_of(columns, wanted)}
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


def _texts(column: Any) -> list[str]:
    if column.type == "float32":  # widened directly, 0.1 would read 0.10000000149011612
        column = column.cast("string").cast("float64")
    try:
        return list(map(as_text, column.to_pylist()))
    except (OverflowError, ValueError):
        return [as_text(_value(scalar)) for scalar in column]


def _value(scalar: Any) -> Any:
    """Python has no date after the year 9999, and Arrow can still spell one."""
    import pyarrow as pa

    try:
        return scalar.as_py()
    except (OverflowError, ValueError):
        if isinstance(scalar, pa.StructScalar):
            return {key: _value(value) for key, value in scalar.items()}
        if isinstance(scalar, pa.ListScalar):
            return [_value(value) for value in scalar.values]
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


@contextmanager
def parquet_writer(stream: BinaryIO, columns: list[str]) -> Iterator[Callable[[Rows], None]]:
    """The first rows written decide whether a column holds text, numbers, or lists of either."""
    import pyarrow as pa
    import pyarrow.parquet as pq

    writer = None

    def write(rows: Rows) -> None:
        nonlocal writer
        cells = list(zip(*rows, strict=True))
        if not cells:
            return
        if writer is None:
            schema = pa.schema(zip(columns, map(_arrow_type, cells), strict=True))
            writer = stack.enter_context(pq.ParquetWriter(stream, schema))
        writer.write_table(
            pa.table(list(map(_values, cells, writer.schema.types)), schema=writer.schema)
        )

    with ExitStack() as stack:
        yield write
        if writer is None:
            pq.write_table(pa.schema((name, "string") for name in columns).empty_table(), stream)


def _arrow_type(cells: Sequence[Cell]) -> Any:
    import pyarrow as pa

    if lists := [cell for cell in cells if isinstance(cell, list)]:
        values = [value for each in lists for value in each]
        return pa.list_(pa.int64() if set(map(type, values)) == {int} else _arrow_type(values))
    return pa.float64() if any(isinstance(cell, float) for cell in cells) else pa.string()


def _values(cells: Sequence[Cell], arrow_type: Any) -> list[Any]:
    if arrow_type == "string":
        return list(map(as_text, cells))
    if arrow_type in ("float64", "int64"):
        return [None if cell == "" else cell for cell in cells]
    return [_values(c, arrow_type.value_type) if isinstance(c, list) else None for c in cells]
