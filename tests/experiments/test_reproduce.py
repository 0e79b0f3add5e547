"""gainer reproduce, on small tables over the offline examples."""

import json
import sys
from pathlib import Path
from statistics import mean, stdev

import numpy as np
import pytest
from scipy import stats

WORDS = ["model=tfidf-svm", "pairs=false", "pieces=false"]
PAIRS = ["model=tfidf-svm", "pieces=false"]
SGR = ["model=sgr", "train.epochs=3"]
TICKETS = {"name": "Tickets", "overrides": ["dataset=stc-example"]}
GRAPH = {"name": "Graph", "overrides": ["dataset=tag-example"]}
ROWS = [
    {"name": "Words", "overrides": WORDS, "role": "baseline", "published": "50.00±1.00"},
    {"name": "Pairs", "overrides": PAIRS, "role": "proposed"},
]


@pytest.fixture
def table(add):
    def table(**changes):
        add(**{"title": "Mine", "seeds": 2, "columns": [TICKETS], "rows": ROWS} | changes)

    return table


@pytest.fixture
def cells(gainer_json):
    def cells(options="", *more, status=0):
        report = gainer_json(f"reproduce mine {options}", *more, status=status)["reports"][0]
        return {cell["row"]: cell for cell in report["cells"]}

    return cells


def folders(workspace, stage):
    return sorted((workspace.outputs / stage).glob("[!.]*"))


def test_a_cell_is_the_mean_of_the_runs_that_a_sweep_makes(table, gainer_json, workspace):
    table()
    runs = gainer_json("sweep seed=0,1", *WORDS)["runs"]
    report = gainer_json("reproduce mine")["reports"][0]
    words, pairs = report["cells"]
    scores = [run["test"]["accuracy"] for run in runs]
    assert (words["value"], words["deviation"]) == (mean(scores), stdev(scores))
    assert words["difference"] == pytest.approx(mean(scores) - 0.5)
    assert words["runs"] == [run["path"] for run in runs]
    assert len(folders(workspace, "train")) == 4
    summaries = [(cell["value"], cell["deviation"], cell["n"]) for cell in (pairs, words)]
    welch = stats.ttest_ind_from_stats(*summaries[0], *summaries[1], equal_var=False)
    assert report["comparisons"][0]["p"] == pytest.approx(welch.pvalue)


def test_changing_a_stored_score_changes_the_cell(table, cells, gainer):
    table()
    before = cells()["Words"]
    path = Path(before["runs"][0]) / "manifest.json"
    manifest = json.loads(path.read_text())
    manifest["summary"]["test"]["accuracy"] -= 0.2
    path.write_text(json.dumps(manifest))

    after = cells()["Words"]
    assert after["value"] == pytest.approx(before["value"] - 0.1)
    assert after["published"] == before["published"] == 0.5
    assert f"{100 * after['value']:.1f} ± " in gainer("reproduce mine")[1]


def test_cached_runs_nothing_and_says_what_is_lacking(table, cells, workspace):
    table()
    assert cells("--cached")["Words"]["reason"] == "not run"
    assert not folders(workspace, "preprocess")
    cells("--seeds 1 --only", "pairs=false model=tfidf-svm")
    found = cells("--cached")
    assert (found["Words"]["n"], found["Words"]["remark"]) == (1, "1 of 2 seeds")
    assert (found["Pairs"]["value"], found["Pairs"]["reason"]) == (None, "not run")
    assert len(folders(workspace, "train")) == 1


def test_dry_run_lists_the_runs_and_makes_none(table, gainer_json, workspace):
    table()
    gainer_json("eval seed=1", *WORDS)
    runs = gainer_json("reproduce mine --dry-run")["runs"]
    assert [run["status"] for run in runs] == ["not run", "cached", "not run", "not run"]
    assert len(folders(workspace, "train")) == 1
    assert not (workspace.outputs / "reports").exists()


