import csv
from pathlib import Path

import pytest

from gainer_cli import GainerClassifier

KEPT = Path(__file__).parent / "format-version-1"


@pytest.mark.parametrize("name", ["text", "encoder", "word-graph", "graph", "nodes", "coherence"])
def test_a_kept_model_predicts_what_it_did_when_saved(predict, name):
    options = ["--edges", KEPT / "graph-new-edges.csv"] if name == "graph" else []
    file = KEPT / f"{name}-predictions.csv"
    expected = list(csv.DictReader(file.read_text(encoding="utf-8").splitlines()))
    rows = predict(KEPT / name, file, *options).rows
    assert [row["predicted"] for row in rows] == [row["predicted"] for row in expected]
    assert [float(row["confidence"]) for row in rows] == pytest.approx(
        [float(row["confidence"]) for row in expected], abs=1e-3
    )


def test_the_class_opens_the_text_model_and_refuses_the_graph():
    loaded = GainerClassifier.load(KEPT / "text")
    assert (loaded.encoder, loaded.predict(["包裹在哪里"]).tolist()) == ("none", ["delivery"])
    with pytest.raises(ValueError, match="nodes of a graph"):
        GainerClassifier.load(KEPT / "graph")
