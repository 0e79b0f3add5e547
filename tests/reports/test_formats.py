"""Each format is read back with a parser of its own, and must give the names as they were."""

import csv
import io
from html.parser import HTMLParser

import pytest
from markdown_it import MarkdownIt
from rich.console import Console

from gainer_cli.reports import latex
from gainer_cli.reports.as_data import as_csv
from gainer_cli.reports.html import html
from gainer_cli.reports.layout import cell_lines
from gainer_cli.reports.markdown import markdown
from gainer_cli.reports.report import MEASURES, Cell, Plot, Quoted, Report
from gainer_cli.reports.saving import write_report
from gainer_cli.reports.terminal import renderables

NAMES = [
    "<script>alert(1)</script>",
    "a|b \\| `c` *d* _e_ __f__ g_h",
    "[red]x[/red] ![y](z) &amp; ~~w~~",
    "=SUM(A1) $\\frac{ 50% #1",
    '"quoted", 名前',
]


class Parsed(HTMLParser):
    def __init__(self, page):
        super().__init__()
        self.texts, self.tags = [], set()
        self.feed(page)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)

    def handle_data(self, data):
        self.texts.append(data)


def named(name, **more):
    cell = Cell(name, name, "accuracy", (0.5, 0.7), runs=(name,), overrides=(name,))
    return Report("mine", name, [cell], name, notes=[name], **more)


def printed(report, width):
    console = Console(file=io.StringIO(), width=width)
    for part in renderables(report, width):
        console.print(part)
    return console.file.getvalue()


def test_a_cell_shows_ours_the_papers_and_the_difference():
    quoted = Quoted.read("62.45±1.13", MEASURES["accuracy"])
    cell = Cell("SGR", "MR", "accuracy", (0.60, 0.62, 0.64), published=quoted)
    assert cell_lines(cell) == ["62.0 ± 2.0", "paper 62.45 ± 1.13 (-0.5)"]


def test_without_a_number_on_either_side_there_is_no_difference():
    accuracy = MEASURES["accuracy"]
    ours = Cell("A", "B", "accuracy", (0.5,), published=Quoted.read("OOM", accuracy))
    theirs = Cell("A", "B", "accuracy", reason="not run", published=Quoted.read("7", accuracy))
    assert (cell_lines(ours), cell_lines(theirs)) == (["50.0", "paper OOM"], ["not run", "paper 7"])


@pytest.mark.parametrize("name", NAMES)
def test_names_stay_text_in_html(name):
    page = Parsed(html([named(name)], {}, name))
    assert page.tags == Parsed(html([named("plain")], {}, "plain")).tags
    assert page.texts.count(name) == 8


@pytest.mark.parametrize("name", NAMES)
def test_names_stay_text_in_markdown(name):
    page = Parsed(MarkdownIt().enable(["table", "strikethrough"]).render(markdown(named(name))))
    assert page.texts.count(name) == 5


@pytest.mark.parametrize("name", NAMES)
def test_names_stay_text_in_csv_and_the_terminal(name):
    (row,) = csv.DictReader(io.StringIO(as_csv([named(name)])))
    assert row["row"] == (f"'{name}" if name.startswith("=") else name)
    assert (float(row["value"]), row["n"]) == (0.6, "2")
    assert printed(named(name), 200).count(name) == 5


def test_names_stay_text_in_latex():
    text = latex.latex(named("[a] & 5% \\input{b_c} $^"))
    escaped = r"{[}a] \& 5\% \textbackslash{}input\{b\_c\} \$\textasciicircum{}"
    assert text.count(escaped) == 5
    assert r"60.0 $\pm$ 14.1 \\" in text


def test_a_wide_table_goes_on_below_and_no_value_is_cut():
    cells = [Cell("Model", f"Column {i}", "accuracy", (i / 100, i / 100)) for i in range(10, 22)]
    text = printed(Report("wide", "Wide", cells), 60)
    assert max(map(len, text.splitlines())) <= 60
    assert all(f"{i}.0 ± 0.0" in text for i in range(10, 22))


def test_a_figure_takes_any_name_and_goes_into_the_page(tmp_path):
    report = named(NAMES[3], plot=Plot("lines", NAMES[3]))
    files = write_report(report, tmp_path)
    assert files["pdf"].read_bytes().startswith(b"%PDF")
    page = html([report], {"mine": files["png"]}, "")
    assert 'src="data:image/png;base64,iVBOR' in page
    assert "http" not in page.replace(page[page.index("base64,") : page.index('"><details')], "")
