"""Reports as GitHub-flavoured Markdown."""

import re
from urllib.parse import quote

from gainer_cli.reports.layout import Grid, grids, why_empty
from gainer_cli.reports.report import Report

# An underscore inside a word is no markup, and names such as macro_f1 read better without escapes.
_MARKUP = re.compile(r"[\\`*\[\]<>|&~$#]|(?<!\w)_+|_+(?![^\W_])")


def escape(text: str) -> str:
    return _MARKUP.sub(lambda match: "".join(f"\\{c}" for c in match[0]), " ".join(text.split()))


def markdown(report: Report, image: str | None = None) -> str:
    """`image` is the address of a figure's picture."""
    blocks = []
    for grid in grids(report):
        blocks += [f"**{escape(grid.heading)}**"] if grid.heading else []
        blocks.append(_table(grid))
    if image:
        picture = f"![{escape(report.title)}]({quote(image)})"
        blocks = [picture, "<details><summary>Values</summary>", *blocks, "</details>"]
    notes = "\n".join(f"- {escape(note)}" for note in report.notes)
    return "\n\n".join(filter(None, [f"## {escape(report.title)}", *blocks, notes])) + "\n"


def brief(report: Report) -> str:
    return f"## {escape(report.title)}\n\n{escape(why_empty(report))}\n"


def pipe_table(header: list[str], rows: list[list[str]]) -> str:
    """Of entries that are Markdown already."""
    return "\n".join(f"| {' | '.join(row)} |" for row in [header, ["---"] * len(header), *rows])


def _table(grid: Grid) -> str:
    return pipe_table(
        [escape(name) for name in (grid.row_header, *grid.columns)],
        [[escape(name), *map(_entry, entries)] for name, entries in grid.rows.items()],
    )


def _entry(lines: list[str]) -> str:
    return "<br>".join(
        f"<sub>{escape(line)}</sub>" if i else escape(line) for i, line in enumerate(lines)
    )
