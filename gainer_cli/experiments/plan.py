"""From a table's file and the command's options to the runs behind each cell."""

from dataclasses import dataclass, replace

from gainer_cli.config.overrides import parse
from gainer_cli.config.report_files import Column, ReportSpec, Row
from gainer_cli.errors import InputError, unknown
from gainer_cli.experiments.job import Failure
from gainer_cli.experiments.runs import Overrides, Run, Runs, merged
from gainer_cli.reports.report import LEFT_OUT, MEASURES

NOT_RUN = "not run"
QUICK_SEEDS = 1
# Processor time for one table. The last run may overshoot it, and all must end within ten minutes.
QUICK_MINUTES = 7


@dataclass(frozen=True)
class Request:
    """`only`, `seeds` and `budget` limit what is run. A cell shows all its finished runs."""

    overrides: Overrides = ()
    quick: bool = False
    cached: bool = False
    tune: bool = False
    gpu: bool = False
    only: tuple[str, ...] = ()
    seeds: int | None = None
    budget: float | None = None

    def selects(self, run: Run) -> bool:
        named = any(set(words.split()) <= set(run.overrides) for words in self.only)
        return (named or not self.only) and (self.seeds is None or run.seed < self.seeds)


@dataclass(frozen=True)
class PlannedCell:
    """`candidates` has the settings of the cell, or several if validation chooses among them.

    A cell that is `held` runs nothing, and gives that as its reason unless its runs exist.
    Its runs first make those of its `base` that are missing.
    """

    row: Row
    column: Column
    stage: str
    candidates: tuple[Overrides, ...]
    seeds: int
    held: str = ""
    base: "PlannedCell | None" = None

    def runs(self, settings: Overrides | None = None) -> list[Run]:
        chosen = self.candidates if settings is None else [settings]
        return [Run(self.stage, each, seed) for each in chosen for seed in range(self.seeds)]


def cells_of(spec: ReportSpec, request: Request) -> list[PlannedCell]:
    _check_measures(spec)
    return [_cell(spec, row, column, request) for row in spec.rows for column in spec.columns]


def plan(spec: ReportSpec, request: Request, runs: Runs) -> list[PlannedCell]:
    cells = cells_of(spec, request)
    cells = [_on_device(cell, request, runs) if cell.row.gpu else cell for cell in cells]
    if request.quick and not request.gpu:  # only a row that takes long states its minutes
        return [replace(c, held=c.held or NOT_RUN) if c.row.minutes else c for c in cells]
    return cells


def _cell(spec: ReportSpec, row: Row, column: Column, request: Request) -> PlannedCell:
    """What a row or a column sets is what its name says, so the command line cannot change it."""
    shared = merged(spec.overrides, spec.quick if request.quick else (), request.overrides)
    candidates = tuple(
        merged(shared, column.overrides, candidate, row.overrides)
        for candidate in column.best_of or [[]]
    )
    stage = "eval" if spec.kind == "scores" else spec.kind
    seeds = QUICK_SEEDS if request.quick else row.seeds or spec.seeds
    absent = row.absent if row.columns is None or column.name in row.columns else LEFT_OUT
    bases = (_cell(spec, r, column, request) for r in spec.rows if r.name == row.starts_from)
    base = next(bases, None)
    return PlannedCell(row, column, stage, () if absent else candidates, seeds, absent, base)


def _on_device(cell: PlannedCell, request: Request, runs: Runs) -> PlannedCell:
    """On CUDA with --gpu, or if only runs on it have finished. A quick look leaves the row out."""
    on_cuda = _on_cuda(cell)
    if request.gpu:
        return on_cuda
    if any(map(runs.finished, on_cuda.runs())) and not any(map(runs.finished, cell.runs())):
        return replace(on_cuda, held=cell.held or NOT_RUN)
    return replace(cell, held=cell.held or NOT_RUN) if request.quick or request.cached else cell


def _on_cuda(cell: PlannedCell) -> PlannedCell:
    candidates = tuple(merged(["device=cuda"], each) for each in cell.candidates)
    return replace(cell, candidates=candidates, base=cell.base and _on_cuda(cell.base))


def _check_measures(spec: ReportSpec) -> None:
    for column in spec.columns:
        for measure in spec.measures_of(column):
            if measure not in MEASURES:
                raise unknown("measure", measure, MEASURES)


def check_overrides(typed: Overrides, cells: list[PlannedCell], runs: Runs) -> None:
    """Refuses an override that changes no cell, or that no cell accepts."""
    if "seed" in parse(typed):
        raise InputError("A table sets its own seeds. To run fewer of them, use --seeds N.")
    firsts = [run for cell in cells for run in cell.runs()[:1]]
    if not (typed and firsts):
        return
    for override in merged(typed):
        if not any(override in run.settings for run in firsts):
            raise InputError(
                f"{override} would change nothing, as the rows and columns set that key. "
                f"To run only some of the cells, use --only {override}."
            )
    jobs = [runs.job(run) for run in firsts]
    failures = [job for job in jobs if isinstance(job, Failure)]
    if len(failures) == len(jobs):
        raise InputError(failures[0].error)
