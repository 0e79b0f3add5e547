"""The results pages, drawn from the ledger and `conf/` alone."""

import re
from collections import Counter, defaultdict
from dataclasses import replace
from pathlib import Path

from gainer_cli.config.report_files import ReportSpec
from gainer_cli.experiments.estimates import Estimates, duration
from gainer_cli.experiments.ledger.ledger import Ledger
from gainer_cli.experiments.ledger.recorded import RecordedCell, RecordedTable, origin, recorded
from gainer_cli.reports import figures, markdown
from gainer_cli.reports.report import LEFT_OUT, Report
from gainer_cli.reports.saving import read_sections, write_text

OVERVIEW, SUMMARY = "results.md", "## The tables"
PAGES, PICTURES, OWN = "results", "results-figures", "own"
TITLES = {"gainer": "the GAINER paper", "induct-gat": "the InducT-GAT paper", OWN: "our own models"}
STATES = ("Complete", "Short of seeds", "Stale", "Not run", "No data")


def write_pages(specs: dict[str, ReportSpec], ledger: Ledger, docs: Path) -> list[Path]:
    texts, pictures = _contents(specs, ledger, docs)
    for path, text in texts.items():
        write_text(path, text)
    for path, report in pictures.items():
        if not figures.shows(path, report):
            path.parent.mkdir(parents=True, exist_ok=True)
            figures.draw(report, [path])
    ledger.fingerprints.save()
    return list(texts)


def outdated_files(specs: dict[str, ReportSpec], ledger: Ledger, docs: Path) -> list[Path]:
    """The pages and pictures that disagree with the ledger."""
    texts, pictures = _contents(specs, ledger, docs)
    pages = [p for p, text in texts.items() if not p.exists() or p.read_text("utf-8") != text]
    return pages + [path for path, report in pictures.items() if not figures.shows(path, report)]


def _contents(
    specs: dict[str, ReportSpec], ledger: Ledger, docs: Path
) -> tuple[dict[Path, str], dict[Path, Report]]:
    estimates = Estimates(ledger)
    tables = [recorded(name, spec, ledger, estimates) for name, spec in specs.items()]
    by_page = defaultdict(list)
    for table in tables:
        by_page[table.spec.paper or OWN].append(table)
    texts = {docs / PAGES / f"{page}.md": _page(page, its) for page, its in by_page.items()}
    overview = _overview(read_sections(docs / OVERVIEW), _summary(tables, estimates))
    drawn = [table.report for table in tables if table.report.plot and table.report.has_values]
    return {docs / OVERVIEW: overview} | texts, {
        docs / PICTURES / f"{r.name}.png": r for r in drawn
    }


def _overview(sections: list[str], summary: str) -> str:
    """The sections other than the summary are prose, and stay."""
    headings = [section.partition("\n")[0] for section in sections]
    place = headings.index(SUMMARY) if SUMMARY in headings else len(sections)
    return "\n\n".join([*sections[:place], summary, *sections[place + 1 :]]) + "\n"


def _summary(tables: list[RecordedTable], estimates: Estimates) -> str:
    rows = []
    lacking: dict[tuple[str, frozenset[str]], float] = {}
    for table in tables:
        states = Counter(_state(cell) for cell in table.cells if cell.planned.held != LEFT_OUT)
        seconds = {
            (run.stage, frozenset(run.overrides)): cost
            for cell in table.cells
            for run, cost in estimates.costs(cell.planned, cell.lacking).items()
        }
        lacking |= seconds
        if table.spec.kind == "scores" or seconds:
            counts = [str(states[state] or "") for state in STATES]
            time = duration(sum(seconds.values())) if seconds else ""
            rows.append([_link(table), *counts, time])
    header = ["Table", *STATES, "Time to fill"]
    records = [record for table in tables for cell in table.cells for record in cell.shown]
    total = duration(sum(lacking.values()))
    filling = f" The runs that are lacking take about {total} of processor time." if lacking else ""
    return "\n\n".join(
        [
            SUMMARY,
            "The number of cells in each table of scores. "
            f"{markdown.escape(origin(records))}{filling}",
            markdown.pipe_table(header, rows),
        ]
    )


def _state(cell: RecordedCell) -> str:
    if cell.missing or cell.planned.held == "not public":
        return "No data"
    if not cell.shown:
        return "Not run"
    if cell.outdated:
        return "Stale"
    return "Short of seeds" if cell.lacking else "Complete"


def _link(table: RecordedTable) -> str:
    title = table.report.title
    anchor = re.sub(r"[^\w\- ]", "", title.lower()).replace(" ", "-")
    return f"[{markdown.escape(title)}]({PAGES}/{table.spec.paper or OWN}.md#{anchor})"


def _page(page: str, tables: list[RecordedTable]) -> str:
    """A note that several tables have stands once, at the end."""
    users = defaultdict(list)
    for table in tables:
        for note in table.own_notes:
            users[note].append(f"`{table.report.name}`")
    shared = {note: names for note, names in users.items() if len(names) > 1}
    missing = dict.fromkeys(c.missing.missing for t in tables for c in t.cells if c.missing)
    lists = {
        "Notes on several tables": [
            f"{markdown.escape(note)} ({', '.join(names)})" for note, names in shared.items()
        ],
        "Missing data": [markdown.escape(message) for message in missing],
    }
    sections = [
        f"# Results for {TITLES.get(page, markdown.escape(page))}\n\n`make results` draws this "
        f"page from the ledger. [Results](../{OVERVIEW}) says how to read a cell.\n",
        *(_section(table, set(shared)) for table in tables),
        *(
            f"## {heading}\n\n" + "".join(f"- {item}\n" for item in items)
            for heading, items in lists.items()
            if items
        ),
    ]
    return "\n".join(sections)


def _section(table: RecordedTable, shared: set[str]) -> str:
    report, spec = table.report, table.spec
    if not report.has_values:
        return markdown.brief(report)
    facts = [f"`gainer reproduce {report.name}`"]
    if spec.kind == "scores":
        folds = max((c.spread.n for c in report.cells if c.spread and c.over == "folds"), default=0)
        facts.append(f"{folds} folds" if folds else f"{spec.seeds} seed{'s' * (spec.seeds > 1)}")
    if shared.intersection(table.own_notes):
        facts.append("with the [notes on several tables](#notes-on-several-tables)")
    notes = [note for note in table.own_notes if note not in shared]
    image = f"../{PICTURES}/{report.name}.png" if report.plot else None
    heading, _, body = markdown.markdown(replace(report, notes=notes), image).partition("\n\n")
    return f"{heading}\n\n{', '.join(facts)}.\n\n{body}"
