"""discover and label, which start from nothing but texts."""

from dataclasses import asdict, replace
from pathlib import Path
from typing import Annotated

from typer import Option

from gainer_cli.cli import printing
from gainer_cli.cli.labels import opened
from gainer_cli.cli.options import Columns, FilesAndOverrides, Folders, Json, Writing, grouped
from gainer_cli.errors import InputError
from gainer_cli.progress import note, printable

CLASSES_SHOWN, TOKENS_A_REPLY = 30, 10


@grouped
def discover(
    arguments: FilesAndOverrides,
    *,
    count: Annotated[
        int | None, Option("-k", min=2, help="The number of classes. By default it is chosen.")
    ] = None,
    model_dir: Annotated[
        Path | None, Option(help="Look only at the texts that this model finds unfamiliar.")
    ] = None,
    rows: Annotated[
        Path | None,
        Option(metavar="FILE", help="Also write the input's rows, each with its class."),
    ] = None,
    writing: Writing,
    as_json: Json = False,
    columns: Columns,
    folders: Folders,
) -> None:
    """Find classes among unlabelled texts, and write them as a file for `fit --classes`."""
    from gainer_cli.datasets.worksheets import write_rows
    from gainer_cli.fitting import discovering
    from gainer_cli.saved.model import SavedModel
    from gainer_cli.tables.output_files import checked_output
    from gainer_cli.tables.writing import write_table

    if columns.edges or columns.label or columns.classes:
        raise InputError("discover reads texts alone. Leave out --edges, --label and --classes.")
    if writing.output in (None, Path("-")) or (
        rows and rows.resolve() == Path(writing.output or "").resolve()
    ):
        raise InputError("Name a file of its own for the classes, as in -o classes.csv.")
    own, output, config, dataset = opened("discover", arguments, writing, columns, folders)
    with_class = checked_output(
        replace(writing, output=rows).of_command("discover --rows"), own.inputs
    )
    found = discovering.discover(
        dataset, config, count, SavedModel.open(model_dir) if model_dir else None
    )
    table = found.table()
    with write_table(output, list(table)) as write:
        write([list(row) for row in zip(*table.values(), strict=True)])
    if with_class.file and dataset.origins is not None:
        write_rows(own, dataset.origins, dataset.origins, {"class": found.of_rows}, with_class)
    result = {"path": str(output.file), "classes": list(map(asdict, found.classes))}
    printing.emit(result, as_json, _show_classes)


@grouped
def label(
    arguments: FilesAndOverrides,
    *,
    count: Annotated[int, Option("-n", min=1, help="How many rows to ask about.")],
    dry_run: Annotated[
        bool, Option("--dry-run", help="Show a prompt and estimate the tokens. Send nothing.")
    ] = False,
    writing: Writing,
    columns: Columns,
    folders: Folders,
) -> None:
    """Have a language model label the rows that teach most. `fit` reads them beside the input."""
    from gainer_cli.datasets.worksheets import write_rows
    from gainer_cli.fitting import labelling
    from gainer_cli.llm.client import Chat
    from gainer_cli.tables.table import LABELLED_BY, PICKED

    own, output, config, dataset = opened("label", arguments, writing, columns, folders)
    if dry_run:
        prompts = labelling.example_prompts(dataset, count)
        for message in prompts[0].messages:
            print(printable(f"[{message['role']}]\n{message['content']}\n"))
        printing.line(
            f"Nothing was sent. {len(prompts):,} such requests would take about "
            f"{sum(each.estimated_tokens for each in prompts):,} input tokens and "
            f"{TOKENS_A_REPLY * len(prompts):,} output tokens, at four characters a token."
        )
        return
    chat, origins = Chat(config.workspace), dataset.origins
    asked = labelling.label(dataset, config, count, labelling.teacher_of(chat, dataset))
    assert origins is not None
    added = {
        own.label or "label": asked.labels,
        LABELLED_BY: [chat.endpoint.model] * len(asked.rows),
        PICKED: list(map(str, asked.picks)),
    }
    write_rows(own, origins[asked.rows], origins[~dataset.labelled], added, output)
    if output.file:
        given = sum(map(bool, asked.labels))
        note(
            f"Wrote {len(asked.rows):,} row(s) to {output.file}, of which {given:,} got a label. "
            f"Give it to `gainer fit` beside the input, with --label {own.label or 'label'}."
        )


def _show_classes(result: printing.Result) -> None:
    classes = result["classes"]
    rows = [(c["name"], c["typical"][0], f"{c['size']:,}") for c in classes[:CLASSES_SHOWN]]
    printing.table(["class", "most typical text", "texts"], rows, left=2)
    printing.line()
    printing.line(
        f"Wrote {len(classes):,} classes to {result['path']}. Rename, merge or drop some, and then "
        f"give it to `gainer fit --classes` or `gainer label`."
    )
