"""Describes the user's files and columns, which arrive as options and never as overrides."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from gainer_cli.errors import InputError

JSON = (".jsonl", ".ndjson", ".json")
PARQUET = (".parquet", ".pq")
EXCEL = (".xlsx", ".xlsm")
UNREADABLE = (".xls", ".xlsb", ".ods", ".numbers")


@dataclass(frozen=True)
class TableFormat:
    """How a file is laid out.

    With `blank_rows`, a blank line in a table of one column is a row with an empty cell.
    The last three fields are found in a file that is read, and are repeated in one that is written.
    """

    sep: str | None = None
    quote: str = '"'
    encoding: str = "utf-8"
    header: bool = True
    sheet: str | None = None
    blank_rows: bool = False
    escape: str | None = None
    is_sep_found: bool = False
    byte_order_mark: bool = False
    line_end: str = "\n"


@dataclass(frozen=True)
class Forms:
    """The decimal mark and the order of day and month, where the user names them."""

    decimal: str = ""
    dates: str = ""

    @classmethod
    def of(cls, decimal: str | None, dates: str | None) -> "Forms":
        if decimal not in (None, ".", ","):
            raise InputError(f"--decimal takes . or , and not {decimal!r}.")
        if dates not in (None, "day-first", "month-first"):
            raise InputError(f"--dates takes day-first or month-first, and not {dates!r}.")
        return cls(decimal or "", dates or "")


@dataclass(frozen=True)
class OwnFiles:
    """The files to learn from, and the meaning of their columns.

    With `picking`, rows are being chosen for labelling, and no class need be known yet.

    With `lines`, no text column was named, and so a .txt file holds one text a line.

    `traffic` is the one of `more_files` that holds a random sample of live texts.
    """

    file: Path
    label: str | None
    text: tuple[str, ...] = ()
    id: str | None = None
    edges: Path | None = None
    features: tuple[str, ...] = ()
    group: str | None = None
    format: TableFormat = TableFormat()
    more_files: tuple[Path, ...] = ()
    classes: Path | None = None
    exact_labels: bool = False
    weight: str | None = None
    balance: bool = False
    picking: bool = False
    tags: str | None = None
    more_labels: tuple[str, ...] = ()
    edge_weight: str | None = None
    directed: bool = False
    lines: bool = False
    forms: Forms = Forms()
    encodings: tuple[str, ...] = ()
    traffic: Path | None = None
    other: str | None = None
    levels: str | None = None
    splits: tuple[str, ...] = ()

    @property
    def files(self) -> tuple[Path, ...]:
        return self.file, *self.more_files

    def format_of(self, file: Path) -> TableFormat:
        """Return the layout, with the file's own encoding if one was named for each."""
        own = dict(zip(self.files, self.encodings, strict=False))
        return replace(self.format, encoding=own.get(file, self.format.encoding))

    @property
    def split_settings(self) -> list[str]:
        """Return the overrides under which a stage follows the columns of `splits`."""
        return ["split=given", f"split.columns={len(self.splits)}"] if self.splits else []

    @property
    def kind(self) -> Literal["texts", "graph"]:
        return "graph" if self.edges else "texts"

    @property
    def inputs(self) -> list[Path]:
        return [*self.files, *filter(None, [self.classes, self.edges])]

    @property
    def labels(self) -> tuple[str, ...]:
        """Return the label columns. If there are several, each marks one tag with 0 and 1."""
        return (self.label, *self.more_labels) if self.label else ()


@dataclass(frozen=True)
class InputSpec:
    """Where a saved model finds its input in a table."""

    text: tuple[str, ...] = ()
    id: str | None = None
    edges: Path | None = None
    features: tuple[str, ...] = ()
    format: TableFormat = TableFormat()
