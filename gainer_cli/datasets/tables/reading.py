"""Opening a user's file with the reader that its suffix calls for."""

from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from gainer_cli.config.user_data import TableFormat
from gainer_cli.datasets.tables.cells import decoded_lines
from gainer_cli.datasets.tables.delimited import read_delimited
from gainer_cli.datasets.tables.excel import read_excel
from gainer_cli.datasets.tables.json_lines import read_json_lines
from gainer_cli.datasets.tables.parquet import read_parquet
from gainer_cli.datasets.tables.table import Contents, Table
from gainer_cli.errors import InputError


@dataclass(frozen=True)
class Columns:
    values: list[list[str]]  # one list for each wanted column
    lines: list[int]


def open_table(path: Path, wanted: Sequence[str], fmt: TableFormat) -> Table:
    """`wanted` helps to find the separator and header; `Table.position` reports a missing one."""
    if path.is_dir():
        raise InputError(f"{path} is a folder. Name a CSV, TSV, JSON Lines, Parquet or xlsx file.")
    with ExitStack() as on_failure:
        try:
            stream = on_failure.enter_context(path.open("rb"))
        except OSError as error:
            raise InputError(f"Cannot read {path}: {error.strerror}. Check the path.") from error
        columns, records = _contents(stream, path, wanted, fmt)
        if not columns:
            raise InputError(f"{path} is empty. Name a file that holds a table.")
        on_failure.pop_all()
    return Table(str(path), columns, records, stream)


def _contents(stream: BinaryIO, path: Path, wanted: Sequence[str], fmt: TableFormat) -> Contents:
    match path.suffix.lower():
        case ".jsonl" | ".ndjson" | ".json":
            return read_json_lines(stream, path, fmt.encoding)
        case ".parquet" | ".pq":
            return read_parquet(stream, str(path))
        case ".xlsx" | ".xlsm":
            return read_excel(stream, str(path), wanted, fmt.header)
        case ".xls" | ".xlsb" | ".ods" | ".numbers" as suffix:
            raise InputError(f"Cannot read {suffix} files. Save {path} as .xlsx or CSV.")
        case ".gz" | ".zip" | ".bz2" | ".xz" | ".zst":
            raise InputError(f"{path} is compressed. Unpack it first.")
    return read_delimited(stream, str(path), wanted, fmt)


def read_columns(path: Path, wanted: Sequence[str], fmt: TableFormat) -> Columns:
    columns = Columns([[] for _ in wanted], [])
    with open_table(path, wanted, fmt) as table:
        targets = list(zip(columns.values, map(table.position, wanted), strict=True))
        for line, row in table.records:
            columns.lines.append(line)
            for values, position in targets:
                values.append(row[position])
    return columns


def open_piped_table(stream: BinaryIO, wanted: Sequence[str], fmt: TableFormat) -> Table:
    """CSV or TSV on standard input. Takes over the stream."""
    name = "Standard input"
    columns, records = read_delimited(stream, name, wanted, fmt)
    if not columns:
        raise InputError(f"{name} is empty. Pipe a table in, or name a file.")
    return Table(name, columns, records, stream)


def open_lines(stream: BinaryIO, encoding: str = "utf-8") -> Table:
    """One text a line, empty lines included, in a column named `text`. Takes over the stream."""
    name = str(getattr(stream, "name", "<stdin>")).replace("<stdin>", "Standard input")
    rows = ([line.rstrip("\r\n")] for line in decoded_lines(stream, encoding, name))
    return Table(name, ["text"], enumerate(rows, 1), stream)
