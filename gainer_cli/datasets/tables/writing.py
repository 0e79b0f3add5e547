"""Writing a table as it is produced, without harming an older file if that fails."""

import csv
import json
import shutil
import sys
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from pathlib import Path
from types import SimpleNamespace
from typing import BinaryIO
from uuid import uuid4

from gainer_cli.datasets.tables.excel import excel_writer
from gainer_cli.datasets.tables.parquet import parquet_writer
from gainer_cli.datasets.tables.table import Rows
from gainer_cli.errors import InputError

Write = Callable[[Rows], None]

UNWRITABLE = (".xls", ".xlsm", ".xlsb", ".ods", ".numbers", ".gz", ".zip", ".bz2", ".xz", ".zst")


@contextmanager
def write_table(path: Path | None, columns: list[str]) -> Iterator[Write]:
    """Yield `write(rows)`. The suffix sets the format, and no path means CSV on stdout."""
    with ExitStack() as stack:
        stream = stack.enter_context(_replacing(path)) if path else sys.stdout.buffer
        yield stack.enter_context(_writer(stream, path.suffix.lower() if path else "", columns))


def _writer(stream: BinaryIO, suffix: str, columns: list[str]) -> AbstractContextManager[Write]:
    match suffix:
        case ".jsonl" | ".ndjson" | ".json":
            return _json_lines_writer(stream, _distinct(columns))
        case ".parquet" | ".pq":
            return parquet_writer(stream, _distinct(columns))
        case ".xlsx":
            return excel_writer(stream, columns)
        case _ if suffix in UNWRITABLE:
            raise InputError(
                f"Cannot write {suffix} files. Use .csv, .tsv, .jsonl, .parquet or .xlsx."
            )
    return _delimited_writer(stream, columns, "\t" if suffix == ".tsv" else ",")


@contextmanager
def _replacing(path: Path) -> Iterator[BinaryIO]:
    # A pipe or a device such as /dev/null must be written to, not replaced.
    in_place = path.exists() and not path.is_file()
    target = path.resolve()
    temporary = target.parent / f".gainer-{uuid4().hex}.tmp"
    try:
        if not target.parent.exists():
            target.parent.mkdir(parents=True)
        stream = (path if in_place else temporary).open("wb")
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}. Name another file.") from error
    try:
        with stream:
            yield stream
        if not in_place:
            if target.exists():
                shutil.copymode(target, temporary)
            temporary.replace(target)
    finally:
        temporary.unlink(missing_ok=True)


@contextmanager
def _delimited_writer(stream: BinaryIO, columns: list[str], separator: str) -> Iterator[Write]:
    # csv quotes a carriage return only if it ends rows with one, so that ending is swapped here.
    sink = SimpleNamespace(write=lambda line: stream.write(f"{line[:-2]}\n".encode()))
    writer = csv.writer(sink, delimiter=separator, lineterminator="\r\n")

    def write(rows: Rows) -> None:
        writer.writerows(rows)
        stream.flush()

    write([columns])
    yield write


@contextmanager
def _json_lines_writer(stream: BinaryIO, columns: list[str]) -> Iterator[Write]:
    encode = json.JSONEncoder(ensure_ascii=False).encode
    yield lambda rows: stream.writelines(
        f"{encode(dict(zip(columns, row, strict=True)))}\n".encode() for row in rows
    )


def _distinct(columns: list[str]) -> list[str]:
    """Keys must differ: a repeated name gets its column's number, as in `note_3`."""
    names: list[str] = []
    for number, name in enumerate(columns, 1):
        while name in names:
            name = f"{name}_{number}"
        names.append(name)
    return names
