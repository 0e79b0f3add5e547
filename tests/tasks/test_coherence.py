import csv
from pathlib import Path

import numpy as np
import pytest

from gainer_cli.config.compose import compose
from gainer_cli.errors import InputError
from gainer_cli.models.parts import Parts
from gainer_cli.pipeline import open_task
from gainer_cli.stages.train import model_parts
from gainer_cli.tables.specs import OwnFiles
from gainer_cli.tasks.coherence import pattern_counter


def task_of(workspace, overrides=""):
    return open_task(compose(["task=coherence", *overrides.split()], workspace), workspace)


def test_a_chain_of_sentences_is_one_pattern_and_its_shuffle_another():
    a, b = "The farmer walked up to the barn.", "Inside the barn there stood a horse."
    c, d = "That horse was eating all the hay.", "Such hay is not cheap in winter."
    count = pattern_counter(compose(["task=coherence"]).coherence)
    counts = count([f"{a} {b} Well. {c} {d}", f"{a} {c} {d} {b}"])
    # The bits, from the lowest: 0→1, 0→2, 0→3, 1→2, 1→3, 2→3.
    assert counts.indices.tolist() == [0b101001, 0b011100]


@pytest.mark.parametrize("model", ["structsim", "structsim-sgc", "sgr", "ngr"])
def test_structure_alone_tells_stories_from_their_shuffles(run, model):
    result = run("eval", f"task=coherence model={model} coherence.features=constant")
    assert result["document_features"] == "constant"
    assert result["test"]["accuracy"] >= 0.75


def test_words_alone_cannot_tell_a_story_from_its_shuffle(run):
    scores = run("eval", "task=coherence model=encoder-dnn")["test"]
    assert scores["accuracy"] == scores["pair_ranking"] == 0.5 and "spearman" not in scores


def test_pair_ranking_is_averaged_over_the_folds(run):
    result = run("eval", "task=coherence model=gainer-plus split=kfold split.folds=3")
    each = [fold["test"]["pair_ranking"] for fold in result["folds"]]
    assert result["test"]["pair_ranking"] == pytest.approx(np.mean(each)) and min(each) > 0.8


def test_folds_share_patterns_and_encodings_and_have_their_own_graphs(run, workspace):
    result = run("build-graph", "task=coherence split=kfold split.folds=3")
    assert len({fold["path"] for fold in result["folds"]}) == 3
    # With three folds, each of the 120 documents trains once.
    assert sum(fold["nodes"] - fold["patterns"] for fold in result["folds"]) == 120
    for shared in ("patterns", "hashed-words"):
        assert len(list((workspace.outputs / "preprocess").glob(f"*-{shared}-*/"))) == 1


@pytest.mark.parametrize(
    "change",
    [
        "k=3",
        "window=5",
        "min_tokens=11",
        "merge_isomorphic=true",
        "pattern_edges=false",
        "one_hot_patterns=false",
        "features=constant",
    ],
)
def test_each_setting_changes_the_graph(workspace, change):
    changed = task_of(workspace, f"coherence.{change}")
    assert changed.graph.digest != task_of(workspace).graph.digest


@pytest.mark.parametrize("features", ["encoder=none", "coherence.features=constant", "encoder={}"])
def test_new_texts_become_the_same_items_as_the_data_sets_own(workspace, tiny_encoder, features):
    task = task_of(workspace, features.format(tiny_encoder) + " encoder.precision=float32")
    own = task.all_items.take(np.arange(5))
    new = task.new_items(task.config, Parts(model_parts(task)))(own.texts)
    np.testing.assert_allclose(new.encodings, own.encodings, atol=1e-5)
    np.testing.assert_array_equal(new.patterns.toarray(), own.patterns.toarray())


def test_validation_does_not_depend_on_the_inference_mode(run):
    logits = []
    for inference in ("attach", "exact"):
        result = run("train", f"task=coherence train.epochs=3 inference={inference}", force=True)
        logits.append(np.load(Path(result["path"]) / "validation" / "logits.npy"))
    np.testing.assert_array_equal(*logits)


def test_a_window_smaller_than_a_subgraph_is_refused(run):
    with pytest.raises(InputError, match=r"window=3 cannot hold a subgraph of coherence\.k=4"):
        run("preprocess", "task=coherence coherence.window=3")


def test_one_sentence_documents_train_with_a_warning(run, tmp_path, capsys):
    with (tmp_path / "short.csv").open("w", newline="") as file:
        rows = [[f"Thing {i} is of the kind {word}.", word] for i in range(20) for word in "xy"]
        csv.writer(file).writerows([["text", "label"], *rows])
    own = OwnFiles(tmp_path / "short.csv", "label", ("text",))
    result = run("eval", "task=coherence model=ngr encoder=none train.epochs=30", files=own)
    assert result["test"]["accuracy"] == 1
    assert "40 of 40 documents have under 4 sentences" in capsys.readouterr().err
