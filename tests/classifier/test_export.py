"""`.ci/run` also installs such a wheel into an empty environment."""

import json
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import numpy as np
import pytest

from gainer_cli import GainerClassifier

TEXTS = ["I forgot my password", "charged twice", "where is my parcel", "", "日本"]
USE = """
import json, sys
sys.modules.update(gainer_cli=None, torch=None, sklearn=None, pandas=None, regex=None)
sys.path.insert(0, "site")
model = __import__(sys.argv[1]).load()
texts = json.loads(sys.argv[2])
found = [model.classes_, model.predict(texts), model.predict_proba(texts)]
print(json.dumps([each.tolist() for each in found] + [model.answer(texts, top_k=2)]))
"""


def assert_answers_as_gainer(model, name):
    (wheel,) = Path("dist").iterdir()
    install = ["install", "-q", "--no-deps", "--no-index", "--target", "site", wheel]
    subprocess.run([sys.executable, "-m", "pip", *install], check=True)
    out = subprocess.check_output([sys.executable, "-c", USE, name, json.dumps(TEXTS)])
    classes, predicted, probabilities, answers = json.loads(out)
    ours = GainerClassifier.load(model)
    assert (classes, predicted) == (ours.classes_.tolist(), ours.predict(TEXTS).tolist())
    np.testing.assert_allclose(probabilities, ours.predict_proba(TEXTS), atol=1e-6)
    assert answers == ours.answer(TEXTS, top_k=2)
    return zipfile.ZipFile(wheel)


def test_the_wheel_answers_as_gainer_does_and_holds_no_text(command, plus_model, tickets):
    result = json.loads(command("export", plus_model, "-o", "dist", "--json").out)
    assert result["name"] == "ticket_model" and "onnxruntime" in str(result["requires"])
    with assert_answers_as_gainer(plus_model, "ticket_model") as wheel:
        assert not any(tickets[0][0].encode() in wheel.read(name) for name in wheel.namelist())


@pytest.mark.parametrize("model", ["gainer-plus", "gainer-fast"])
def test_integer_labels_and_no_encoder(command, tickets, model):
    numbers = {"account": 10, "billing": 9, "delivery": 100}
    texts, labels = [text for text, _ in tickets], [numbers[label] for _, label in tickets]
    GainerClassifier(model, encoder="none", overrides=["split=all"]).fit(texts, labels).save(
        "model"
    )
    result = json.loads(command("export", "model", "-o", "dist", "--name", "Mine", "--json").out)
    assert "onnxruntime" not in str(result["requires"])
    assert_answers_as_gainer("model", "Mine").close()


@pytest.mark.parametrize(
    ("folder", "name"), [("2 é-x", "model_2_x"), ("json", "model_json"), ("模型", "model")]
)
def test_any_folder_gives_a_name_that_imports(command, plus_model, folder, name):
    shutil.copytree(plus_model, folder)
    assert json.loads(command("export", folder, "-o", "dist", "--json").out)["name"] == name


@pytest.mark.parametrize("name", ["my-model", "1st", "class", "numpy", "os", "", "../x"])
def test_a_name_that_would_not_import_is_refused(command, plus_model, name):
    result = command("export", plus_model, "-o", "dist", "--name", name)
    assert result.status == 2 and "--name" in result.err and not Path("dist").exists()


def test_other_models_are_refused(command, model):
    result = command("export", model, "-o", "dist")
    assert result.status == 2 and "tfidf-svm" in result.err
