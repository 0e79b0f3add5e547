"""What the commands do, from Python: explain, held-back rows, suggest, audit and embeddings."""

import csv
import pickle

import numpy as np
import pandas as pd
import pytest
import torch
from sklearn.base import clone
from sklearn.linear_model import LogisticRegression

from gainer_cli import GainerClassifier

NUMBERS = {"account": 10, "billing": 2, "delivery": 3}
COLUMNS = ("--text", "text", "--label", "label", "encoder=none")


@pytest.fixture(scope="module")
def texts(tickets):
    return [text for text, _ in tickets]


@pytest.fixture(scope="module")
def labels(tickets):
    return [None if row == 5 else NUMBERS[label] for row, (_, label) in enumerate(tickets)]


@pytest.fixture(scope="module")
def fitted(texts, labels):
    return GainerClassifier(encoder="none", overrides=["split.folds=3"]).fit(texts, labels)


def test_explain_agrees_with_the_command_and_counts_from_zero(fitted, texts, labels, predict):
    fitted.save("model")
    (row,) = predict("model", "--explain", stdin=f"{texts[5]}\n").rows
    ours, empty = fitted.explain([texts[5], ""], top_k=2)
    assert (ours["explanation"], ours["radius"]) == (row["explanation"], float(row["radius"]))
    positions = [each["position"] for each in ours["neighbours"]]
    assert " | ".join(str(n + 1) for n in positions) == row["neighbour_rows"] and positions[0] == 5
    assert [n["label"] for n in ours["neighbours"]] == [labels[n] for n in positions]
    assert "predicted_2" in ours and (empty["neighbours"], empty["radius"]) == ([], None)


def test_held_back_rows_are_those_that_were_scored(fitted, labels):
    held, probabilities = pickle.loads(pickle.dumps(fitted)).held_back_, fitted.held_back_proba_
    assert held.index.tolist() == [row for row in range(90) if row != 5]
    assert held["label"].tolist() == [labels[row] for row in held.index]
    accuracy = (held["label"] == held["predicted"]).mean()
    assert accuracy == pytest.approx(fitted.validation_["accuracy"]) and accuracy < 1
    assert fitted.classes_[probabilities.argmax(axis=1)].tolist() == held["predicted"].tolist()


def test_suggest_picks_what_the_command_picks(texts, labels, command, write_csv):
    few = [label if row % 10 == 0 else None for row, label in enumerate(labels)]
    picked = GainerClassifier(encoder="none").suggest(texts, few, n=4)
    file = write_csv("data.csv", "text,label", zip(texts, few, strict=True))
    rows = list(csv.DictReader(command("suggest", file, *COLUMNS, "-n", "4").out.splitlines()))
    assert [(int(r["row"]) - 1, r["text"], int(r["suggested"]), r["picked"]) for r in rows] == list(
        picked.itertuples(name=None)
    )
    unguessed = GainerClassifier(encoder="none").suggest(texts, n=3)
    assert unguessed["suggested"].tolist() == [None] * 3


@pytest.fixture(scope="module")
def clusters():
    """Three clouds in 16 dimensions, around a centre that is far from the origin."""
    rng, classes = np.random.default_rng(0), np.arange(450) % 3
    return 3 + 0.8 * rng.normal(size=(3, 16))[classes] + rng.normal(size=(450, 16)), classes


def test_audit_finds_a_planted_mistake(clusters):
    x, y = clusters[0][:90].copy(), clusters[1][:90].copy()
    x[7], y[7] = x[y == 1].mean(axis=0), 2
    found = GainerClassifier().audit(x, y, n=3)
    assert (found.index[0], *found.iloc[0][["label", "suggested"]]) == (7, 2, 1)
    assert y[found["nearest"][7]].tolist() == [1, 1, 1] and found["doubt"].is_monotonic_decreasing
    assert (found.attrs["checked"], found.attrs["conflicts"]) == (90, [])


def test_embeddings_stand_in_for_texts(clusters, command):
    x, y = clusters
    ours = GainerClassifier(overrides=["split.folds=3"]).fit(torch.tensor(x[:90]), y[:90])
    peer = LogisticRegression().fit(x[:90], y[:90])
    assert ours.score(x[90:], y[90:]) >= peer.score(x[90:], y[90:]) - 0.02 > 0.85
    assert ours.validation_["n"] == 90

    ours.save("model")
    loaded = GainerClassifier.load("model")
    for form in (x[:5].tolist(), pd.DataFrame(x[:5]), pd.Series(list(x[:5])), 7 * x[:5]):
        assert loaded.predict_proba(form) == pytest.approx(ours.predict_proba(x)[:5], abs=1e-4)
    nearest = loaded.explain(x[[8]])[0]["neighbours"][0]
    assert nearest == {"position": 8, "label": 2, "similarity": pytest.approx(1, abs=1e-3)}
    for wrong, message in [
        (x[:, 1:], "15 columns"),
        (["a"], "embeddings"),
        (x * np.nan, "missing"),
    ]:
        with pytest.raises(ValueError, match=message):
            loaded.predict(wrong)
    for typed in ("predict model", "export model -o dist"):
        assert "GainerClassifier.load" in command(*typed.split()).err


@pytest.mark.parametrize(
    "setting",
    [{"model": "sgr"}, {"encoder": "mpnet"}, {"overrides": ["preset=best"]}, {"classes": "ab"}],
)
def test_embeddings_refuse_what_needs_texts(clusters, setting):
    with pytest.raises(ValueError, match="X holds embeddings"):
        GainerClassifier(**setting).fit(*clusters)


def test_a_loaded_model_without_labels_keeps_its_classes(texts, tiny_encoder):
    classes = {"billing": "charges and invoices", "delivery": ""}
    GainerClassifier(encoder=tiny_encoder, classes=classes).fit(texts).save("model")
    assert clone(GainerClassifier.load("model")).classes == classes


def test_embeddings_in_other_columns_are_refused():
    labels = np.arange(40) % 2
    values = np.random.default_rng(0).normal(size=(40, 8)) + labels[:, None]
    frame = pd.DataFrame(values, columns=list("abcdefgh"))
    classifier = GainerClassifier(overrides=["split=all"]).fit(frame, labels)
    assert classifier.score(frame, labels) > 0.8
    with pytest.raises(ValueError, match="Pass those, in that order"):
        classifier.predict(frame[frame.columns[::-1]])
