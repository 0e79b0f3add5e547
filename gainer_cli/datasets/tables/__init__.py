"""The one reader and writer for users' tables: CSV, TSV, JSON Lines, Parquet and xlsx."""

from gainer_cli.datasets.tables.reading import (
    Columns,
    open_lines,
    open_piped_table,
    open_table,
    read_columns,
)
from gainer_cli.datasets.tables.table import Chunk, Table
from gainer_cli.datasets.tables.writing import write_table

__all__ = [
    "Chunk",
    "Columns",
    "Table",
    "open_lines",
    "open_piped_table",
    "open_table",
    "read_columns",
    "write_table",
]
