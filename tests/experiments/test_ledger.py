"""--record, --recorded and --budget on small tables, and the pages against gainer's own ledger."""

import json
import shutil
from dataclasses import replace
from pathlib import Path

import pytest

from gainer_cli.config.compose import compose
from gainer_cli.config.report_files import read_reports
from gainer_cli.experiments import launcher
from gainer_cli.experiments.estimates import Estimates
from gainer_cli.experiments.ledger.ledger import Ledger
from gainer_cli.experiments.ledger.pages import outdated_files, write_pages
from gainer_cli.experiments.ledger.records import RunRecord, SummaryRecord
from gainer_cli.experiments.ledger.settings_line import changed_settings
from gainer_cli.experiments.plan import Request, cells_of
from gainer_cli.experiments.schedule import Work, fitting

DOCS = Path(__file__).parents[2] / "docs"
WORDS = ["model=tfidf-svm", "pairs=false", "pieces=false"]
PAIRS = ["model=tfidf-svm", "pieces=false"]
TICKETS = {"name": "Tickets", "overrides": ["dataset=stc-example"]}
ROWS = [
    {"name": "Words", "overrides": WORDS, "role": "baseline", "published": "50.0"},
    {"name": "Pairs", "overrides": PAIRS, "role": "proposed"},
]
MINE = {"title": "Mine", "seeds": 2, "columns": [TICKETS], "rows": ROWS}
TODAY = Ledger().fingerprints
EARLIER = {"table": "mine", "row": "Words", "column": "Tickets", "date": "2020", "commit": "abc"}


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "ledger").mkdir()
    return tmp_path / "ledger"


@pytest.fixture
def cells(gainer_json, folder):
    def cells(options, *more, name="mine", status=0):
        result = gainer_json(
            f"reproduce {name} {options}", *more, "--ledger", folder, status=status
        )
        return {cell["row"]: cell for cell in result["reports"][0]["cells"]}

    return cells


def lines(folder, name="mine"):
    return [json.loads(line) for line in (folder / f"{name}.jsonl").read_text().splitlines()]


def run_record(overrides, seed=0, accuracy=0.25, **more):
    config = compose(overrides)
    today = {"settings": changed_settings(config), "fingerprint": TODAY.of(config)}
    values = EARLIER | {"kind": "scores"} | today | more
    return RunRecord(
        **values, overrides=overrides, seed=seed, scores={"test": {"accuracy": accuracy}}
    )


def test_the_ledger_gives_the_table_back_without_the_outputs(add, cells, folder, workspace):
    add(**MINE)
    cells("--record")
    own = cells("--cached")
    shutil.rmtree(workspace.outputs)
    for name, cell in cells("--recorded").items():
        assert cell["samples"] == pytest.approx(own[name]["samples"], abs=1e-5)
    first = lines(folder)[0]
    assert (first["row"], first["column"], first["seed"]) == ("Words", "Tickets", 0)
    assert "model.pairs=false" in first["settings"]
    assert min(first["cpu_seconds"], first["threads"], first["peak_memory_bytes"]) > 0
    assert str(workspace.outputs) not in (folder / "mine.jsonl").read_text()

    cells("--record")
    assert len(lines(folder)) == 4
    assert not (workspace.outputs / "train").exists()


def test_own_runs_and_recorded_runs_never_share_a_cell(add, cells, folder):
    add(**MINE)
    Ledger(folder).add(run_record(["dataset=stc-example", *WORDS], seed=1))
    own, recorded = cells("--seeds 1")["Words"], cells("--recorded")["Words"]
    assert (own["n"], recorded["samples"]) == (1, [0.25])
    assert own["value"] > 0.5
    assert len(lines(folder)) == 1


def test_a_stopped_command_keeps_its_finished_runs_and_resumes(
    add, gainer, cells, folder, monkeypatch
):
    add(**MINE)
    attempt, started = launcher.attempt, []

    def stopped_in_the_third(job, workspace):
        started.append(job)
        if len(started) == 3:
            raise KeyboardInterrupt
        return attempt(job, workspace)

    monkeypatch.setattr(launcher, "attempt", stopped_in_the_third)
    assert gainer("reproduce mine --record --ledger", folder)[0] != 0
    assert len(lines(folder)) == 2
    assert [cell["n"] for cell in cells("--record").values()] == [2, 2]
    assert len(started) == 5


def test_an_old_ledgers_summary_is_shown_as_stale_until_its_cell_has_a_run(add, cells, folder):
    add(**MINE)
    Ledger(folder).add(SummaryRecord(**EARLIER, summary={"accuracy": (0.31, 0.02)}, seeds=2, n=2))
    cell = cells("--recorded")["Words"]
    assert (cell["value"], cell["deviation"], cell["n"], cell["remark"]) == (0.31, 0.02, 2, "stale")
    cell = cells("--record --seeds 1")["Words"]
    assert (len(cell["samples"]), cell["remark"]) == (1, "1 of 2 seeds")


