"""A table or figure as the ledger has it. It reads no data and no outputs."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from gainer_cli.config.report_files import ReportSpec
from gainer_cli.experiments import notes
from gainer_cli.experiments.estimates import Estimates, duration
from gainer_cli.experiments.filling import assembled, filled, seeds_remark
from gainer_cli.experiments.job import Failure, Outcome
from gainer_cli.experiments.ledger.ledger import Ledger, kind_of
from gainer_cli.experiments.ledger.records import MissingRecord, Record, RunRecord, SummaryRecord
from gainer_cli.experiments.plan import NOT_RUN, PlannedCell, Request, cells_of
from gainer_cli.experiments.runs import Run
from gainer_cli.reports.report import OUTDATED, Cell, Report, Spread


@dataclass(frozen=True)
class RecordedCell:
    """What the ledger holds for one planned cell. An old ledger may have just a `summary`.

    It is `outdated` unless it shows today's settings and behaviour. `lacking` runs complete it.
    """

    planned: PlannedCell
    runs: dict[Run, RunRecord]
    summary: SummaryRecord | None
    missing: MissingRecord | None
    outdated: bool
    lacking: list[Run]

    def outcome(self, run: Run) -> Outcome | None:
        if run in self.runs:
            return self.runs[run].scores
        return Failure(self.missing.missing, missing_data=True) if self.missing else None

    def finished(self, run: Run) -> bool:
        return run in self.runs

    @property
    def shown(self) -> list[Record]:
        return [self.summary] if self.summary else list(self.runs.values())


@dataclass(frozen=True)
class RecordedTable:
    """`own_notes` are the report's notes without those on reading it and on missing data."""

    spec: ReportSpec
    report: Report
    cells: list[RecordedCell]
    own_notes: list[str]


def recorded(name: str, spec: ReportSpec, ledger: Ledger, estimates: Estimates) -> RecordedTable:
    held = [_look_up(name, spec, planned, ledger) for planned in cells_of(spec, Request())]
    cells = [cell for each in held for cell in _filled(each, spec, estimates)]
    records = [(each.planned, record) for each in held for record in each.shown]
    used = [
        notes.Used(planned, record.inputs, getattr(record, "scores", {}), record.engine)
        for planned, record in records
    ]
    failures = [(each.planned, each.missing.missing) for each in held if each.missing]
    own = [*spec.notes, *notes.input_notes(used)]
    source = origin([record for _, record in records])
    reading = [source, *notes.reading_notes(spec, Request(), cells, spec.seeds)]
    report = assembled(name, spec, cells, [*reading, *own, *notes.failure_notes(failures)])
    return RecordedTable(spec, report, held, own)


def origin(records: list[Record]) -> str:
    if not records:
        return "The ledger of results has no run of these cells."
    by_date = sorted(records, key=lambda record: record.date)
    commits = list(dict.fromkeys(record.commit for record in by_date))
    span = f"{len(commits)} commits from {commits[0]} to {commits[-1]}"
    machines = " and on ".join(sorted({record.hardware for record in records}))
    return f"From the ledger of results: {span if commits[1:] else commits[0]}, on {machines}."


def _look_up(name: str, spec: ReportSpec, planned: PlannedCell, ledger: Ledger) -> RecordedCell:
    place = (name, planned.row.name, planned.column.name)
    runs = {
        run: record
        for run in planned.runs()
        if (record := ledger.runs(kind_of(spec), run.settings).get(run.seed))
    }
    current = {run for run, record in runs.items() if ledger.is_current(record, run.settings)}
    has_no_run = planned.candidates and not runs
    summary = ledger.summaries.get(place) if has_no_run else None
    missing = ledger.missing.get(place) if has_no_run and not summary else None
    outdated = summary is not None or len(current) < len(runs)
    lacking = [] if missing else [r for r in planned.runs() if r not in current]
    return RecordedCell(planned, runs, summary, missing, outdated, lacking)


def _filled(held: RecordedCell, spec: ReportSpec, estimates: Estimates) -> Iterator[Cell]:
    planned, summary = held.planned, held.summary
    for cell in filled(planned, spec, held, spec.seeds):
        if summary and cell.measure in summary.summary:
            kept = Spread(*summary.summary[cell.measure], summary.n)
            remarks = [summary.remark, seeds_remark(summary.seeds, planned.seeds, spec.seeds)]
            remark = "; ".join(filter(None, remarks))
            cell = replace(cell, kept=kept, over=summary.over, reason="", remark=remark)
        if cell.reason == NOT_RUN:
            cell = replace(cell, remark=f"about {duration(estimates.total(planned, held.lacking))}")
        elif held.outdated:
            remark = "; ".join(filter(None, [cell.remark, OUTDATED]))
            cell = replace(cell, remark=remark, outdated=True)
        yield cell
