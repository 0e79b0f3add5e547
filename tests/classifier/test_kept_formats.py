import csv
import json
import pickle
import pkgutil
from pathlib import Path

import numpy as np
import pytest

KEPT = [(2, name) for name in ("encoder", "tags", "svm", "graph")]
KEPT += [(3, name) for name in ("fast", "fast-tags", "rival-tags")]
KEPT += [(4, name) for name in ("encoder", "columns", "fast")]
KEPT += [(5, name) for name in ("cascade", "tree", "mixed")]
KEPT += [(6, "mixed")]


@pytest.mark.parametrize(("version", "name"), KEPT)
def test_a_kept_model_predicts_what_it_did_when_saved(predict, version, name):
    folder = Path(__file__).parent / f"format-version-{version}"
    file = folder / f"{name}-predictions.csv"
    expected = list(csv.DictReader(file.read_text(encoding="utf-8").splitlines()))
    on_nodes = name in ("graph", "mixed")
    rows = predict(folder / name, file, *([] if on_nodes else ["--reject", 0.1])).rows
    assert [row["predicted"] for row in rows] == [row["predicted"] for row in expected]

    def numbers(rows, column):
        """An empty text had a confidence before format version 4."""
        cells = (row.get(column, "") for row in rows if row.get("text") != "")
        return [float(n) for cell in cells for n in cell.split(";") if n]

    # Processors round 8-bit products differently, and familiarity moves in steps of one row.
    for column, margin in (("confidence", 5e-3), ("familiarity", 0.04)):
        assert numbers(rows, column) == pytest.approx(numbers(expected, column), abs=margin)


@pytest.mark.parametrize("name", ["texts", "nodes"])
def test_a_pickle_of_release_0_1_opens_whole(name):
    folder = Path(__file__).parent / "release-0.1"
    expected = json.loads((folder / "expected.json").read_text())[name]
    classifier = pickle.loads((folder / f"{name}.pickle").read_bytes())
    probabilities = classifier.predict_proba(expected["X"])
    np.testing.assert_allclose(probabilities, expected["probabilities"], atol=1e-4)
    assert classifier.classes_.tolist() == expected["classes"]
    assert classifier.validation_["accuracy"] == expected["accuracy"]
    assert len(classifier.held_back_) == expected["held_back"]


def test_every_import_that_release_0_1_documented_still_works():
    for path in (
        *("gainer_cli:GainerClassifier", "gainer_cli:GainerNodeClassifier"),
        *(f"gainer_cli.config.schema:{name}" for name in ("Count", "Rate")),
        *(f"gainer_cli.models.nodes.network:{name}" for name in ("NodeNetwork", "Nodes")),
        *(f"gainer_cli.models.base:{name}" for name in ("Fitted", "Items", "Model", "Setup")),
        *("gainer_cli.models.base:TrainingData", "gainer_cli.models.neural:NeuralModel"),
        *("gainer_cli.models.layers:mlp", "gainer_cli.models.learnt:Learnt"),
        *("gainer_cli.runtime.ngrams:Ngrams", "gainer_cli.runtime.record:Record"),
        *("gainer_cli.datasets.dataset:Dataset", "gainer_cli.checks:checks_for"),
    ):
        assert pkgutil.resolve_name(path)
