"""preset=fast through the commands and the Python API."""

import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from gainer_cli import GainerClassifier

TEXTS = ["I forgot my password", "the invoice has a wrong charge", "where is my parcel"]
CLASSES = ["account", "billing", "delivery"]
WITHOUT_LIBRARIES = """
import sys
sys.modules.update(torch=None, sklearn=None, onnxruntime=None, pandas=None)
from gainer_cli.cli.main import main
main()
"""


@pytest.fixture
def fit_fast(command, write_csv):
    def fit_fast(rows, *options, header="text,label", status=0):
        columns = ("--text", "text", "--label", "label", "-o", "model", "--json")
        file = write_csv("data.csv", header, rows)
        result = command("fit", file, "preset=fast", "encoder=none", *columns, *options)
        assert result.status == status, result.err
        return result

    return fit_fast


def test_a_model_predicts_without_torch_and_holds_no_text(fit_fast, command, tickets):
    assert json.loads(fit_fast(tickets).out)["validation"]["accuracy"] > 0.55
    typed = [sys.executable, "-c", WITHOUT_LIBRARIES, "predict", "model", "--reject", "0.1"]
    out = subprocess.check_output(typed, input="\n".join([*TEXTS, "zzz", "zzz is qqq"]), text=True)
    assert [line.split(",")[1] for line in out.splitlines()[1:]] == [*CLASSES, "", ""]
    saved = b"".join(file.read_bytes() for file in Path("model").rglob("*") if file.is_file())
    assert b"password" not in saved
    scored = json.loads(
        command("eval", "--model-dir", "model", "--file", "data.csv", "--json", "--seen").out
    )
    assert scored["trained_on"] == len(tickets) and scored["test"]["accuracy"] > 0.95


def test_tags(fit_fast, predict, tickets):
    rows = [(f"{t} urgent", f"{c};urgent") if i % 3 else (t, c) for i, (t, c) in enumerate(tickets)]
    fit_fast(rows, "--tags", ";")
    given = predict("model", stdin=f"{TEXTS[0]} urgent\n{TEXTS[2]}").labels
    assert [set(each.split(";")) for each in given] == [{"account", "urgent"}, {"delivery"}]


def test_a_row_of_no_weight_is_not_learnt(fit_fast, tickets):
    def probabilities(rows):
        fit_fast(rows, "split=all", "--weight", "w", header="text,label,w")
        return GainerClassifier.load("model").predict_proba(TEXTS)

    rows = [(*row, 1) for row in tickets]
    wrong = probabilities([*rows, (TEXTS[0], "billing", 0)])
    np.testing.assert_allclose(wrong, probabilities([*rows, (TEXTS[0], "delivery", 0)]))
    assert probabilities([*rows, (TEXTS[0], "billing", 20)])[0].argmax() == 1 != wrong[0].argmax()


def test_with_no_labels_it_learns_the_default_models_answers(command, write_csv, tiny_encoder):
    letters = {"bcb": "bc", "xzx": "xz"}
    rng = np.random.default_rng(0)
    texts = [
        " ".join("".join(rng.choice(list(each), 4)) for _ in range(5))
        for each in [*letters.values()] * 30
    ]
    write_csv("texts.csv", "text", [[text] for text in texts])
    Path("classes.txt").write_text("\n".join(letters))
    options = ("--text", "text", "--classes", "classes.txt", f"encoder='{tiny_encoder}'")
    for preset in ("default", "fast"):
        result = command("fit", "texts.csv", f"preset={preset}", *options, "-o", preset)
        assert result.status == 0, result.err
    teacher, student = (GainerClassifier.load(name).predict(texts) for name in ("default", "fast"))
    assert set(student) == set(letters) and (teacher == student).mean() > 0.9


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--features", "n"], "reads texts only"),
        (["--classes", "classes.txt"], "With encoder=none, a class without labelled rows"),
        (["--id", "n", "--edges", "edges.csv"], "gainer-fast"),
    ],
)
def test_what_it_cannot_do_is_refused(fit_fast, tickets, options, message):
    Path("classes.txt").write_text("returns")
    Path("edges.csv").write_text("source,target\n0,1\n")
    rows = [(*row, number) for number, row in enumerate(tickets)]
    assert message in fit_fast(rows, *options, header="text,label,n", status=2).err
    assert not Path("model").exists()
