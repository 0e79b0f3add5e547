"""Parquet files, a batch at a time."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import Any, BinaryIO

from gainer_cli.datasets.tables.cells import as_text
from gainer_cli.datasets.tables.table import Contents, Rows
from gainer_cli.errors import InputError

BATCH_ROWS = 4096
BUFFER_BYTES = 2**20


def read_parquet(stream: BinaryIO, name: str) -> Contents:
    import pyarrow.parquet as pq

    def rows() -> Iterator[list[str]]:
        with _reporting_damage(name):
            for batch in file.iter_batches(BATCH_ROWS, use_threads=False):
                yield from map(list, zip(*map(_texts, batch.columns), strict=True))

    with _reporting_damage(name):
        file = pq.ParquetFile(stream, buffer_size=BUFFER_BYTES, pre_buffer=False)
        return file.schema_arrow.names, enumerate(rows(), 1)


def _texts(column: Any) -> list[str]:
    if column.type == "float32":  # widened directly, 0.1 would read 0.10000000149011612
        column = column.cast("string").cast("float64")
    return list(map(as_text, column.to_pylist()))


@contextmanager
def _reporting_damage(name: str) -> Iterator[None]:
    import pyarrow as pa

    try:
        yield
    except (pa.ArrowException, OSError, UnicodeError) as error:
        raise InputError(
            f"{name} is damaged or is not a Parquet file. Export it again, or save it as CSV."
        ) from error


@contextmanager
def parquet_writer(stream: BinaryIO, columns: list[str]) -> Iterator[Callable[[Rows], None]]:
    """A column holds numbers if it has a float among the first rows written, or else text."""
    import pyarrow as pa
    import pyarrow.parquet as pq

    writer = None

    def write(rows: Rows) -> None:
        nonlocal writer
        cells = list(zip(*rows, strict=True))
        if not cells:
            return
        if writer is None:
            types = [
                "float64" if any(isinstance(c, float) for c in cs) else "string" for cs in cells
            ]
            schema = pa.schema(zip(columns, types, strict=True))
            writer = stack.enter_context(pq.ParquetWriter(stream, schema))
        writer.write_table(
            pa.table(list(map(_values, cells, writer.schema.types)), schema=writer.schema)
        )

    with ExitStack() as stack:
        yield write
        if writer is None:
            pq.write_table(pa.schema((name, "string") for name in columns).empty_table(), stream)


def _values(cells: Sequence[str | float], arrow_type: Any) -> list[Any]:
    if arrow_type == "string":
        return list(map(as_text, cells))
    return [None if cell == "" else cell for cell in cells]
