import csv
import json
import shutil
from pathlib import Path

import pytest

from gainer_cli import GainerClassifier
from gainer_cli.artifacts.manifest import MODEL_FORMAT

KEPT = Path(__file__).parent / "format-version-1"


NAMES = ["text", "encoder", "word-graph", "graph", "nodes", "coherence"]


def assert_predicts_as_when_saved(predict, name, folder):
    options = ["--edges", KEPT / "graph-new-edges.csv"] if name == "graph" else []
    file = KEPT / f"{name}-predictions.csv"
    expected = list(csv.DictReader(file.read_text(encoding="utf-8").splitlines()))
    rows = predict(folder, file, *options).rows
    # An empty text got the commonest class then, and gets none now.
    expected = [
        old if "id" in old or old["text"].strip() else {"predicted": "", "confidence": 0}
        for old in expected
    ]
    assert [row["predicted"] for row in rows] == [row["predicted"] for row in expected]
    assert [float(row["confidence"] or 0) for row in rows] == pytest.approx(
        [float(row["confidence"]) for row in expected], abs=2e-4
    )


@pytest.mark.parametrize("name", NAMES)
def test_a_kept_model_predicts_what_it_did_when_saved(predict, name):
    assert_predicts_as_when_saved(predict, name, KEPT / name)


@pytest.mark.parametrize("name", NAMES)
def test_an_upgraded_model_predicts_the_same(command, predict, name):
    result = json.loads(command("upgrade", KEPT / name, "-o", "new", "--json").out)
    assert_predicts_as_when_saved(predict, name, "new")
    old, new = (json.loads(command("inspect", m, "--json").out) for m in (KEPT / name, "new"))
    assert (old["format_version"], new["format_version"]) == (1, MODEL_FORMAT)
    assert new["needs_torch"] == result["needs_torch"] == (name not in ("text", "encoder"))
    assert all(old[key] == new[key] for key in ("validation", "classes", "columns", "overrides"))


def test_a_model_is_upgraded_in_place_and_then_exports(command, predict):
    shutil.copytree(KEPT / "encoder", "old")
    assert "`gainer upgrade`" in command("export", "old", "-o", "dist").err
    for _ in range(2):
        assert command("upgrade", "old", "-o", "old").status == 0
    assert_predicts_as_when_saved(predict, "encoder", "old")
    assert command("export", "old", "-o", "dist").status == 0


def test_the_class_opens_the_text_model_and_refuses_the_graph():
    loaded = GainerClassifier.load(KEPT / "text")
    assert (loaded.encoder, loaded.predict(["包裹在哪里"]).tolist()) == ("none", ["delivery"])
    with pytest.raises(ValueError, match="nodes of a graph"):
        GainerClassifier.load(KEPT / "graph")
