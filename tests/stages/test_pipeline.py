import csv
import os
import subprocess
import sys
from collections import Counter
from dataclasses import replace
from pathlib import Path
from statistics import mean

import numpy as np
import pytest
from sklearn.metrics import confusion_matrix, f1_score

from gainer_cli.artifacts.store import STAGES
from gainer_cli.datasets.loading import EXAMPLES
from gainer_cli.experiments.ledger.probe import probe_config
from gainer_cli.pipeline import open_task
from gainer_cli.sparse import dgl_engine
from gainer_cli.stages.evaluate import Evaluation, evaluate
from gainer_cli.stages.train import train
from gainer_cli.tables.specs import OwnFiles

QUICK = "train.epochs=4 vectors.size=16 text_head.hidden=8 max_radius=6"


def built(workspace):
    """Each artifact, with the time at which it was written."""
    manifests = workspace.outputs.glob("*/*/manifest.json")
    return {manifest.parent: manifest.stat().st_mtime_ns for manifest in manifests}


def kinds(workspace):
    return Counter(path.name.split("-")[-2] for path in built(workspace))


def read_csv(path):
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def tickets():
    return [(row["text"], row["label"]) for row in read_csv(EXAMPLES / "tickets.csv")]


def content(result, name):
    return (Path(result["path"]) / name).read_bytes()


def test_a_repeat_is_cached_and_writes_nothing(run, workspace):
    first = run("eval", QUICK)
    before = built(workspace)
    assert all(run(stage, QUICK)["cached"] for stage in STAGES)
    assert run("eval", QUICK) | {"seconds": 0} == first | {"seconds": 0, "cached": True}
    assert run("eval", f"{QUICK} train.checkpoint_seconds=5 coherence.k=3")["cached"]
    assert built(workspace) == before


def test_force_redoes_its_own_stage_only(run, workspace):
    run("eval", QUICK)
    for stage in STAGES:
        before = built(workspace)
        assert not run(stage, QUICK, force=True)["cached"]
        redone = {path for path, _ in built(workspace).items() - before.items()}
        assert redone == {path for path in before if path.parent.name == stage}
        assert run("eval", QUICK)["cached"]


def test_a_sweep_over_tau_builds_one_graph_and_measures_the_distances_once(command, workspace):
    assert command("sweep", *QUICK.split(), "tau=0.05,0.075,0.1,0.125,0.15").status == 0
    assert [kinds(workspace)[kind] for kind in ("graph", "distances", "radii")] == [1, 1, 5]


def test_new_seeds_reuse_the_graph_and_the_distances_of_an_outside_corpus(run, workspace):
    corpus = workspace.data_dir / "wikitext-103-raw/wiki.train.raw"
    corpus.parent.mkdir(parents=True)
    corpus.write_text("\n".join(text for text, _ in tickets()), encoding="utf-8")
    outside = f"{QUICK} corpus=wikitext103 corpus.lead_sections=false corpus.min_count=2"
    for seed in range(3):
        run("train", f"{outside} seed={seed}")
    counts = [kinds(workspace)[kind] for kind in ("tokens", "graph", "distances", "split", "sgr")]
    assert counts == [1, 1, 1, 3, 3]
    corpus.write_text("\n".join(text for text, _ in tickets()[:300]), encoding="utf-8")
    assert not run("build-graph", outside)["cached"]


@pytest.mark.parametrize(
    "change",
    [
        "seed=1",
        "tau=0.2",
        "max_radius=3",
        "radius=literal",
        "radius=fixed",
        "readout=last",
        "split.test=0.3",
        "text.cleaning=paper",
        "corpus.min_count=3",
        "vectors.size=15",
        "graph.window=3",
        "graph.word_edges=2",
        "graph.weighted=true",
        "text_head.threshold=0.1",
        "train.lr=0.1",
    ],
)
def test_a_setting_that_matters_never_meets_a_stale_run(run, workspace, shared_outputs, change):
    base = f"{QUICK} tau=0.1 readout=mean graph.weighted=false"
    workspace = replace(workspace, outputs=shared_outputs)
    first, second = run("train", base, workspace), run("train", f"{base} {change}", workspace)
    assert content(first, "curve.csv") != content(second, "curve.csv")


@pytest.fixture(scope="module")
def shared_outputs(tmp_path_factory):
    return tmp_path_factory.mktemp("outputs")


def test_a_file_is_known_by_its_content_not_its_name_or_date(run, tmp_path):
    def evaluate(name, last_text):
        rows = [f"word{n % 2} other{n},{n % 2}" for n in range(30)]
        (tmp_path / name).write_text("\n".join(["x,y", *rows, f"{last_text},0"]))
        os.utime(tmp_path / name, (0, 0))
        return run("eval", "model=tfidf-svm", files=OwnFiles(tmp_path / name, "y", ("x",)))

    evaluate("a.csv", "one")
    assert evaluate("b.csv", "one")["cached"]
    assert not evaluate("a.csv", "two")["cached"]


def test_the_same_seed_gives_the_same_predictions_in_a_new_process(run, tmp_path):
    here, other = run("eval", f"model=ngr {QUICK}"), tmp_path / "other"
    command = ["-m", "gainer_cli", "eval", "model=ngr", *QUICK.split(), "--outputs", other]
    subprocess.run([sys.executable, *command], check=True, env=os.environ | {"PYTHONHASHSEED": "1"})
    (there,) = other.glob("eval/*/predictions.csv")
    assert there.read_bytes() == content(here, "predictions.csv")