def test_a_cell_that_cannot_run_gives_its_reason_and_no_number(table, gainer_json, workspace):
    rows = [
        {"name": "Absent", "absent": "not implemented"},
        {"name": "Elsewhere", "overrides": WORDS, "columns": []},
        {"name": "No data", "overrides": ["dataset=gcdc-yelp"]},
        {"name": "Broken", "overrides": [*WORDS, "split=few-shot", "split.shots=1000"]},
    ]
    table(rows=[row | {"published": "99.0"} for row in rows] + ROWS[1:], seeds=1)
    report = gainer_json("reproduce mine", status=1)["reports"][0]
    reasons = ["not implemented", "–", "missing data", "failed", ""]
    assert [cell["reason"] for cell in report["cells"]] == reasons
    assert [cell["value"] is None for cell in report["cells"]] == [True] * 4 + [False]
    notes = " ".join(report["notes"])
    assert "data/gcdc/Yelp_train.csv is missing" in notes
    assert "split.shots=1000" in notes
    assert str(workspace.data_dir) not in notes


def test_a_heavy_row_runs_on_the_cpu_once_its_time_is_stated(table, cells, gainer, gainer_json):
    table(rows=[{"name": "Heavy", "overrides": WORDS, "gpu": True, "minutes": 45}], seeds=1)
    assert "device=cuda" in gainer_json("reproduce mine --gpu --dry-run")["runs"][0]["overrides"]
    assert cells("--quick")["Heavy"]["reason"] == "not run"
    assert "mine, Heavy / Tickets: about " in gainer("reproduce mine")[2]
    assert cells("--cached")["Heavy"]["value"] == cells("--gpu device=cpu")["Heavy"]["value"] > 0.5


def test_the_vectors_file_reaches_only_the_rows_that_ask(table, cells, gainer_json, tmp_path):
    rows = [
        {"name": "Own", "overrides": SGR},
        {"name": "File", "overrides": [*SGR, "vectors=glove"]},
    ]
    table(rows=rows, seeds=1)
    words = ["my", "the", "i", "to", "order", "refund", "password", "account"]
    vectors = np.random.default_rng(0).normal(size=(len(words), 4))
    file = tmp_path / "vectors.txt"
    file.write_text(
        "".join(f"{w} {' '.join(map(str, v))}\n" for w, v in zip(words, vectors, strict=True))
    )
    assert cells()["File"]["reason"] == "missing data"
    found = cells("--vectors", file)
    assert found["Own"]["runs"] == [gainer_json("eval", *SGR)["path"]]
    assert found["File"]["runs"] == [gainer_json("eval", *SGR, "--vectors", file)["path"]]


def test_tune_takes_the_best_validation_score_and_tests_only_that(
    table, gainer, gainer_json, workspace
):
    grid = [0.02, 0.05, 0.3]
    row = {"name": "SGR", "overrides": SGR, "tune": True}
    table(rows=[row], columns=[GRAPH], tau_grid=grid, seeds=1)
    for tau, score in zip(grid, [0.2, 0.1, 0.9], strict=True):
        run = gainer_json(f"train dataset=tag-example tau={tau}", *SGR)
        path = Path(run["path"]) / "manifest.json"
        manifest = json.loads(path.read_text())
        manifest["summary"]["validation"]["accuracy"] = score
        path.write_text(json.dumps(manifest))

    result = gainer_json("reproduce mine --tune")
    assert result["tuned"][0]["tau"] == 0.3
    assert "tau=0.3" in result["reports"][0]["cells"][0]["overrides"]
    assert (len(folders(workspace, "train")), len(folders(workspace, "eval"))) == (3, 1)
    assert "  tag-example: {tau: 0.3}" in gainer("reproduce mine --tune")[1]


def test_best_of_is_chosen_on_validation_whatever_the_test_score(table, cells, gainer_json):
    table(rows=[{"name": "Any"}], columns=[TICKETS | {"best_of": [WORDS, PAIRS]}], seeds=1)
    for overrides, validation, test in ((WORDS, 0.1, 0.99), (PAIRS, 0.9, 0.25)):
        run = gainer_json("eval", *overrides)
        for folder, part, score in (
            (run["run"], "validation", validation),
            (run["path"], "test", test),
        ):
            manifest = json.loads((Path(folder) / "manifest.json").read_text())
            manifest["summary"][part]["accuracy"] = score
            (Path(folder) / "manifest.json").write_text(json.dumps(manifest))
    cell = cells()["Any"]
    assert (cell["value"], cell["remark"]) == (0.25, "tfidf-svm, best of 2")


