"""gainer list."""

from enum import StrEnum
from typing import Annotated, Any

import typer

from gainer_cli.cli import printing
from gainer_cli.cli.options import Folders, Json, grouped
from gainer_cli.errors import InputError


class Subject(StrEnum):
    datasets = "datasets"
    models = "models"
    presets = "presets"
    tables = "tables"
    runs = "runs"


@grouped
def list_command(
    subject: Annotated[Subject, typer.Argument(help="What to list.")],
    filters: Annotated[
        list[str] | None,
        typer.Argument(metavar="[KEY=VALUE]...", help="List only the runs with these settings."),
    ] = None,
    as_json: Json = False,
    *,
    folders: Folders,
) -> None:
    """List the data sets, models, presets, tables and figures, or finished runs."""
    from gainer_cli.experiments import inventory

    if filters and subject != Subject.runs:
        raise InputError("Only runs can be filtered by their settings. Leave KEY=VALUE out.")
    entries = getattr(inventory, subject.value)(folders.workspace(), *filter(None, [filters]))
    printing.emit({subject.value: entries}, as_json, lambda _: _show(subject, entries))


def _show(subject: Subject, entries: list[dict[str, Any]]) -> None:
    if not entries:
        printing.line(f"There are no {subject.value} yet.")
        return
    rows = [[_cell(value) for value in entry.values()] for entry in entries]
    printing.table(list(entries[0]), rows, left=len(entries[0]))


def _cell(value: Any) -> str:
    if isinstance(value, list):
        return ", ".join(value)
    if isinstance(value, dict):
        return " ".join(f"{key}={each}" for key, each in value.items())
    if isinstance(value, float):
        return f"{100 * value:.1f}%"
    return "yes" if value is True else "" if value is None or value is False else str(value)