def test_neither_the_test_labels_nor_the_test_texts_reach_the_weights(run, workspace):
    def weights(test_rows):
        folder = workspace.data_dir / "stops"
        folder.mkdir(parents=True, exist_ok=True)
        for part, rows in (("train", tickets()[:300]), ("test", test_rows)):
            lines = [f"{label}\t{text}" for text, label in rows]
            (folder / f"STOPS_{part}.txt").write_text("\n".join(lines), encoding="utf-8")
        offline = "corpus=train vectors=svd text.stop_words=false"
        result = run("train", f"dataset=stops41 {offline} {QUICK}")
        assert not result["cached"]
        return content(result, "model/weights.safetensors")

    rows = tickets()[300:400]
    relabelled = [(text, rows[0][1]) for text, _ in rows]
    assert weights(rows) == weights(relabelled) == weights(tickets()[400:])


def test_the_reports_agree_with_the_scores(run):
    result = run("eval", f"{QUICK} train.lr=0.05 train.validate_every=1")
    folder = Path(result["path"])
    rows = read_csv(folder / "predictions.csv")
    source = tickets()
    assert all(source[int(row["id"])] == (row["text"], row["label"]) for row in rows)
    labels, predicted = ([row[name] for row in rows] for name in ("label", "predicted"))
    assert result["test"] == {
        "accuracy": pytest.approx(np.mean(np.array(labels) == predicted)),
        "macro_f1": pytest.approx(f1_score(labels, predicted, average="macro")),
        "n": 120,
    }
    counts = [[*map(int, list(row.values())[1:])] for row in read_csv(folder / "confusion.csv")]
    assert counts == confusion_matrix(labels, predicted).tolist()
    per_class = [float(row["f1"]) for row in read_csv(folder / "per_class.csv")]
    assert per_class == pytest.approx(f1_score(labels, predicted, average=None))
    curve = [row["validation_accuracy"] for row in read_csv(Path(result["run"]) / "curve.csv")]
    assert len(curve) == 4
    assert max(map(float, curve)) == pytest.approx(result["validation"]["accuracy"])


def test_folds_are_averaged_and_each_says_whether_it_was_cached(run):
    folds = "model=tfidf-svm c=[1] pieces=false split=kfold split.folds=3"
    run("eval", f"{folds} split.fold=1")
    result = run("eval", folds)
    assert [fold["cached"] for fold in result["folds"]] == [False, True, False]
    assert result["test"]["n"] == 600
    assert result["test"]["accuracy"] == mean(fold["test"]["accuracy"] for fold in result["folds"])


def test_a_model_without_a_graph_has_nothing_to_build(run):
    assert run("build-graph", "model=tfidf-svm")["nodes"] == 0
    assert run("compute-radius", "model=tfidf-svm")["histogram"] == {}


def test_crowded_radii_bring_a_warning_with_a_tau_that_spreads_them(run, capsys):
    crowded = run("compute-radius", f"{QUICK} tau=100")
    assert list(crowded["histogram"]) == ["1"] and crowded["warning"] in capsys.readouterr().err
    spread = run("compute-radius", f"{QUICK} {crowded['warning'].split()[-1].rstrip('.')}")
    assert len(spread["histogram"]) > 2 and "warning" not in spread


@pytest.mark.skipif(not dgl_engine.installed(), reason="DGL is not installed")
@pytest.mark.parametrize("task", ["stc", "tag", "coherence"])
@pytest.mark.parametrize("model", ["sgr", "ngr"])
def test_every_task_gives_the_same_logits_on_each_engine(run, monkeypatch, task, model):
    product, calls, logits = dgl_engine.product, Counter(), {}
    monkeypatch.setattr(dgl_engine, "product", lambda *a: calls.update([engine]) or product(*a))
    for engine in ("torch", "dgl"):
        result = run("eval", f"task={task} model={model} engine={engine} split=random {QUICK}")
        logits[engine] = np.load(Path(result["run"]) / "validation" / "logits.npy")
    assert set(calls) == {"dgl"}
    np.testing.assert_allclose(logits["dgl"], logits["torch"], atol=1e-3)


def test_a_papers_model_is_scored_on_its_own_output_and_a_shipped_one_as_it_ships(workspace):
    def answers(model):
        task = open_task(probe_config("stc", model, None, encoder="none"), workspace)
        tested = Evaluation.read(evaluate(task, train(task)))
        commonest = np.bincount(task.dataset.labels[task.rows.train]).argmax()
        return tested.predicted[-8:], tested.scores.logits[-8:].argmax(axis=1), commonest

    predicted, own, commonest = answers("shine")
    assert predicted.tolist() == own.tolist() != [commonest] * 8
    predicted, _, commonest = answers("gainer-fast")
    assert predicted.tolist() == [commonest] * 8


@pytest.mark.parametrize("engine", ["torch", "dgl"])
def test_a_run_names_the_engine_that_computed_it(run, engine):
    if engine == "dgl":
        pytest.importorskip("dgl")
    assert run("train", f"task=tag model=sgr train.epochs=1 engine={engine}")["engine"] == engine
