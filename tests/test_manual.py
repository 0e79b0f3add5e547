"""The manual's commands run and print what it shows, and its links lead somewhere."""

import os
import re
import runpy
import shutil
import subprocess
import sys
from functools import cache
from pathlib import Path

import pytest

from gainer_cli.config.report_files import read_reports
from gainer_cli.experiments.ledger.ledger import Ledger
from gainer_cli.experiments.reproduce import from_ledger

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
BLOCK = re.compile(r"^```(\w*)\n(.*?)^```", re.MULTILINE | re.DOTALL)
DECIMAL = re.compile(r"\d+\.\d+")
SET_UP = ("python3 -m venv", "pip install")  # .ci/run installs the package


def steps_of(page):
    """Each command or Python block, with the lines that the page shows as its output."""
    for kind, block in BLOCK.findall(page.read_text(encoding="utf-8")):
        if kind == "python":
            yield [sys.executable, "-c", block], re.findall(r"^print\(.*  # (.*)", block, re.M)
        for step in re.split(r"^\$ ", block, flags=re.M)[1:] if kind == "console" else ():
            command, *shown = step.splitlines()
            yield in_a_shell(command), shown
        for command in block.splitlines() if kind == "sh" else ():
            if not command.startswith(SET_UP):
                yield in_a_shell(command), []


def in_a_shell(command):
    """make only says what it would do, since `make test` would start these tests again."""
    tools = 'PATH=${0%/*}:$PATH; make() { command make -n -C "$CHECKOUT" "$@"; }'
    return ["bash", "-o", "pipefail", "-c", f"{tools}; {command}", sys.executable]


def is_like(shown, printed):
    """Scores differ a little from one processor to another."""
    if DECIMAL.sub("#", shown).split() != DECIMAL.sub("#", printed).split():
        return False
    ours, theirs = (list(map(float, DECIMAL.findall(line))) for line in (shown, printed))
    return ours == pytest.approx(theirs, rel=0.03, abs=0.3 * (max(ours, default=0) > 1))


# `make guides` runs these too. Pages in one group use the files that those before them made.
GUIDES = [
    "tutorial-classifier",
    "tutorial-table",
    "your-own-data trust traffic",
    "tags-and-columns hierarchies graphs choosing",
]


@pytest.mark.parametrize("pages", ["../README", *(GUIDES if os.getenv("GAINER_GUIDES") else [])])
def test_the_commands_run(pages, mirror, tmp_path):
    """They need the real encoders, and so run where the real data is."""
    examples = Path("gainer_cli/datasets/examples")
    (tmp_path / examples.parent).mkdir(parents=True)
    (tmp_path / examples).symlink_to(ROOT / examples)
    environment = os.environ | {"CHECKOUT": str(ROOT), "PYTHONPATH": str(ROOT), "COLUMNS": "100"}
    for file in (ROOT / examples).iterdir() if " " in pages else ():
        shutil.copy(file, tmp_path)
    steps = [step for name in pages.split() for step in steps_of(ROOT / "docs" / f"{name}.md")]
    assert any(shown for _, shown in steps)
    for command, shown in steps:
        done = subprocess.run(
            command, cwd=tmp_path, env=environment, capture_output=True, text=True, check=False
        )
        assert done.returncode == 0, f"{command}\n{done.stderr}"
        for line in shown:
            assert any(is_like(line, each) for each in done.stdout.splitlines()), done.stdout


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)", BLOCK.sub("", page.read_text(encoding="utf-8")), re.M)
    return {re.sub(r"[^\w\- ]", "", each.lower()).replace(" ", "-") for each in headings}


def links_of(page):
    targets = re.findall(r"\]\((?!https?:)([^)\s]+)\)", page.read_text(encoding="utf-8"))
    for file, _, anchor in (target.partition("#") for target in targets):
        yield (page.parent / file).resolve() if file else page, anchor


def test_every_link_leads_somewhere_and_every_page_is_linked():
    links = [(page.name, *link) for page in PAGES for link in links_of(page)]
    assert [link for link in links if not link[1].exists()] == []
    assert [link for link in links if link[2] and link[2] not in anchors_of(link[1])] == []
    assert set(PAGES[1:]) <= {target for _, target, _ in links}


COLUMNS = {
    "Snippets": ("plus-few-shot", "table1"),
    "TagMyNews": ("plus-few-shot", "table1"),
    "Cora": ("plus-nodes", "table3"),
    "SST-2": ("plus-full", None),
}
ROWS = {
    "gainer-plus, the default": (0, "gainer-plus"),
    "MiniLM + logistic regression": (0, "Encoder + logistic regression"),
    "GAINER's SGR, run here": (1, "SGR"),
    "GAINER's NGR, run here": (1, "NGR"),
}


@cache
def in_the_ledger(table):
    (found,) = from_ledger(read_reports(table), Ledger())
    return {(c.row, c.column, c.measure): c.spread.centre for c in found.report.cells if c.spread}


def cells_in_the_readme(row):
    line = re.search(rf"^\| {re.escape(row)} \|(.*)\|$", PAGES[0].read_text("utf-8"), re.M)[1]
    return [cell.strip() for cell in line.split("|")]


@pytest.mark.parametrize("row", ROWS)
def test_the_readmes_scores_are_the_ledgers(row):
    which, name = ROWS[row]
    for (column, tables), shown in zip(COLUMNS.items(), cells_in_the_readme(row), strict=True):
        if shown:
            assert shown == f"{100 * in_the_ledger(tables[which])[name, column, 'accuracy']:.1f}"


@pytest.mark.parametrize("row", ["`preset=fast`", "The default", "`preset=best`"])
def test_the_readmes_presets_are_the_ledgers(row):
    accuracy, speed = (
        in_the_ledger("trade")[row.strip("`"), "SST-2", measure]
        for measure in ("accuracy", "texts_per_second")
    )
    assert cells_in_the_readme(row)[1:] == [f"{100 * accuracy:.1f}", f"{speed:,.0f}"]


def test_the_generated_pages_are_up_to_date():
    for page, text in runpy.run_path(str(ROOT / "docs" / "generate.py"))["pages"]().items():
        assert page.read_text(encoding="utf-8") == text, "Run `make docs`."
