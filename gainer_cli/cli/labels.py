"""suggest and audit: which rows to label, and which labels to look at again."""

from pathlib import Path
from typing import Annotated

from typer import Option

from gainer_cli.cli import printing
from gainer_cli.cli.options import (
    Columns,
    FilesAndOverrides,
    Folders,
    Json,
    Writing,
    files_and_overrides,
    grouped,
)
from gainer_cli.errors import InputError
from gainer_cli.progress import note

CONFLICTS_SHOWN = 10


@grouped
def suggest(
    arguments: FilesAndOverrides,
    *,
    count: Annotated[int, Option("-n", min=1, help="How many rows to pick.")],
    at_random: Annotated[
        bool, Option("--random", help="Pick at random, for a fair test of a model.")
    ] = False,
    writing: Writing,
    columns: Columns,
    folders: Folders,
) -> None:
    """Pick the unlabelled rows most worth labelling, each with a guess."""
    from gainer_cli.classifier import suggesting

    files, overrides = files_and_overrides(arguments)
    workspace = folders.workspace(columns.of_files(files))
    suggesting.suggest(overrides, workspace, count, writing.of_command("suggest"), at_random)


@grouped
def audit(
    arguments: FilesAndOverrides,
    *,
    count: Annotated[
        int | None, Option("-n", min=1, help="List this many, and not only those believed wrong.")
    ] = None,
    writing: Writing,
    as_json: Json = False,
    columns: Columns,
    folders: Folders,
) -> None:
    """Rank the rows whose label is probably wrong. The input is left as it is."""
    from gainer_cli.classifier import auditing

    if columns.label is None:
        raise InputError("Name the column that holds the labels with --label.")
    if as_json and writing.output in (None, Path("-")):
        raise InputError("--json takes the place of the rows on stdout. Give them a file with -o.")
    files, overrides = files_and_overrides(arguments)
    workspace = folders.workspace(columns.of_files(files))
    result = auditing.audit(overrides, workspace, count, writing.of_command("audit"))
    printing.emit(result, as_json, _show_audit)


def _show_audit(result: printing.Result) -> None:
    from gainer_cli.datasets.spellings import some_of

    say = printing.line if result["path"] else note
    written = f" Wrote {result['listed']:,} to {result['path']}." if result["path"] else ""
    say(f"{result['believed_wrong']:,} of {result['checked']:,} labels look wrong.{written}")
    if small := result["small_classes"]:
        say(f"{len(small):,} class(es) are too small to check: {some_of(small)}. Read their rows.")
    if unchecked := result["unchecked"]:
        say(f"{unchecked:,} row(s) are not checked: their class is too small or their text empty.")
    if conflicts := result["conflicts"]:
        say(f"\n{len(conflicts):,} text(s) occur with different labels:")
        several = len({copy["file"] for each in conflicts for copy in each["copies"]}) > 1
        for each in conflicts[:CONFLICTS_SHOWN]:
            places = [
                f"{copy['label']} ({copy['file'] + ', ' if several else ''}row {copy['row']})"
                for copy in each["copies"]
            ]
            more = ", …" if places[CONFLICTS_SHOWN:] else ""
            say(f"  {each['text']}: {', '.join(places[:CONFLICTS_SHOWN])}{more}")
        if conflicts[CONFLICTS_SHOWN:]:
            say("  --json lists all.")
    if result["mixed_classes"]:
        say("\nClasses that may be one:")
        for pair in result["mixed_classes"]:
            say(f"  {' and '.join(pair['labels'])}: {pair['confused']:,} rows taken for the other")