@pytest.mark.parametrize(
    ("earlier", "option"),
    [({"settings": "tau=9"}, ""), ({"fingerprint": None}, ""), ({}, "--anew")],
)
def test_runs_with_other_settings_or_code_are_replaced_and_never_averaged_in(
    add, cells, folder, earlier, option
):
    add(**MINE | {"rows": ROWS[:1]})
    for seed in (0, 1):
        Ledger(folder).add(run_record(["dataset=stc-example", *WORDS], seed, **earlier))
    before = (folder / "mine.jsonl").read_text()
    assert cells("--recorded")["Words"]["remark"] == ("stale" if earlier else "")
    cell = cells(f"--record --seeds 1 {option}")["Words"]
    assert (cell["remark"], len(lines(folder))) == ("1 of 2 seeds", 1)
    assert cell["value"] > 0.5

    after = (folder / "mine.jsonl").read_text()
    (folder / "mine.jsonl").write_text(after + before + after)
    assert cells("--recorded")["Words"] == cell


def test_a_default_that_the_run_reads_is_among_its_settings_and_no_other():
    def settings(*overrides):
        return changed_settings(compose(["dataset=mr", *overrides]))

    assert settings(*WORDS) == settings(*WORDS, "seed=3", "vectors=svd", "corpus=train")
    changes = ["tau=0.3", "vectors=svd", "corpus=train", "hidden=7", "split.shots=5", "refit=true"]
    assert len({settings("model=sgr", change) for change in ["seed=1", *changes]}) == 7


def test_tables_share_runs_but_a_table_of_times_takes_only_its_own(add, cells, folder):
    add(**MINE)
    add("other", **MINE)
    add("times", **MINE | {"measures": ["fit_seconds"]})
    Ledger(folder).add(run_record([*WORDS, "dataset=stc-example"]))
    assert cells("--recorded", name="other")["Words"]["value"] == 0.25
    assert cells("--recorded", name="times")["Words"]["reason"] == "not run"


def test_the_best_of_several_is_chosen_on_the_recorded_validation_scores(add, cells, folder):
    candidates = [["model=widemlp"], ["model=fasttext"]]
    add(**MINE | {"rows": [{"name": "Any"}], "columns": [TICKETS | {"best_of": candidates}]})
    for overrides, validation, test in zip(candidates, (0.1, 0.9), (0.99, 0.25), strict=True):
        scores = {"validation": {"accuracy": validation}, "test": {"accuracy": test}}
        Ledger(folder).add(replace(run_record([*overrides, "dataset=stc-example"]), scores=scores))
    cell = cells("--recorded")["Any"]
    assert (cell["value"], cell["remark"]) == (0.25, "fasttext, best of 2; 1 of 2 seeds")


def test_missing_data_is_recorded_and_a_failure_is_not(add, cells, folder):
    rows = [
        {"name": "No data", "overrides": ["dataset=gcdc-yelp"]},
        {"name": "Broken", "overrides": [*WORDS, "split=few-shot", "split.shots=1000"]},
    ]
    add(**MINE | {"rows": rows})
    cells("--record", status=1)
    assert [cell["reason"] for cell in cells("--recorded").values()] == ["missing data", "not run"]
    assert len(lines(folder)) == 1


def test_folds_and_bins_of_radii_come_back_from_the_ledger(add, gainer_json, folder):
    folds = [{"name": "SVM", "overrides": [*WORDS, "split=kfold", "split.folds=3"]}]
    add(**MINE | {"rows": folds, "seeds": 1})
    rows = [{"name": "SGR", "overrides": ["dataset=tag-example", "model=sgr"]}]
    radii = {"kind": "radii", "measures": ["radius"], "columns": [{"name": "degree"}], "rows": rows}
    add("radii", **MINE | radii | {"seeds": 1})
    for name in ("mine", "radii"):
        recorded, own = (
            gainer_json(f"reproduce {name} {option} --ledger", folder)["reports"][0]
            for option in ("--record", "--cached")
        )
        assert recorded["notes"][1:] == own["notes"]
        for ours, theirs in zip(recorded["cells"], own["cells"], strict=True):
            for key in ("column", "value", "deviation", "n", "over", "x"):
                assert ours[key] == pytest.approx(theirs[key], abs=1e-4)


@pytest.mark.parametrize("option", ["", "--record"])
def test_a_budget_runs_the_cheapest_cells_that_fit(add, cells, gainer_json, folder, option):
    rows = [ROWS[0] | {"minutes": 6}, ROWS[1] | {"minutes": 4}]
    add(**MINE | {"rows": rows})
    listed = gainer_json(f"reproduce mine --budget 10 --dry-run {option} --ledger", folder)["runs"]
    assert [run["status"] for run in listed] == ["over budget"] * 2 + ["not run"] * 2
    assert [run["estimated_seconds"] for run in listed] == [360, 360, 240, 240]
    assert [cell["n"] for cell in cells(f"--budget 7 {option}").values()] == [0, 0]
    assert [cell["n"] for cell in cells(f"--budget 10 {option}").values()] == [0, 2]


