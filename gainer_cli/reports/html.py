"""All reports as one HTML page that needs no other file, no script and no network."""

from base64 import b64encode
from collections.abc import Mapping, Sequence
from html import escape
from pathlib import Path

from gainer_cli.reports.layout import Grid, grids, why_empty
from gainer_cli.reports.report import Report

STYLE = """
body { font: 15px/1.45 system-ui, sans-serif; color: #1b1f24; background: #fff;
       max-width: 76rem; margin: 2rem auto; padding: 0 1rem; }
h2 { margin-top: 2.5rem; padding-top: 1rem; border-top: 1px solid #d0d7de; font-size: 1.2rem; }
.scroll { overflow-x: auto; margin: 1rem 0; }
table { border-collapse: collapse; font-variant-numeric: tabular-nums; }
caption { text-align: left; font-weight: 600; padding-bottom: .3rem; }
th, td { padding: .3rem .8rem; text-align: left; vertical-align: top; white-space: nowrap; }
thead th { border-bottom: 2px solid #1b1f24; }
tbody th { font-weight: 500; }
tbody tr:nth-child(even) { background: #f4f6f8; }
small { display: block; color: #57606a; }
img { max-width: 100%; max-height: 26rem; }
nav ul { columns: 28rem; }
summary { cursor: pointer; }
.notes, dl { font-size: .9rem; color: #3c434b; overflow-wrap: anywhere; }
dt { margin-top: .5rem; }
"""


def html(reports: Sequence[Report], images: Mapping[str, Path], provenance: str) -> str:
    """`images` holds the PNG file of each figure, by the report's name."""
    links = [f'<a href="#{escape(r.name)}">{escape(r.title)}</a>' for r in reports]
    return "\n".join(
        [
            '<!doctype html>\n<html lang="en">\n<meta charset="utf-8">',
            '<meta name="viewport" content="width=device-width, initial-scale=1">',
            f"<title>gainer results</title>\n<style>{STYLE}</style>",
            f"<h1>gainer results</h1>\n<p>{escape(provenance)}</p>",
            f"<nav>{_list(links)}</nav>" if len(reports) > 1 else "",
            *(_section(report, images.get(report.name)) for report in reports),
            "</html>\n",
        ]
    )


def _section(report: Report, image: Path | None) -> str:
    body = "\n".join(map(_table, grids(report)))
    if not report.has_values:
        body = f"<p>{escape(why_empty(report))}</p>{_folded('The planned cells', body)}"
    elif image:
        source = f"data:image/png;base64,{b64encode(image.read_bytes()).decode()}"
        body = f'<img alt="{escape(report.title)}" src="{source}">{_folded("Values", body)}'
    notes = f'<div class="notes">{_list([escape(note) for note in report.notes])}</div>'
    heading = f'<h2 id="{escape(report.name)}">{escape(report.title)}</h2>'
    return "\n".join(["<section>", heading, body, notes, _runs(report), "</section>"])


def _table(grid: Grid) -> str:
    head = "".join(f'<th scope="col">{escape(n)}</th>' for n in (grid.row_header, *grid.columns))
    rows = "\n".join(
        f'<tr><th scope="row">{escape(name)}</th>{"".join(map(_entry, entries))}</tr>'
        for name, entries in grid.rows.items()
    )
    return (
        f'<div class="scroll"><table><caption>{escape(grid.heading)}</caption>\n'
        f"<thead><tr>{head}</tr></thead>\n<tbody>{rows}</tbody></table></div>"
    )


def _entry(lines: list[str]) -> str:
    shown = (
        f"<small>{escape(line)}</small>" if i else escape(line) for i, line in enumerate(lines)
    )
    return f"<td>{''.join(shown)}</td>"


def _runs(report: Report) -> str:
    cells = {(cell.row, cell.column): cell for cell in report.cells if cell.runs}
    entries = "\n".join(
        f"<dt>{escape(row)}, {escape(column)}: <code>{escape(' '.join(cell.overrides))}</code></dt>"
        + "".join(f"<dd><code>{escape(run)}</code></dd>" for run in cell.runs)
        for (row, column), cell in cells.items()
    )
    return _folded("The runs behind each cell", f"<dl>{entries}</dl>") if cells else ""


def _folded(summary: str, content: str) -> str:
    return f"<details><summary>{summary}</summary>{content}</details>"


def _list(items: list[str]) -> str:
    return f"<ul>{''.join(f'<li>{item}</li>' for item in items)}</ul>"
