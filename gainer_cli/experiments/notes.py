"""The notes under a table that depend on its runs: how to read it, what was used, what failed."""

from collections import defaultdict
from collections.abc import Iterator

from gainer_cli.config.report import ReportSpec
from gainer_cli.config.schema import RunConfig
from gainer_cli.config.workspace import Workspace
from gainer_cli.experiments.cells import outcomes_of
from gainer_cli.experiments.job import Failure, Job
from gainer_cli.experiments.plan import NEEDS_GPU, PlannedCell, Request
from gainer_cli.experiments.runs import Runs
from gainer_cli.reports.report import MEASURES, Cell
from gainer_cli.stages.pipeline import Result

CORRELATIONS = {"degree": "spearman_degree", "two_hop": "spearman_two_hop"}
MOST_NAMES = 4


def reading_notes(spec: ReportSpec, request: Request, cells: list[Cell], seeds: int) -> list[str]:
    notes = []
    if request.quick:
        changes = ", ".join(["one seed", *spec.quick])
        notes.append(f"A quick look ({changes}): do not compare these values with the paper's.")
    if request.overrides:
        notes.append(f"Changed on the command line: {' '.join(request.overrides)}.")
    spreads = {cell.over for cell in cells if cell.samples} if spec.kind != "statistics" else set()
    if "seeds" in spreads:
        each = f"Mean ± standard deviation over {seeds} seeds" if seeds > 1 else "One seed"
        notes.append(f"{each}, unless a cell gives another number.")
    notes += [f"Mean ± standard deviation over {over}." for over in sorted(spreads - {"seeds"})]
    if any(cell.samples and MEASURES[cell.measure].skewed for cell in cells):
        notes.append("Times are the median ± the median absolute deviation.")
    if any(cell.published for cell in cells):
        notes.append('"paper" is quoted, not measured. In brackets is our value minus that one.')
    if any(cell.reason == NEEDS_GPU for cell in cells):
        notes.append("Rows that need a GPU are run only with --gpu.")
    return notes


def input_notes(planned: list[PlannedCell], runs: Runs) -> list[str]:
    """Taken from the runs, so that they hold whatever the defaults and overrides were."""
    used: dict[str, dict[str, dict[str, None]]] = defaultdict(lambda: defaultdict(dict))
    for cell in planned:
        for run, result in zip(cell.runs(), outcomes_of(cell, runs), strict=True):
            if isinstance(result, dict) and isinstance(job := runs.job(run), Job):
                for what, value, user in _inputs(cell, job.config, result, runs.workspace):
                    used[what][value][user] = None
    return [
        f"{what}: "
        + "; ".join(f"{value} ({_some(list(users))})" for value, users in values.items())
        + "."
        for what, values in used.items()
    ]


def _inputs(
    cell: PlannedCell, config: RunConfig, result: Result, workspace: Workspace
) -> Iterator[tuple[str, str, str]]:
    needs, row, dataset = config.model.needs, cell.row.name, config.dataset.name
    if cell.stage == "statistics":
        return
    if cell.stage == "radii":
        if (rank := result.get(CORRELATIONS.get(cell.column.name, ""))) is not None:
            yield "Spearman correlation", f"{rank:+.2f}", row
        return
    if config.model.graph == "word":
        yield "Corpus of the word graph", config.corpus.name, row
    if needs.vectors:
        file = workspace.vectors_file
        sources = {"encoder": config.encoder.name, "glove": file.name if file else None}
        yield "Word vectors", sources.get(config.vectors.name) or config.vectors.name, row
    if needs.encoder or needs.encodings:
        name = result.get("document_features") or config.encoder.name or "none"
        yield "Text encoder", name, row
    if "sources" in result:
        yield "Node features", " + ".join(result["sources"]), dataset
    if cell.row.tune:
        yield f"τ of {config.model.name}", str(config.tau), dataset


def failure_notes(planned: list[PlannedCell], runs: Runs) -> list[str]:
    places: dict[str, list[PlannedCell]] = defaultdict(list)
    for cell in planned:
        for outcome in outcomes_of(cell, runs):
            if isinstance(outcome, Failure):
                places[outcome.error].append(cell)
    notes = []
    for error, cells in places.items():
        rows = _some(list(dict.fromkeys(cell.row.name for cell in cells)))
        columns = _some(list(dict.fromkeys(cell.column.name for cell in cells)))
        notes.append(f"{rows} / {columns}: {_portable(error, runs)}")
    return notes


def _portable(message: str, runs: Runs) -> str:
    """A report is read on other machines, where this one's folders mean nothing."""
    workspace = runs.workspace
    for folder, name in ((workspace.data_dir, "data"), (workspace.outputs, "outputs")):
        message = message.replace(f"{folder.absolute()}/", f"{name}/")
    return message


def _some(names: list[str]) -> str:
    if len(names) <= MOST_NAMES:
        return ", ".join(names)
    return f"{', '.join(names[: MOST_NAMES - 1])} and {len(names) - MOST_NAMES + 1} more"
