import numpy as np
import pytest
from sklearn.preprocessing import normalize

from gainer_cli import GainerNodeClassifier
from gainer_cli.config.compose import compose
from gainer_cli.errors import InputError
from gainer_cli.models import registry
from gainer_cli.pipeline import open_task
from gainer_cli.stages.train import setup_of, train
from gainer_cli.tables.specs import OwnFiles

FEW_SHOT = "model=gainer-plus split=few-shot split.shots=5 split.validation_shots=5 split.pool=0.5"


def opened(workspace, overrides):
    return open_task(compose(overrides.split(), workspace), workspace)


def test_the_graph_holds_the_training_and_pool_texts_and_no_others(workspace):
    task = opened(workspace, FEW_SHOT)
    in_graph = task.graph.get("rows")
    assert sorted(in_graph) == sorted([*task.rows.train, *task.rows.unlabelled])
    assert (len(in_graph), len(task.rows.test)) == (30 + 270, 270)


def test_a_new_text_is_smoothed_as_the_dense_equation_says(workspace):
    task = opened(workspace, FEW_SHOT)
    model = registry.create(setup_of(task))
    model.load(train(task).child("model"))
    views = model.scorer.view(task.all_items.take(task.rows.test[:20]).tokens, None)

    graph, radius = model.setup.parts["graph"], model.setup.parts["radii"].get("radius")
    x = graph.get("features")
    looped = graph.get("adjacency").toarray() + np.eye(len(x))
    a = looped / np.sqrt(np.outer(looped.sum(1), looped.sum(1)))
    hops = np.stack([np.linalg.matrix_power(a, hop) @ x for hop in range(radius.max() + 1)])
    smoothed = np.stack([hops[: r + 1, j].mean(0) for j, r in enumerate(radius)])
    nearest, cosines = views.found.rows, views.own @ x.T
    np.testing.assert_allclose(views.found.cosines, -np.sort(-cosines)[:, :10], atol=1e-3)
    np.testing.assert_allclose(
        views.found.cosines, np.take_along_axis(cosines, nearest, 1), atol=1e-3
    )
    r = radius[nearest].mean(1, keepdims=True)
    expected = normalize((views.own + r * smoothed[nearest].mean(1)) / (1 + r))
    assert len(set(radius)) > 1
    np.testing.assert_allclose(views.smoothed, expected, atol=1e-3)


def test_five_labels_a_class_and_a_pool_beat_the_svm(run):
    def accuracy(settings):
        runs = [run("eval", f"{FEW_SHOT} {settings} seed={seed}") for seed in range(3)]
        return np.mean([each["test"]["accuracy"] for each in runs])

    assert accuracy("") > accuracy("model=tfidf-svm")


def test_refit_adds_the_validation_rows_but_is_scored_on_them_before(run):
    settings = "model=gainer-plus split.validation=0.7"
    once, twice = run("eval", settings), run("eval", f"{settings} refit=true")
    assert twice["validation"] == once["validation"]
    assert twice["test"]["accuracy"] > once["test"]["accuracy"] + 0.05


def test_refit_is_refused_where_the_graph_lacks_the_validation_rows(run):
    with pytest.raises(InputError, match="refit=false"):
        run("train", "model=induct-gcn refit=true")


def planted(tmp_path, informative):
    rng = np.random.default_rng(0)
    labels = np.arange(600) % 2
    x = labels * (6 if informative == "features" else 1) + rng.normal(size=600)
    source, target = rng.integers(600, size=(2, 6000))
    kept = labels[source] == labels[target] if informative == "edges" else slice(None)
    nodes, edges = tmp_path / "nodes.csv", tmp_path / "edges.csv"
    nodes.write_text("id,x,y\n" + "".join(f"{i},{x[i]},{labels[i]}\n" for i in range(600)))
    pairs = zip(source[kept], target[kept], strict=True)
    edges.write_text("source,target\n" + "".join(f"{a},{b}\n" for a, b in pairs))
    return OwnFiles(nodes, "y", id="id", edges=edges, features=("x",))


@pytest.mark.parametrize("informative", ["features", "edges"])
def test_nodes_follow_whichever_of_features_and_edges_tells(run, tmp_path, informative):
    own = planted(tmp_path, informative)
    assert run("eval", "model=gainer-plus train.epochs=60", files=own)["test"]["accuracy"] > 0.95


@pytest.mark.parametrize("informative", ["features", "edges"])
def test_a_large_graph_trains_in_batches_from_files(run, tmp_path, monkeypatch, informative):
    monkeypatch.setattr("gainer_cli.sparse.mapped.LARGE_BYTES", 1000)
    monkeypatch.setattr("gainer_cli.models.plus.nodes.MOST_NODES", 599)
    own = planted(tmp_path, informative)
    result = run("eval", "model=gainer-plus train.batch_size=32", files=own)
    assert result["test"]["accuracy"] > 0.95 and result["choices"]["graph_epochs"] <= 50


def test_many_labels_train_in_batches_on_sparse_words_and_spread(tmp_path, monkeypatch):
    """Chains of four nodes share a class, which the words tell in half of the chains only."""
    monkeypatch.setattr("gainer_cli.models.plus.nodes.MANY_NODES", 799)
    monkeypatch.setattr("gainer_cli.models.plus.nodes.MANY_LABELS", 300)
    rng, nodes = np.random.default_rng(0), np.arange(800)
    truth, hidden = rng.integers(3, size=200).repeat(4), nodes % 4 == 1
    texts = [f"word{c} thing" if n < 400 else "thing" for n, c in enumerate(truth)]
    pairs = [(n, n + 1) for n in nodes if n % 4 != 3]
    fitted = GainerNodeClassifier(overrides=["split=random"])
    fitted.fit(pairs, np.where(hidden, None, truth), X=texts).save(tmp_path / "model")
    assert GainerNodeClassifier.load(tmp_path / "model").score(hidden, truth[hidden]) > 0.95


def test_with_radius_zero_nodes_gain_nothing_from_the_edges(run, tmp_path):
    """Two unit normals whose means are 1 apart can be told apart 69% of the time."""
    settings = "model=gainer-plus train.epochs=60 radius=fixed radius.hops=0"
    own = planted(tmp_path, "edges")
    scores = run("eval", settings, files=own)["test"]
    assert scores["accuracy"] == pytest.approx(0.69, abs=0.1)
    assert scores["roc_auc"] == pytest.approx(0.76, abs=0.1)
