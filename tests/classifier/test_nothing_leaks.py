import json
import os
import re
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from gainer_cli.artifacts.hashing import files_under
from gainer_cli.datasets.loading import EXAMPLES

KEPT = Path(__file__).parent
SECRETS = (b"zanzibar", b"qxj", b"acme")


@pytest.fixture
def rows(tickets):
    return [(f"{text} zanzibar qxj", "Acme", label) for text, label in tickets[::3]]


def contents(folder):
    return b"".join(file.read_bytes() for file in files_under(Path(folder)).values()).lower()


def wheel_contents(command, folder):
    wheel = zipfile.ZipFile(
        json.loads(command("export", folder, "-o", "dist", "--json").out)["path"]
    )
    return b"".join(wheel.read(name) for name in wheel.namelist() if "/model/" in name).lower()


@pytest.mark.parametrize("options", ["model=gainer-plus --features firm", "model=tfidf-svm"])
def test_no_word_of_the_users_is_readable_in_a_model_or_a_wheel(fit, command, rows, options):
    assert "vocabulary" not in fit(rows, f"{options} split=all", "text,firm,label")["err"]
    saved = contents("model") + (wheel_contents(command, "model") if "plus" in options else b"")
    assert b"billing" in saved and not [word for word in SECRETS if word in saved]
    assert not json.loads(command("inspect", "model", "--json").out)["holds_words"]


def test_nor_in_a_model_of_a_graph(command):
    typed = ["--edges", EXAMPLES / "citations.csv", "--id", "id", "--text", "text", "-o", "model"]
    command("fit", EXAMPLES / "papers.csv", *typed, "--label", "label", "model=sgr", "split=all")
    assert "network" in (EXAMPLES / "papers.csv").read_text() and Path("model/about.json").exists()
    assert b'"network"' not in contents("model")


def test_nor_in_the_wheel_of_an_older_model(command):
    old = KEPT / "format-version-2/tags"
    assert b"parcel" in contents(old) and b"parcel" not in wheel_contents(command, old)


def test_a_model_whose_graph_is_its_vocabulary_says_so(fit, command, rows):
    result = fit(rows, "model=induct-gcn split=all train.epochs=1", "text,firm,label")
    assert "vocabulary is readable" in result["err"] and b"zanzibar" in contents("model")
    assert json.loads(command("inspect", "model", "--json").out)["holds_words"]


def test_outputs_are_no_more_readable_than_the_input_and_stay_out_of_git(fit, rows, workspace):
    Path("data.csv").touch(0o600)
    fit(rows, "split=all", "text,firm,label")
    copies = [f for f in files_under(workspace.outputs).values() if b"zanzibar" in f.read_bytes()]
    assert copies and not [file for file in copies if file.stat().st_mode & 0o077]
    shipped = {path.stat().st_mode for path in Path("model").rglob("*") if path.is_dir()}
    assert shipped == {Path().stat().st_mode}
    assert not untracked(workspace.outputs.parent, "outputs")


def test_in_a_folder_of_the_users_only_the_artifacts_are_ignored(fit, rows):
    Path("train").mkdir()
    for name in ("train/mine.csv", ".gitignore"):
        Path(name).write_text("mine")
    fit(rows, "split=all --outputs .", "text,firm,label")
    left = {name for name in untracked(Path(), ".") if not name.startswith("model/")}
    assert left == {".gitignore", "data.csv", "train/mine.csv"}


def untracked(repository, folder):
    subprocess.run(["git", "init", "-q", repository], check=True)
    typed = ["git", "-C", repository, "ls-files", "--others", "--exclude-standard", folder]
    return subprocess.check_output(typed, text=True).split()


def test_predicting_writes_no_file_of_its_own(plus_model, tmp_path):
    """ONNX Runtime's telemetry would store a device id in the home folder."""
    (home := tmp_path / "home").mkdir()
    own = {name: value for name, value in os.environ.items() if not re.match("ORT_|XDG_|CI$", name)}
    own |= {"HOME": str(home), "TMPDIR": str(home)}
    script = """
import os, sys
class Watcher:
    def find_spec(self, name, *_):
        assert name != "onnxruntime" or os.environ["ORT_DISABLE_TELEMETRY"] == "1"
sys.meta_path.insert(0, Watcher())
from gainer_cli.cli.main import main
main()
"""
    typed = [sys.executable, "-c", script, "predict", plus_model]
    assert subprocess.run(typed, input=b"late", env=own, check=True, capture_output=True).stdout
    assert not list(home.iterdir()) and not list(Path().iterdir())


@pytest.mark.parametrize("name", ["encoder", "graph"])
def test_nor_does_a_model_that_runs_on_torch(predict, monkeypatch, name):
    import sentence_transformers  # noqa: F401, as its imports make folders of their own

    folder = KEPT / "format-version-1"
    options = ["--edges", folder / "graph-new-edges.csv"] if name == "graph" else []
    monkeypatch.setattr("tempfile.tempdir", "/no/such/folder")
    assert predict(folder / name, folder / f"{name}-predictions.csv", *options).rows
