"""Writes the reference pages from the code, and the README's picture from the ledger."""

from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

import typer
from matplotlib.figure import Figure

from gainer_cli.cli.main import app
from gainer_cli.config.report_files import read_reports
from gainer_cli.experiments.ledger.ledger import Ledger
from gainer_cli.experiments.reproduce import from_ledger

DOCS = Path(__file__).parent
CONF = DOCS.parent / "conf"
NOTICE = "<!-- `make docs` generates this page from the code. -->"
LISTED_BY_A_COMMAND = ("dataset", "table", "figure", "model")


def commands() -> Iterator[str]:
    yield "# Commands\n\n`gainer COMMAND --help` prints the same text in a terminal."
    for name, command in typer.main.get_command(app).commands.items():
        context = typer.Context(command, info_name=f"gainer {name}")
        yield f"## {name}\n\n{' '.join(command.help.split())}"
        parameters = [each for each in command.get_params(context) if each.name != "help"]
        for panel, members in groupby(parameters, lambda each: each.rich_help_panel):
            rows = "\n".join(map(row_of, members))
            yield f"| {panel or 'Arguments and options'} | Meaning |\n|---|---|\n{rows}"


def row_of(parameter) -> str:
    is_option = parameter.param_type_name == "option"
    names = ", ".join([*parameter.opts, *parameter.secondary_opts]) if is_option else ""
    typed = f"{names} {parameter.metavar or ('' if is_option else parameter.name.upper())}".strip()
    default = f" The default is `{parameter.default}`." if parameter.default else ""
    meaning = f"{parameter.help or ''}{default}".replace("*", r"\*")
    return f"| `{typed.replace('|', ', ')}` | {meaning} |"


def settings() -> Iterator[str]:
    yield (
        "# Settings\n\nThese are the settings of a run, with their defaults. "
        "[Configuration](configuration.md) explains how to change them."
    )
    yield f"```yaml\n{(CONF / 'config.yaml').read_text(encoding='utf-8')}```"
    yield "`gainer list` names the models, the data sets, the tables and the figures."
    for group in sorted(path for path in CONF.iterdir() if path.is_dir()):
        if group.name not in LISTED_BY_A_COMMAND:
            yield f"## {group.name}"
            for file in sorted(group.glob("*.yaml")):
                lines = file.read_text(encoding="utf-8").splitlines(keepends=True)
                values = "".join(line for line in lines if not line.startswith("# @package"))
                yield f"`{group.name}={file.stem}`\n\n```yaml\n{values}```"


def pages() -> dict[Path, str]:
    return {
        DOCS / f"{parts.__name__}.md": "\n\n".join([NOTICE, *parts()]) + "\n"
        for parts in (commands, settings)
    }


def draw_labels(file: Path) -> None:
    (table,) = from_ledger(read_reports("scarce-labels"), Ledger())
    cells = [cell for cell in table.report.cells if cell.spread and cell.measure == "accuracy"]
    figure = Figure(figsize=(7, 2.8), dpi=110, layout="constrained")
    axes = figure.subplots()
    for name in dict.fromkeys(cell.column for cell in cells):
        points = {cell.row: 100 * cell.spread.centre for cell in cells if cell.column == name}
        axes.plot(list(points), list(points.values()), marker="o", label=name)
    axes.set(xlabel="Labels for each class", ylabel="Test accuracy (%)")
    axes.spines[["top", "right"]].set_visible(False)
    figure.legend(loc="outside right center", frameon=False)
    figure.savefig(file)


if __name__ == "__main__":
    draw_labels(DOCS / "labels.png")
    for page, text in pages().items():
        page.write_text(text, encoding="utf-8")
