"""suggest and audit: which rows to label, and which labels to look at again."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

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

if TYPE_CHECKING:
    from gainer_cli.datasets.dataset import Dataset
    from gainer_cli.fitting.config import FitConfig
    from gainer_cli.tables.specs import OwnFiles
    from gainer_cli.tables.writing import Output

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
    from gainer_cli.datasets.own_files import open_own
    from gainer_cli.datasets.worksheets import SHOWN, write_rows
    from gainer_cli.fitting import suggesting
    from gainer_cli.runtime.rows import DEFAULT_SEPARATOR, as_cells
    from gainer_cli.tables.label_studio import interface
    from gainer_cli.tables.table import PICKED

    if columns.edges:
        raise InputError("Rows are suggested by their texts alone. Leave --edges out.")
    own, output, config, dataset = opened("suggest", arguments, writing, columns, folders)
    with open_own(own.file, own.text, own) as table:
        if not own.label and table.has("label"):
            note("Every row counts as unlabelled. To use the column 'label', add --label label.")
    picked = suggesting.suggest(dataset, config, count, at_random)
    origins, label = dataset.origins, own.label or "label"
    assert origins is not None
    added = {"suggested": picked.guesses, PICKED: list(map(str, picked.picks))}
    as_tasks = output.suffix == ".json"
    added = added if as_tasks else as_cells(added, own.tags or DEFAULT_SEPARATOR)
    write_rows(
        own, origins[picked.rows], origins[~dataset.labelled], added, output, label, dataset.classes
    )
    if as_tasks:
        note(f"Wrote {len(picked.rows):,} task(s) to {output.file}. Their interface is:")
        printing.line(interface(label, SHOWN, dataset.classes, dataset.labels.ndim == 2))
    elif output.file:
        note(f"Wrote {len(picked.rows):,} row(s) to {output.file}. Fill in its column '{label}'.")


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
    from gainer_cli.datasets.worksheets import write_rows
    from gainer_cli.fitting import auditing
    from gainer_cli.fitting.cautions import label_at
    from gainer_cli.runtime.rows import DEFAULT_SEPARATOR, NO_TAG
    from gainer_cli.runtime.text_scorer import shortened

    if columns.label is None:
        raise InputError("Name the column that holds the labels with --label.")
    if as_json and writing.output in (None, Path("-")):
        raise InputError("--json takes the place of the rows on stdout. Give them a file with -o.")
    own, output, config, dataset = opened("audit", arguments, writing, columns, folders)
    found, texts, origins = (
        auditing.audit(dataset, config, count),
        dataset.texts or [],
        dataset.origins,
    )
    assert origins is not None
    added = {
        "suggested": [(own.tags or DEFAULT_SEPARATOR).join(n) or NO_TAG for n in found.suggested],
        "doubt": found.doubt.tolist(),
        "evidence": found.nearby.quoted(found.rows) if found.nearby else [""] * len(found.rows),
    }
    write_rows(own, origins[found.rows], origins[dataset.labelled], added, output)

    def located(row: int) -> dict[str, object]:
        file, place = origins[row].tolist()
        return {"file": str(own.files[file]), "row": place + 1, "label": label_at(dataset, row)}

    conflicts = [
        {"text": shortened(texts[rows[0]]), "copies": list(map(located, rows))}
        for rows in found.conflicts
    ]
    result = {"path": output.file and str(output.file), **found.summary(), "conflicts": conflicts}
    printing.emit(result, as_json, _show_audit)


def opened(
    command: str, arguments: list[str], writing: Writing, columns: Columns, folders: Folders
) -> "tuple[OwnFiles, Output, FitConfig, Dataset]":
    """Check the output file and the settings, which is quick, and only then read the files."""
    from gainer_cli.datasets.own_files import read_own_files
    from gainer_cli.fitting.config import FitConfig
    from gainer_cli.tables.output_files import checked_output

    files, overrides = files_and_overrides(arguments)
    own = replace(columns.of_files(files), picking=command != "audit")
    output = checked_output(writing.of_command(command), own.inputs)
    return own, output, FitConfig.of(overrides, folders.workspace(), own.kind), read_own_files(own)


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
