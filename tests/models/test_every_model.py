"""What every model in conf/model/ must do, on each task that it runs."""

import csv
from itertools import product

import numpy as np
import pytest

from gainer_cli.config.catalog import options, read_yaml
from gainer_cli.config.compose import compose
from gainer_cli.config.user_data import UserData
from gainer_cli.config.workspace import Workspace
from gainer_cli.models import registry
from gainer_cli.stages.evaluate import evaluate
from gainer_cli.stages.pipeline import open_task
from gainer_cli.stages.train import setup_of, train

RUNS = [(name, task) for name, path in options("model").items() for task in read_yaml(path)["runs"]]
SMALL = "graph.min_count=1 vectors.size=16 max_radius=4 text_head.hidden=32 text_head.dropout=0.2"
SMALL += " graph.tagger=null"
BRIEF = "train.lr=0.01 train.batch_size=0 train.patience=0 train.validate_every=5"
QUICKER = {"gcn_epochs": 20, "gcn_hidden": 16, "folds": 2}

ROWS = 90
# Each class spells its words with its own letters, so that even a random encoder tells them apart.
WORDS = [["".join(w) for w in product(letters, repeat=3)] for letters in ("bc", "gh", "xz")]
STRANGE = ["", " ?! ", "qqq wwww", "新手机", "bbb", "ggh xxz qqq. " * 6]


def planted(task):
    """Three classes with their own words and edges. Row 0 is empty, and rows 0 to 5 isolated."""
    rng = np.random.default_rng(0)

    def sentence(label):
        return " ".join([*rng.choice(WORDS[label], 6), rng.choice(["moon", "noon"])]) + "."

    sentences = 5 if task == "coherence" else 1
    texts = [" ".join(sentence(row % 3) for _ in range(sentences)) for row in range(ROWS)]
    edges = [(row, row + step) for step in (3, 12) for row in range(6, ROWS - step)]
    return ["", "unheard", *texts[2:]], edges


def unlinked(task):
    """No two words meet, no document has a subgraph, and the only edge is a loop."""
    return ["", *(f"word{row}" for row in range(1, 30))], [(0, 0)]


def write(path, header, rows):
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([header, *rows])
    return path


@pytest.fixture(scope="module")
def task_on(tmp_path_factory, tiny_encoder):
    folder = tmp_path_factory.mktemp("every-model")

    def task_on(problem, model, task, more, mislabel=()):
        texts, edges = problem(task)
        labels = [(row + (row in mislabel)) % 3 for row in range(len(texts))]
        rows = [(row, text, "" if row % 10 == 9 else labels[row]) for row, text in enumerate(texts)]
        table = write(folder / "rows.csv", ["id", "text", "label"], rows)
        graph = {"id": "id", "edges": write(folder / "edges.csv", ["source", "target"], edges)}
        data = UserData(table, "label", ("text",), **(graph if task == "tag" else {}))
        workspace = Workspace(folder / "outputs", folder / "data", None, user_data=data)
        settings = f"model={model} task={task} {SMALL} {BRIEF} {more}".split()
        declared = read_yaml(options("model")[model])
        settings += [f"{key}={value}" for key, value in QUICKER.items() if key in declared]
        encoder = [f"encoder='{tiny_encoder}'", "encoder.precision=float32"]
        return open_task(compose(settings + encoder, workspace), workspace)

    return task_on


def loaded(task, run):
    model = registry.create(setup_of(task))
    model.load(run.child("model"))
    return model


def assert_finite_everywhere(task, model):
    logits = model.predict(task.all_items)
    assert logits.shape == (len(task.all_items), 3) and np.isfinite(logits).all()


@pytest.mark.parametrize(("name", "task_name"), RUNS)
def test_every_model(task_on, name, task_name):
    task = task_on(planted, name, task_name, "train.epochs=25")
    run = train(task)
    assert evaluate(task, run).summary["test"]["accuracy"] > 0.8

    # The run recorded these logits before the model was saved.
    model, validation = loaded(task, run), task.all_items.take(task.rows.validation)
    np.testing.assert_allclose(model.predict(validation), run.get("validation_logits"), atol=1e-4)
    assert_finite_everywhere(task, model)

    if not task.config.model.transductive:
        to_items = task.new_items(task.config, setup_of(task).parts)
        texts = [*validation.texts[:3], *STRANGE]
        together = model.predict(to_items(texts))
        alone = np.vstack([model.predict(to_items([text])) for text in texts])
        assert np.isfinite(together).all()
        np.testing.assert_allclose(alone, together, atol=1e-3)
        np.testing.assert_allclose(alone[:3], run.get("validation_logits")[:3], atol=1e-3)

    # With no validation rows either, as in the last step of `gainer fit`.
    task = task_on(unlinked, name, task_name, "train.epochs=2 split=all")
    assert_finite_everywhere(task, loaded(task, train(task)))


def learnt(task):
    run = train(task)
    return run.digest, loaded(task, run).predict(task.all_items).tolist()


@pytest.mark.parametrize(
    ("name", "task_name", "more"),
    [(*run, "") for run in RUNS] + [("sgr", "tag", f"radius={rule}") for rule in options("radius")],
)
def test_no_test_label_reaches_training(task_on, name, task_name, more):
    # A stratified split would move with the labels.
    settings = (planted, name, task_name, f"train.epochs=2 split.stratified=false {more}")
    task = task_on(*settings)
    expected, rows = learnt(task), task.rows
    relabelled = task_on(*settings, mislabel=rows.test)
    changed = relabelled.dataset.labels != task.dataset.labels
    assert np.flatnonzero(changed).tolist() == rows.test.tolist() == relabelled.rows.test.tolist()
    assert learnt(relabelled) == expected


def test_a_training_label_would_be_noticed(task_on):
    settings = (planted, "sgr", "stc", "train.epochs=2 split.stratified=false")
    task = task_on(*settings)
    expected = learnt(task)
    assert learnt(task_on(*settings, mislabel=task.rows.train[:1])) != expected
