"""The notes under a table that depend on its runs: how to read it, what was used, what failed."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from gainer_cli.config.report_files import ReportSpec
from gainer_cli.config.workspace import Workspace
from gainer_cli.experiments.job import Job
from gainer_cli.experiments.plan import NOT_RUN, QUICK_MINUTES, PlannedCell, Request
from gainer_cli.pipeline import Result
from gainer_cli.reports.report import MEASURES, OUTDATED, Cell
from gainer_cli.tasks.word_vectors import e5_of, encoder_named

CORRELATIONS = {"degree": "spearman_degree", "two_hop": "spearman_two_hop"}
MOST_NAMES = 4
TAU, NODE_FEATURES = "τ of", "Node features"


@dataclass(frozen=True)
class Used:
    """The inputs and the result of one of a cell's runs."""

    cell: PlannedCell
    inputs: dict[str, str]
    result: Result
    engine: str


def reading_notes(spec: ReportSpec, request: Request, cells: list[Cell], seeds: int) -> list[str]:
    notes = []
    if request.quick:
        changes = ", ".join(["one seed", *spec.quick])
        notes.append(f"A quick look ({changes}): do not compare these values with the paper's.")
        if not request.gpu and any(row.gpu or row.minutes for row in spec.rows):
            notes.append("It leaves out the rows whose runs each take minutes, unless --gpu.")
        if any(cell.reason == NOT_RUN for cell in cells):
            notes.append(f"It runs the cheapest cells that fit in {QUICK_MINUTES} minutes.")
    if request.overrides:
        notes.append(f"Changed on the command line: {' '.join(request.overrides)}.")
    spreads = {cell.over for cell in cells if cell.spread} if spec.kind != "statistics" else set()
    if "seeds" in spreads:
        each = f"Mean ± standard deviation over {seeds} seeds" if seeds > 1 else "One seed"
        notes.append(f"{each}, unless a cell gives another number.")
    notes += [f"Mean ± standard deviation over {over}." for over in sorted(spreads - {"seeds"})]
    if any(cell.spread and MEASURES[cell.measure].skewed for cell in cells):
        notes.append("Times are the median ± the median absolute deviation.")
    if any(cell.published for cell in cells):
        notes.append('"paper" is quoted, not measured. In brackets is our value minus that one.')
    if any(cell.outdated for cell in cells):
        notes.append(
            f'"{OUTDATED}" was measured with settings or code that may differ from today\'s.'
        )
    return notes


def inputs_of(job: Job, result: Result, workspace: Workspace) -> dict[str, str]:
    """Taken from the run, so that they hold whatever the defaults and overrides were."""
    config, inputs = job.config, {}
    needs = config.model.needs
    if job.stage in ("statistics", "radii"):
        return {}
    if config.model.graph == "word":
        inputs["Corpus of the word graph"] = config.corpus.name
    if needs.vectors:
        file = workspace.vectors_file
        names = {
            "encoder": config.encoder.name,
            "glove": file.name if file else config.vectors.member,
            "e5": e5_of(config, workspace).name,
            "spacy": config.vectors.spacy_model,
        }
        inputs["Word vectors"] = " + ".join(names.get(s) or s for s in config.vectors.sources)
    if needs.encoder or needs.encodings or needs.words:
        inputs["Text encoder"] = result.get("document_features") or config.encoder.name or "none"
    if config.encoder.second and config.model.graph == "text":
        second = encoder_named(config.encoder.second, config.encoder, workspace)
        inputs["Text encoder"] += f" + {second.name}"
    if result.get("tuning", {}).get("kept"):
        inputs["Text encoder"] = f"{result['tuning']['encoder']}, tuned"
    if "sources" in result:
        inputs[NODE_FEATURES] = " + ".join(result["sources"])
    if needs.radius:
        inputs[f"{TAU} {config.model.name}"] = str(config.tau)
    return inputs


def input_notes(runs: Iterable[Used]) -> list[str]:
    users: dict[str, dict[str, dict[str, None]]] = defaultdict(lambda: defaultdict(dict))
    for run in runs:
        for what, value, user in _mentions(run):
            users[what][value][user] = None
    return [
        f"{what}: "
        + "; ".join(f"{value} ({some(list(names))})" for value, names in values.items())
        + "."
        for what, values in users.items()
    ]


def _mentions(run: Used) -> Iterator[tuple[str, str, str]]:
    row, column = run.cell.row, run.cell.column
    if (rank := run.result.get(CORRELATIONS.get(column.name, ""))) is not None:
        yield "Spearman correlation", f"{rank:+.2f}", row.name
    if run.engine not in ("", "none"):
        yield "Sparse engine", run.engine, row.name
    by_column = any(override.startswith("dataset=") for override in column.overrides)
    for what, value in run.inputs.items():
        of_data = what == NODE_FEATURES or what.startswith(TAU)
        if row.tune or not what.startswith(TAU):
            yield what, value, column.name if of_data and by_column else row.name


def failure_notes(failures: Iterable[tuple[PlannedCell, str]]) -> list[str]:
    places: dict[str, list[PlannedCell]] = defaultdict(list)
    for cell, error in failures:
        places[error].append(cell)
    notes = []
    for error, cells in places.items():
        rows = some(list(dict.fromkeys(cell.row.name for cell in cells)))
        columns = some(list(dict.fromkeys(cell.column.name for cell in cells)))
        notes.append(f"{rows} / {columns}: {error}")
    return notes


def portable(message: str, workspace: Workspace) -> str:
    """A report is read on other machines, where this one's folders mean nothing."""
    for folder, name in ((workspace.data_dir, "data"), (workspace.outputs, "outputs")):
        message = message.replace(f"{folder.absolute()}/", f"{name}/")
    return message


def some(names: list[str]) -> str:
    if len(names) <= MOST_NAMES:
        return ", ".join(names)
    return f"{', '.join(names[: MOST_NAMES - 1])} and {len(names) - MOST_NAMES + 1} more"
