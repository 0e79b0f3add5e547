"""Writing a Parquet file, a batch of rows at a time, with a type for each column."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from io import BytesIO
from typing import Any, BinaryIO

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from gainer_cli.runtime.rows import as_text
from gainer_cli.tables.parquet import BATCH_ROWS, python_cell
from gainer_cli.tables.table import ABSENT, Batch, Table, values_of

MISFITS = (pa.ArrowException, OverflowError, TypeError, ValueError)


@contextmanager
def parquet_writer(
    stream: BinaryIO, columns: list[str], leading: Any = None
) -> Iterator[Callable[[Batch], None]]:
    """Yield a writer. `leading` types the first columns, and the first rows type the others."""
    writer = None

    def start(cells: Sequence[Sequence[Any]]) -> Any:
        known = [field.with_name(name) for field, name in zip(leading or (), columns, strict=False)]
        others = zip(columns[len(known) :], map(_type_of, cells[len(known) :]), strict=True)
        # pandas restores its own types from the metadata, which names the columns.
        is_unchanged = leading and leading.names == columns[: len(known)]
        fields = [*known, *((name, _settled(kind)) for name, kind in others)]
        schema = pa.schema(fields, leading.metadata if is_unchanged else None)
        return stack.enter_context(pq.ParquetWriter(stream, schema))

    def write(rows: Batch) -> None:
        nonlocal writer
        if cells := list(zip(*rows, strict=True)):
            writer = writer or start(cells)
            arrays = list(map(_array, cells, writer.schema.types))
            writer.write_table(pa.table(arrays, schema=writer.schema))

    with ExitStack() as stack:
        yield write
        if writer is None:
            start([[""]] * len(columns))


def schema_of(table: Table) -> Any:
    """Return a Parquet file's own schema, or read all the rows to find one that holds them."""
    if table.schema is not None:
        return table.schema
    types = [pa.null()] * len(table.columns)
    for chunk in table.chunks(BATCH_ROWS):
        cells = zip(*map(values_of, chunk.rows), strict=True)
        types = list(map(_common_type, types, map(_type_of, cells)))
    return pa.schema(zip(table.columns, types, strict=True))


def _type_of(cells: Sequence[Any]) -> Any:
    """Return the cells' Arrow type. Mixed values, such as numbers among words, become text."""
    with suppress(*MISFITS):
        kind = pa.array(_present(cells)).type
        if kind.num_fields:  # Parquet cannot hold an object without keys
            pq.write_table(pa.schema([("cell", kind)]).empty_table(), BytesIO())
        return kind
    return pa.string()


def _common_type(one: Any, other: Any) -> Any:
    with suppress(*MISFITS):
        both = [pa.schema([("cell", kind)]) for kind in (one, other)]
        return pa.unify_schemas(both, promote_options="permissive").types[0]
    return pa.string()


def _settled(kind: Any) -> Any:
    """Give a type to a column without values. Of gainer's own, only numbers can be all missing."""
    if kind == pa.list_(pa.null()):
        return pa.list_(pa.string())
    return pa.float64() if kind == pa.null() else kind


def _array(cells: Sequence[Any], kind: Any) -> Any:
    values = _present(cells)
    if kind == pa.string():
        values = [each if each is None else _text(each) for each in values]
    elif kind == pa.list_(pa.string()):
        values = [list(map(_text, each)) if isinstance(each, list) else each for each in values]
    if pa.types.is_dictionary(kind):
        return _categorical(values, kind)
    try:
        return pa.array(values, kind)
    except pa.ArrowException:  # a type with a dictionary inside cannot be built from scalars
        return pa.array(list(map(python_cell, values)), kind)


def _categorical(values: list[Any], kind: Any) -> Any:
    """Encode the values, keeping the order of the categories, which has a meaning in pandas."""
    decoded = pa.array(list(map(python_cell, values)), kind.value_type)
    listed = [each.dictionary for each in values[:1] if each is not None]
    categories = pa.concat_arrays([*listed, decoded.drop_null()]).unique()
    indices = pc.index_in(decoded, categories).cast(kind.index_type)
    return pa.DictionaryArray.from_arrays(indices, categories, ordered=kind.ordered)


def _text(value: Any) -> str | None:
    text = as_text(python_cell(value))
    return None if value is None else text.encode(errors="replace").decode()


def _present(cells: Iterable[Any]) -> list[Any]:
    return [None if cell is ABSENT else cell for cell in cells]
