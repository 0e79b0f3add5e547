"""The one reader and writer for users' tables, in every format that docs/files.md lists."""

from gainer_cli.datasets.tables.packed import open_bytes
from gainer_cli.datasets.tables.reading import (
    Columns,
    holds_lines,
    open_lines,
    open_piped_table,
    open_table,
    read_columns,
)
from gainer_cli.datasets.tables.table import Chunk, Table
from gainer_cli.datasets.tables.writing import Output, write_table

__all__ = [
    "Chunk",
    "Columns",
    "Output",
    "Table",
    "holds_lines",
    "open_bytes",
    "open_lines",
    "open_piped_table",
    "open_table",
    "read_columns",
    "write_table",
]
