"""The user's own files and columns, which arrive as options and never as overrides."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class TableFormat:
    sep: str | None = None
    quote: str = '"'
    encoding: str = "utf-8"
    header: bool = True
    sheet: str | None = None


@dataclass(frozen=True)
class UserData:
    file: Path
    label: str
    text: tuple[str, ...] = ()
    id: str | None = None
    edges: Path | None = None
    features: tuple[str, ...] = ()
    group: str | None = None
    format: TableFormat = TableFormat()


@dataclass(frozen=True)
class InputSpec:
    """Where a saved model finds its input in a table."""

    text: tuple[str, ...] = ()
    id: str | None = None
    edges: Path | None = None
    features: tuple[str, ...] = ()
    format: TableFormat = TableFormat()
