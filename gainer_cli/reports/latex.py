"""Reports as LaTeX floats, which need the booktabs and graphicx packages."""

from gainer_cli.reports.layout import Grid, Lines, grids
from gainer_cli.reports.report import Report

_ESCAPES = str.maketrans(
    {character: f"\\{character}" for character in "&%$#_{}"}
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        # After \\ or a rule, these two would be read as an argument.
        "[": "{[}",
        "*": "{*}",
        "±": r"$\pm$",
        "†": r"$\dagger$",
        "≈": r"$\approx$",
        "τ": r"$\tau$",
    }
)
_FIT_TO_PAGE = r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%"


def escape(text: str) -> str:
    return " ".join(text.split()).translate(_ESCAPES).replace("--", "-{}-")


def latex(report: Report) -> str:
    """One float for each grid. The notes go under the first."""
    notes = " ".join(map(escape, report.notes))
    floats = [
        _float(report.title, grid, "" if i else notes) for i, grid in enumerate(grids(report))
    ]
    return "\n".join(["% Needs \\usepackage{booktabs,graphicx}", *floats])


def _float(title: str, grid: Grid, notes: str) -> str:
    lines = [
        r"\begin{table}",
        r"\centering",
        rf"\caption{{{escape('. '.join(filter(None, [title, grid.heading])))}}}",
        _FIT_TO_PAGE,
        rf"\begin{{tabular}}{{l{'c' * len(grid.columns)}}}",
        r"\toprule",
        _row([escape(name) for name in (grid.row_header, *grid.columns)]),
        r"\midrule",
        *(_row([escape(name), *map(_entry, entries)]) for name, entries in grid.rows.items()),
        r"\bottomrule",
        r"\end{tabular}}",
        *([rf"\par\smallskip{{\footnotesize\raggedright {notes}\par}}"] if notes else []),
        r"\end{table}",
    ]
    return "\n".join(lines) + "\n"


def _row(entries: list[str]) -> str:
    # The braces keep booktabs from reading a leading parenthesis as an argument.
    return "{}" + " & ".join(entries) + r" \\"


def _entry(lines: Lines) -> str:
    if len(lines) < 2:
        return "".join(map(escape, lines))
    stack = r"\\".join([escape(lines[0]), *(rf"\scriptsize {escape(line)}" for line in lines[1:])])
    return rf"\begin{{tabular}}[t]{{@{{}}c@{{}}}}{stack}\end{{tabular}}"
