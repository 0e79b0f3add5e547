"""Where a user's own rows came from. A saved model reads new rows in the same way."""

from dataclasses import dataclass
from typing import Any

from gainer_cli.runtime.columns import Column


@dataclass(frozen=True)
class FittedColumns:
    """The names of the columns. With `more_labels`, each label column marks one tag."""

    label: str | None = "label"
    text: tuple[str, ...] = ("text",)
    id: str | None = None
    features: tuple[str, ...] = ()
    header: bool = True
    more_labels: tuple[str, ...] = ()


@dataclass(frozen=True)
class Source:
    """Describes the rows, and changes nothing that a model learns from them.

    files           the paths, or none for rows that Python was given
    is_public       everyone on this machine can read the files, and so may read the artifacts
    lists_classes   the user listed the classes, and did not only label rows
    separator       joins a row's tags in a cell
    values          the classes as Python was given them, such as whole numbers
    tag_columns     the tags in the order of the 0/1 matrix that Python was given, if it was one
    readings        each column's name, and how it was understood
    node_columns    how the columns of a graph's table became its nodes' features
    """

    columns: FittedColumns = FittedColumns()
    files: tuple[str, ...] = ()
    is_public: bool = False
    lists_classes: bool = False
    separator: str | None = None
    values: list[Any] | None = None
    tag_columns: list[int] | None = None
    readings: list[tuple[str, str]] | None = None
    node_columns: list[Column] | None = None
