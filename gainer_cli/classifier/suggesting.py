"""`suggest`: the unlabelled rows most worth labelling, as a table to fill in."""

from collections.abc import Sequence
from dataclasses import replace

from gainer_cli.artifacts.outputs import in_use
from gainer_cli.classifier import cautions
from gainer_cli.classifier.fitting import composed, on_all_labels
from gainer_cli.classifier.listing_rows import write_rows
from gainer_cli.classifier.output_files import checked_output
from gainer_cli.config.workspace import Workspace
from gainer_cli.datasets.dataset import Dataset
from gainer_cli.datasets.several_files import open_own
from gainer_cli.datasets.tables import Output
from gainer_cli.datasets.tables.table import PICKED
from gainer_cli.datasets.tags import DEFAULT_SEPARATOR, as_cells
from gainer_cli.errors import InputError
from gainer_cli.progress import note
from gainer_cli.stages.suggesting import RANDOM_SHARE, Suggestions, suggestions
from gainer_cli.tasks.task import Task


def suggest(
    overrides: Sequence[str], workspace: Workspace, count: int, output: Output, at_random: bool
) -> None:
    assert workspace.user_data, "rows are suggested from the user's own table"
    data = replace(workspace.user_data, picking=True)
    output = checked_output(output, data.inputs)
    if data.edges:
        raise InputError("Rows are suggested by their texts alone. Leave --edges out.")
    if not data.label:
        with open_own(data.file, data.text, data) as table:
            if table.has("label"):
                note(
                    "Every row counts as unlabelled. To use the column 'label', add --label label."
                )
    dataset, picked = pick(overrides, workspace, count, at_random)

    assert dataset.origins is not None
    guesses = as_cells({"suggested": picked.guesses}, data.tags or DEFAULT_SEPARATOR)
    guesses[PICKED] = list(map(str, picked.picks))
    origins, label = dataset.origins, data.label or "label"
    write_rows(data, origins[picked.rows], origins[~dataset.labelled], guesses, output, label)
    if output.file:
        note(f"Wrote {len(picked.rows):,} row(s) to {output.file}. Fill in its column '{label}'.")


def pick(
    overrides: Sequence[str], workspace: Workspace, count: int, at_random: bool
) -> tuple[Dataset, Suggestions]:
    assert workspace.user_data
    workspace = replace(workspace, user_data=replace(workspace.user_data, picking=True))
    task = on_all_labels(composed(overrides, workspace), workspace)
    with in_use(workspace.outputs):
        return _pick(task, count, 1 if at_random else RANDOM_SHARE)


def _pick(task: Task, count: int, random_share: float) -> tuple[Dataset, Suggestions]:
    dataset = cautions.checked_data(task)
    if dataset.labelled.all():
        raise InputError("Every row has a label. Add a file of unlabelled texts to pick from.")
    cautions.require_learnable(task, dataset)
    cautions.check_against_encoder(task, dataset.texts or [])
    if task.config.tuning.minutes:
        note("suggest tunes no encoder, so it picks as with the default preset.")
    picked = suggestions(task, count, len(dataset.classes) > 1, random_share)
    if len(picked.rows) < count and len(dataset.labels) > task.config.graph.max_texts:
        note(f"The graph's sample has {len(picked.rows):,} to pick from. Raise graph.max_texts.")
    elif len(picked.rows) < count:
        note(f"Only {len(picked.rows):,} distinct text(s) are still without a label.")
    return dataset, picked