def test_folds_give_the_spread_and_are_named(table, cells, gainer_json):
    folds = [*WORDS, "split=kfold", "split.folds=3"]
    rows = [
        {"name": "SVM", "overrides": folds},
        {"name": "Majority", "overrides": folds, "reads": "majority"},
    ]
    table(rows=rows, seeds=1)
    found, run = cells(), gainer_json("eval", *folds)
    assert (found["SVM"]["over"], len(found["SVM"]["runs"])) == ("folds", 3)
    assert found["SVM"]["deviation"] == pytest.approx(run["test"]["accuracy_std"])
    assert found["Majority"]["value"] == pytest.approx(run["majority"]["accuracy"])


@pytest.mark.parametrize(("name", "suffix"), [("markdown", "md"), ("latex", "tex"), ("csv", "csv")])
def test_stdout_holds_the_chosen_format_and_nothing_else(table, gainer, workspace, name, suffix):
    table()
    out = gainer(f"reproduce mine --cached --format {name}")[1]
    assert "Words" in out
    assert out.strip() == (workspace.outputs / "reports" / f"mine.{suffix}").read_text().strip()


def test_quick_is_marked_and_kept_apart(table, gainer_json, workspace):
    table(quick=["split.label_share=0.5"])
    report = gainer_json("reproduce mine --quick")["reports"][0]
    assert report["title"] == "Mine (quick look)"
    assert [cell["n"] for cell in report["cells"]] == [1, 1]
    assert "split.label_share=0.5" in report["cells"][0]["overrides"]
    assert not (workspace.outputs / "reports" / "mine.csv").exists()


def test_a_quick_look_leaves_out_long_rows_and_ends_with_its_minutes(table, cells, monkeypatch):
    table(
        rows=[{"name": "Long", "overrides": SGR, "minutes": 2}, {"name": "A", "overrides": WORDS}]
    )
    with monkeypatch.context() as patch:
        patch.setattr("gainer_cli.experiments.reproduce.QUICK_MINUTES", 1e-6)
        assert [cell["n"] for cell in cells("--quick").values()] == [0, 0]
    assert [cell["n"] for cell in cells("--quick").values()] == [0, 1]


@pytest.mark.parametrize("option", ["", "--dry-run"])
def test_what_cannot_be_had_is_listed_before_any_run(table, gainer, monkeypatch, option):
    rows = [
        {"name": "File", "overrides": [*SGR, "vectors=glove"]},
        {"name": "Package", "overrides": [*SGR, "vectors=spacy", "vectors.spacy_model=absent"]},
        {"name": "Fine", "overrides": WORDS},
    ]
    table(rows=rows)
    monkeypatch.setattr("gainer_cli.experiments.runs.run_all", lambda *_: sys.exit(7))
    status, _, err = gainer(f"reproduce mine {option}")
    assert status == (0 if option else 7) and "Fine" not in err
    assert "File (mine) will lack data. vectors=glove needs a file. Name a GloVe" in err
    assert "Package (mine) will lack data." in err


def test_a_quick_look_shows_no_gap_to_the_paper(table, cells, gainer):
    table()
    assert cells("--quick")["Words"]["difference"] is None
    assert "paper 50.00" not in gainer("reproduce mine --quick")[1]
    assert "paper 50.00" in gainer("reproduce mine --cached")[1]


def test_statistics_count_the_data(table, gainer_json):
    measures = ["rows", "train_rows", "test_rows", "classes"]
    columns = [{"name": measure, "measure": measure} for measure in measures]
    table(
        kind="statistics", columns=columns, rows=[{"name": "Tickets", "overrides": WORDS}], seeds=1
    )
    found = gainer_json("reproduce mine")["reports"][0]["cells"]
    assert [cell["value"] for cell in found] == [600, 480, 120, 6]


def test_memory_is_that_of_a_fresh_process_and_is_kept(table, cells, gainer_json):
    table(kind="memory", measures=["memory_bytes"], rows=ROWS[1:], seeds=1)
    ballast = np.ones(2**30, np.uint8)
    cell = cells()["Pairs"]
    assert 2**24 < cell["value"] < ballast.nbytes
    assert cells("--cached")["Pairs"]["value"] == cell["value"]
    assert len(gainer_json("list runs")["runs"]) == 1


