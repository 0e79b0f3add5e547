import csv
import io
import json
from pathlib import Path

import pytest

from gainer_cli.config.workspace import Workspace
from gainer_cli.datasets.loading import EXAMPLES
from gainer_cli.datasets.own_files import read_own_files
from gainer_cli.fitting import fit as fitting
from gainer_cli.fitting.config import FitConfig
from gainer_cli.saved.folder import write_files
from gainer_cli.tables.specs import OwnFiles


def saved(files, setting, folder):
    config = FitConfig.of([setting], Workspace(folder.parent / "outputs"))
    write_files(fitting.fit(read_own_files(files), config).model.files, folder)
    return folder


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    (tmp_path / "here").mkdir()
    monkeypatch.chdir(tmp_path / "here")


@pytest.fixture(scope="session")
def write_csv():
    def write_csv(path, header, rows):
        with Path(path).open("w", newline="", encoding="utf-8") as file:
            csv.writer(file).writerows([header.split(","), *rows] if header else rows)
        return path

    return write_csv


@pytest.fixture(scope="session")
def tickets():
    """90 (text, label) pairs in three classes."""
    with (EXAMPLES / "tickets.csv").open(encoding="utf-8") as file:
        rows = list(csv.reader(file))
    kept = ("account", "billing", "delivery")
    return [row for label in kept for row in [r for r in rows if r[1] == label][:30]]


@pytest.fixture(scope="session")
def model(tmp_path_factory, tickets, write_csv):
    """The folder of a model of the tickets. Copy it before changing it."""
    home = tmp_path_factory.mktemp("tickets")
    data = OwnFiles(write_csv(home / "data.csv", "text,label", tickets), "label", ("text",))
    return saved(data, "model=tfidf-svm", home / "model")


@pytest.fixture(scope="session")
def plus_model(tmp_path_factory, tickets, write_csv, tiny_encoder):
    """The same with gainer-plus and an encoder, which the runtime runs alone."""
    home = tmp_path_factory.mktemp("plus")
    data = OwnFiles(write_csv(home / "data.csv", "text,label", tickets), "label", ("text",))
    return saved(data, f"encoder='{tiny_encoder}'", home / "ticket-model")


@pytest.fixture
def fit(command, write_csv):
    """fit(rows, "seed=1") saves `model` in the working folder, and gives the JSON result."""

    def fit(rows, options="", header="text,label", columns="--text text --label label"):
        file = write_csv("data.csv", header, rows)
        typed = f"{columns} -o model --json model=tfidf-svm encoder=none {options}"
        result = command("fit", file, *typed.split())
        assert result.status == 0, result.err
        return json.loads(result.out) | {"err": result.err}

    return fit


@pytest.fixture
def predict(command, monkeypatch):
    """predict("model", stdin="a text") gives the result, with its `rows` as dictionaries."""

    def predict(*arguments, stdin="", status=0):
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(stdin.encode())))
        result = command("predict", *arguments)
        assert result.status == status, result.err
        result.rows = list(csv.DictReader(io.StringIO(result.out, newline="")))
        result.labels = [row["predicted"] for row in result.rows]
        return result

    return predict
