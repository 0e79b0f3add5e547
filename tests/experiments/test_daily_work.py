"""Own splits, the measure, ranks, paired tests, search and tracking."""

import csv
import json

import numpy as np
import pytest
from scipy.stats import ttest_rel
from sklearn.metrics import roc_auc_score

from gainer_cli import GainerClassifier
from gainer_cli.config.compose import compose
from gainer_cli.config.overrides import Interval, search_space
from gainer_cli.datasets.loading import EXAMPLES
from gainer_cli.reports.significance import paired_test
from gainer_cli.runtime.answering import softmax

QUICK = ("dataset=tag-example", "train.epochs=12", "train.patience=0")


def result_of(command, *arguments):
    done = command(*arguments, "--json")
    assert done.status == 0, done.err
    return json.loads(done.out)


def test_own_splits_hold_in_fit_in_the_stages_and_in_python(command, tmp_path):
    with (EXAMPLES / "tickets.csv").open(encoding="utf-8") as file:
        rows = list(csv.reader(file))[1::4]
    parts = ["train", "Train ", "dev", "TEST", ""]
    table = [(*row, parts[n % 5], parts[(n + 1) % 5]) for n, row in enumerate(rows)]
    with (file := tmp_path / "data.csv").open("w", newline="", encoding="utf-8") as out:
        csv.writer(out).writerows([("text", "label", "a", "b"), *table])
    typed = ("--text", "text", "--label", "label", "model=tfidf-svm", "--split", "a")
    one = result_of(command, "eval", "--file", file, *typed)
    with open(f"{one['path']}/predictions.csv", encoding="utf-8") as tested:  # noqa: PTH123
        assert [row["text"] for row in csv.DictReader(tested)] == [row[0] for row in rows[3::5]]
    both = result_of(command, "eval", "--file", file, *typed, "--split", "b")
    assert both["folds"][0]["test"] == one["test"] and both["test"]["n"] == 60

    fitted = result_of(command, "fit", file, *typed, "--split", "b", "-o", tmp_path / "model")
    assert fitted["validation"]["accuracy"] == pytest.approx(both["test"]["accuracy"])
    texts, labels, first, _ = zip(*table, strict=True)
    classifier = GainerClassifier("tfidf-svm").fit(texts, labels, split=first)
    assert classifier.held_back_.index.tolist() == list(range(3, 150, 5))
    refused = command("eval", "--file", file, *typed[:-1], "label")
    assert refused.status == 2 and "Write train, validation or test" in refused.err


def test_the_measure_picks_the_epoch_and_is_scikit_learns(run):
    assert compose(["dataset=minesweeper", "model=sage"]).train.monitor == "roc_auc"
    assert compose(["dataset=minesweeper", "train.monitor=accuracy"]).train.monitor == "accuracy"
    typed = "dataset=tag-example model=mlp train.epochs=25 train.lr=0.3 train.patience=0"
    results = {m: run("eval", f"{typed} measure={m}") for m in ("roc_auc", "macro_f1", "accuracy")}
    for measure in ("macro_f1", "accuracy"):
        assert results[measure]["validation"][measure] == max(
            each["validation"][measure] for each in results.values()
        )
    assert results["roc_auc"]["choices"] != results["accuracy"]["choices"]
    folder = results["roc_auc"]["path"]
    labels, logits = np.load(f"{folder}/labels.npy"), np.load(f"{folder}/scores/logits.npy")
    probabilities = softmax(logits / results["roc_auc"]["temperature"])
    expected = roc_auc_score(labels, probabilities, multi_class="ovr")
    assert results["roc_auc"]["test"]["roc_auc"] == pytest.approx(expected)


def test_the_paired_test_is_scipys_with_bonferronis_rule():
    first, second = [0.81, 0.74, 0.9, 0.66, 0.78], [0.8, 0.72, 0.885, 0.655, 0.76]
    found, expected = paired_test(first, second, 3), ttest_rel(first, second)
    assert found.p_value == pytest.approx(3 * expected.pvalue)
    assert found.interval == pytest.approx(list(expected.confidence_interval(1 - 0.05 / 3)))
    assert paired_test(first, first, 1) is paired_test([0.5], [0.4], 1) is None


def test_a_sweep_ranks_and_pairs_within_each_data_set(command):
    typed = ("sweep", *QUICK[1:], "model=sgr", "dataset=tag-example,coherence-example")
    result = result_of(command, *typed, "train.lr=0.0001,0.05", "seed=0,1,2", "split=random")
    assert result["best"] is None and len(result["rankings"]) == 2
    for ranking in result["rankings"]:
        best, other = (g for g in result["groups"] if g["dataset"] == ranking["dataset"])
        assert best == ranking["best"]
        assert best["validation"]["accuracy"] >= other["validation"]["accuracy"]
        gap = other["test"]["accuracy"] - best["test"]["accuracy"]
        assert other["against_best"]["difference"] == pytest.approx(gap)


def test_ranges_are_hydras():
    typed = ["a=interval(1e-4,1e-1)", "b=interval(0,0.5)", "c=int(interval(2,9))", "d=x,y"]
    assert search_space([*typed, "e=tag(log,interval(1,5))"]) == {
        "a": Interval(1e-4, 0.1, True, False),
        "b": Interval(0, 0.5, False, False),
        "c": Interval(2, 9, False, True),
        "d": ["d=x", "d=y"],
        "e": Interval(1, 5, True, False),
    }


def test_a_search_prunes_resumes_tests_once_and_is_tracked(command, workspace, tmp_path):
    typed = ("sweep", *QUICK, "model=mlp,sgc", "train.lr=interval(1e-5,1e-1)")
    assert "--trials N" in command(*typed).err
    begun = result_of(command, *typed, "--trials", 4)["trials"]
    for folder in (workspace.outputs / "eval").glob("*-*/"):
        folder.rename(tmp_path / folder.name)
    made = {path: path.stat().st_mtime for path in workspace.outputs.glob("train/*/manifest.json")}
    uri = f"sqlite:///{tmp_path}/mlflow.db"
    result = result_of(command, *typed, "--trials", 9, "--track", uri)
    trials, (run,) = result["trials"], result["runs"]
    assert trials[:4] == begun and made == {path: path.stat().st_mtime for path in made}
    pruned = [each for each in trials if each["state"] == "pruned"]
    assert pruned and {each["epochs"] for each in pruned} == {3}
    winner = max((each for each in trials if each["validation"]), key=lambda t: t["validation"])
    assert result["best"]["overrides"] == winner["overrides"]
    assert len(list(workspace.outputs.glob("eval/*/manifest.json"))) == 1

    from mlflow import MlflowClient

    client = MlflowClient(uri)
    records = client.search_runs([client.get_experiment_by_name("gainer").experiment_id])
    (tested,) = (each for each in records if "test/accuracy" in each.data.metrics)
    assert len(records) == 9 and tested.data.metrics["test/accuracy"] == run["test"]["accuracy"]
    assert f"train.lr={tested.data.params['train.lr']}" in winner["overrides"]
    assert len(client.get_metric_history(tested.info.run_id, "curve/loss")) == 12

    listed = result_of(command, "list", "runs", "model=mlp", "train.epochs=3,4")["runs"]
    assert len(listed) == sum("model=mlp" in each["overrides"] for each in trials)
    assert {key for each in listed for key in each["settings"]} == {"train.lr"}
    assert command("list", "runs", "train.rl=1").status == 2
