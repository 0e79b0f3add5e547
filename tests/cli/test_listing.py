import json
import shutil
from pathlib import Path

import pytest

# Written by gainer 0.1.0. It must stay readable, so never write it anew.
VERSION_1 = Path(__file__).parent / "format-version-1"


@pytest.fixture
def listed(command):
    return lambda what, *more: json.loads(command("list", what, "--json", *more).out)[what]


def test_data_sets_say_where_they_come_from(listed, command):
    sources = {entry["name"]: entry["from"] for entry in listed("datasets")}
    expected = {"stc-example": "built in", "mr": "download", "stops2": "your files"}
    assert expected.items() <= sources.items()
    assert "stc-example" in command("list", "datasets").out


def test_models_say_which_tasks_they_run(listed, command):
    models = {entry["name"]: entry for entry in listed("models")}
    assert models["ngr"]["tasks"] == ["stc", "tag", "coherence"]
    assert models["ngr"]["transductive"] == ["tag"]
    assert "stc, tag, coherence" in command("list", "models").out


def test_a_run_is_listed_with_the_scores_that_it_has(listed, command, run):
    assert command("list", "runs").out == "There are no runs yet.\n"
    trained = run("train", "model=tfidf-svm seed=3 c=[1]")
    (entry,) = listed("runs")
    assert (entry["seed"], entry["test"]) == (3, None)
    assert entry["validation"] == trained["validation"]["accuracy"]
    tested = run("eval", "model=tfidf-svm seed=3 c=[1]")["test"]["accuracy"]
    assert f"{100 * tested:.1f}%" in command("list", "runs").out


def test_a_run_in_format_version_1_is_still_listed(listed):
    (entry,) = listed("runs", "--outputs", VERSION_1)
    assert entry["run"].startswith("file-tfidf-svm-")
    assert (entry["seed"], entry["validation"], entry["test"]) == (1, 1.0, 1.0)


def test_a_damaged_run_is_named_and_the_rest_is_listed(command, workspace):
    shutil.copytree(VERSION_1, workspace.outputs)
    next(workspace.outputs.glob("eval/*/predictions.csv")).unlink()
    result = command("list", "runs")
    assert result.status == 0 and "is damaged" in result.err and "file-tfidf-svm" in result.out