def test_a_radius_figure_holds_every_linked_node_once(table, gainer_json):
    rows = [{"name": "SGR", "overrides": ["dataset=tag-example", "model=sgr"]}]
    table(
        group="figure",
        kind="radii",
        measures=["radius"],
        columns=[{"name": "degree"}],
        rows=rows,
        seeds=1,
    )
    report = gainer_json("reproduce mine")["reports"][0]
    radius = np.load(Path(gainer_json("compute-radius task=tag")["path"]) / "radius.npy")
    graph = np.load(Path(gainer_json("build-graph task=tag")["path"]) / "adjacency.npz")
    degree = np.diff(graph["indptr"])
    assert sum(cell["n"] for cell in report["cells"]) == (degree > 0).sum()
    two = next(cell for cell in report["cells"] if cell["column"] == "2")
    assert two["value"] == pytest.approx(radius[degree == 2].mean())


def test_markdown_replaces_its_own_section_and_keeps_the_others(table, gainer, tmp_path):
    columns = [
        {"name": share, "x": share, "overrides": [f"split.label_share={share}"]}
        for share in (0.5, 1)
    ]
    table(group="figure", title="Mine", columns=columns, rows=ROWS[1:], seeds=1)
    document = tmp_path / "docs" / "results.md"
    assert gainer("reproduce mine --cached --markdown", document)[0] == 0
    assert "No finished run" in document.read_text()
    assert "|" not in document.read_text()

    before, after = "# My summary\n\n## Same\n\nOne\n\n", "\n\n## Same\n\nTwo\n"
    document.write_text(f"{before}## Mine\n\nAn old table{after}")
    gainer("reproduce mine --cached --markdown", document)
    assert document.read_text() == f"{before}## Mine\n\nAn old table{after}"

    gainer("reproduce mine --markdown", document)
    text = document.read_text()
    assert text.startswith(f"{before}## Mine\n\n![Mine](results-figures/mine.png)")
    assert text.endswith(f"</sub>{after}")
    assert 'Made by "gainer reproduce mine"' in text
    assert ("An old table" in text, str(tmp_path) in text) == (False, False)
    assert (document.parent / "results-figures" / "mine.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("command", "changes", "message"),
    [
        ("mien", {}, "Nearest: mine"),
        ("mine seed=3", {}, "--seeds N"),
        ("mine model=sgr", {}, "--only model=sgr"),
        ("mine tua=0.1", {}, "Unknown key 'tua'"),
        ("mine tau=0.1,0.2", {}, "names several values"),
        ("mine launcher.cpus=1", {}, "Add --launcher slurm"),
        ("mine --budget 0", {}, "minutes above 0"),
        ("mine --budget nan", {}, "minutes above 0"),
        ("mine --budget 1 --tune", {}, "does not go with --tune"),
        ("mine --record", {}, "--ledger FOLDER"),
        ("mine --record tau=0.2", {}, "does not go with tau=0.2"),
        ("mine --record --quick", {}, "does not go with --quick"),
        ("mine --recorded tau=0.2", {}, "as it is"),
        ("mine --recorded --ledger nowhere", {}, "not a folder"),
        ("mine --check tau=0.2", {}, "as they were"),
        ("mine --check", {}, "no run of these cells"),
        ("mine --anew", {}, "Add --record"),
        ("mine --recorded --pages docs", {}, "reproduce all"),
        ("mine --markdown .", {}, "not a Markdown file"),
        ("mine", {"rows": [{"name": "A", "published": "1 2"}]}, "has 2 published figures"),
        ("mine", {"rows": [{"name": "A"}, {"name": "A"}]}, "More than one row"),
        ("mine", {"rows": [{"name": "A", "tune": True}]}, "Add a tau_grid"),
        ("mine", {"measures": ["acuracy"]}, "Nearest: accuracy"),
        ("mine", {"rows": [{"name": "A", "columns": ["Tikets"]}]}, "Nearest: Tickets"),
        ("mine", {"seeds": 0}, "mine.yaml: seeds=0"),
    ],
)
def test_a_mistake_gives_one_message_before_any_work(
    table, gainer, workspace, command, changes, message
):
    table(**changes)
    status, out, err = gainer(f"reproduce {command}")
    assert (status, out) == (2, "")
    assert message in err
    assert not workspace.outputs.exists()