def test_an_estimate_scales_a_methods_time_by_what_other_methods_took(add, folder, tmp_path):
    columns = [{"name": name, "overrides": [f"dataset={name}"]} for name in ("mr", "r8")]
    add(**MINE | {"columns": columns, "rows": [row | {"published": ""} for row in ROWS]})
    ledger = Ledger(folder)
    for overrides, dataset, seconds in ((WORDS, "mr", 2), (WORDS, "r8", 10), (PAIRS, "mr", 30)):
        ledger.add(run_record([*overrides, f"dataset={dataset}"], cpu_seconds=seconds))
    planned = cells_of(read_reports("mine", tmp_path / "conf")["mine"], Request())
    totals = [Estimates(ledger).total(cell, cell.runs()) for cell in planned]
    assert totals == [2 * 2, 2 * 10, 2 * 30, 2 * 150]


def test_the_run_that_rows_start_from_costs_its_time_once(add, gainer_json, folder, tmp_path):
    rows = [
        {"name": "Base", "overrides": ["model=lstm"], "minutes": 100},
        {"name": "A", "overrides": ["model=hgat"], "minutes": 1, "starts_from": "Base"},
        {"name": "B", "overrides": ["model=dadgnn"], "minutes": 2, "starts_from": "Base"},
    ]
    add(**MINE | {"seeds": 1, "rows": rows})
    base, *built = cells_of(read_reports("mine", tmp_path / "conf")["mine"], Request())
    work = [Work("mine", cell, tuple(cell.runs())) for cell in built]

    def fit(minutes, finished=()):
        estimates = Estimates(Ledger(folder), finished.__contains__)
        return [each.cell.row.name for each in fitting(work, estimates, 60 * minutes)]

    assert [fit(minutes) for minutes in (100, 101, 103)] == [[], ["A"], ["A", "B"]]
    assert fit(3, finished=base.runs()) == ["A", "B"]
    only = "--only model=hgat --only model=dadgnn"
    listed = gainer_json(f"reproduce mine --dry-run {only} --record --ledger", folder)["runs"]
    assert [run["estimated_seconds"] / 60 for run in listed] == [101, 2]


@pytest.mark.parametrize("base", ["A", "Below", "Nothing"])
def test_a_row_starts_only_from_one_above_it(add, gainer, base):
    add(**MINE | {"rows": [{"name": "A", "starts_from": base}, {"name": "Below"}]})
    status, _, err = gainer("reproduce mine --dry-run")
    assert status == 2
    assert "Name a row above it" in " ".join(err.split())


@pytest.mark.parametrize("line", ["<<<<<<< HEAD", '{"table": "mine"', "[]", "3", '{"seed": 1}'])
def test_a_line_that_is_no_record_is_named(add, gainer, folder, line):
    add(**MINE)
    (folder / "mine.jsonl").write_text(f"\n{line}\n")
    status, _, err = gainer("reproduce mine --recorded --ledger", folder)
    assert status == 2
    assert "Line 2 of" in err


def test_a_record_starts_its_own_line_after_a_file_was_edited(folder):
    Ledger(folder).add(run_record(WORDS, seed=0))
    (folder / "mine.jsonl").write_text((folder / "mine.jsonl").read_text().rstrip())
    for seed in (1, 2):
        Ledger(folder).add(run_record(WORDS, seed))
    assert [line["seed"] for line in lines(folder)] == [0, 1, 2]


def test_the_pages_agree_with_the_ledger():
    assert outdated_files(read_reports("all"), Ledger(), DOCS) == [], "Run `make results`."


def test_a_new_score_outdates_its_page_and_its_picture_and_the_prose_stays(add, folder, tmp_path):
    add(group="figure", **MINE | {"notes": ["Said once."]})
    add("other", **MINE | {"title": "Other", "notes": ["Said once."]})
    every = read_reports("all", tmp_path / "conf")
    specs, ledger, docs = (
        {name: every[name] for name in ("mine", "other")},
        Ledger(folder),
        tmp_path,
    )
    record = run_record(["dataset=stc-example", *WORDS])
    ledger.add(record)
    (docs / "results.md").write_text("# Mine\n\n## The tables\n\nOld\n\n## Claims\n\nProse\n")
    write_pages(specs, ledger, docs)
    assert outdated_files(specs, ledger, docs) == []
    overview, page = (docs / "results.md").read_text(), (docs / "results" / "own.md").read_text()
    assert overview.endswith("## Claims\n\nProse\n")
    assert ("Old" in overview, page.count("Said once."), page.count("| 25.0<br>")) == (False, 1, 2)

    ledger.add(replace(record, scores={"test": {"accuracy": 0.26}}))
    names = [path.name for path in outdated_files(specs, ledger, docs)]
    assert names == ["own.md", "mine.png"]
