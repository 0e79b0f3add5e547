"""The tables and figures in conf/: that they can run, and that they quote the papers rightly."""

import re
from dataclasses import replace

import pytest

from gainer_cli.config.report_files import NO_FIGURE, read_reports
from gainer_cli.experiments.job import Job
from gainer_cli.experiments.launcher import Launcher
from gainer_cli.experiments.plan import Request, plan
from gainer_cli.experiments.runs import Runs

SPECS = read_reports("all")
QUOTING = [name for name, spec in SPECS.items() if any(row.published for row in spec.rows)]


def digits(text):
    return "".join(re.findall(r"OOM|[\d.]", text))


def rows_not_found(spec, paper):
    """A row's figures must stand together on one line, and the rows in the paper's order."""
    lines, at, missing = [digits(line) for line in paper.splitlines()], 0, []
    for row in spec.rows:
        wanted = digits("".join(entry for entry in row.published.split() if entry != NO_FIGURE))
        found = [i for i in range(at, len(lines)) if wanted in lines[i]]
        if found:
            at = found[0]
        else:
            missing.append(row.name)
    return missing


@pytest.fixture
def paper(mirror):
    if not (mirror.parent / "papers").is_dir():
        pytest.skip("needs the papers' text in papers/, beside GAINER_MIRROR")
    return lambda spec: (mirror.parent / "papers" / f"{spec.paper}.txt").read_text("utf-8")


@pytest.mark.parametrize("name", QUOTING)
def test_each_published_figure_is_in_the_paper(name, paper):
    assert rows_not_found(SPECS[name], paper(SPECS[name])) == []


def test_a_miscopied_figure_would_be_noticed(paper):
    spec = SPECS["table3"]
    wrong = replace(spec, rows=[replace(spec.rows[0], published="81.8±0.5 79.8±0.7")])
    assert rows_not_found(wrong, paper(spec)) == ["GCN"]


def test_every_table_and_figure_of_the_papers_is_there():
    tables = [f"table{i}" for i in range(1, 10)] + [f"induct-table{i}" for i in range(3, 10)]
    assert set(tables) <= set(read_reports("tables"))
    assert set(read_reports("figures")) >= {f"figure{i}" for i in range(2, 8)}


@pytest.mark.parametrize("name", SPECS)
@pytest.mark.parametrize("quick", [False, True])
def test_every_cell_names_a_valid_run(name, quick, workspace):
    runs = Runs(workspace, Launcher())
    cells = plan(SPECS[name], Request(quick=quick), runs)
    jobs = [runs.job(run) for cell in cells for run in cell.runs() if run.seed == 0]
    assert jobs
    assert {job.error for job in jobs if not isinstance(job, Job)} == set()
