"""--features without --edges."""

import json
import math
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from gainer_cli import GainerClassifier
from gainer_cli.runtime.classifier import Classifier
from gainer_cli.runtime.numbers import number_in

PLUS = "model=gainer-plus --features"
TOPICS = [["refund", "money", "charge", "invoice"], ["parcel", "courier", "late", "box"]]


def tickets_with(count, seed, column):
    """The label is whether the topic and the column agree, which neither tells alone."""
    rng, rows = np.random.default_rng(seed), []
    for _ in range(count):
        topic, high = rng.integers(2, size=2)
        text = " ".join([*rng.choice(TOPICS[topic], 3), f"w{rng.integers(50)}x"])
        amount = f"${rng.uniform(1000, 9000) if high else rng.uniform(1, 900):,.2f}"
        cell = amount if column == "number" else rng.choice([["web", "App"], ["phone"]][high])
        rows.append((text, cell, "same" if topic == high else "other"))
    return rows


@pytest.mark.parametrize("column", ["number", "category"])
def test_a_label_that_needs_the_text_and_a_column(fit, predict, command, write_csv, column):
    result = fit(tickets_with(400, 0, column), f"{PLUS} x", header="text,x,label")
    assert result["validation"]["accuracy"] > 0.9 and "Warning" not in result["err"]
    file = write_csv("new.csv", "text,x,label", tickets_with(200, 1, column))
    assert (
        json.loads(command("eval", "--model-dir", "model", "--file", file, "--json").out)["test"][
            "accuracy"
        ]
        > 0.9
    )
    assert predict("model", file, "--jobs", 2).out == predict("model", file).out
    odd = predict(
        "model",
        "--explain",
        stdin=f"text,x\nrefund,\nrefund,{'1e9' if column == 'number' else 'fax'}",
    )
    assert len(odd.rows) == 2 and all(odd.labels)
    assert "no column" in predict("model", stdin="refund\n", status=2).err


def test_a_column_of_noise_costs_next_to_nothing(mirror):
    frame = pd.read_csv(mirror / "PolyAI-LDN/task-specific-datasets/banking_data/train.csv")
    frame = frame[frame.category.isin(frame.category.unique()[:20])].sample(frac=1, random_state=0)
    frame["noise"] = np.random.default_rng(0).normal(size=len(frame))
    train, test, scores = frame[:1000], frame[1000:], []
    for features in ([], ["noise"]):
        classifier = GainerClassifier(encoder="none", features=features, overrides=["split=random"])
        columns = ["text", *features]
        scores.append(
            classifier.fit(train[columns], train.category).score(test[columns], test.category)
        )
    assert scores[1] > scores[0] - 0.003


@pytest.mark.parametrize(
    ("cell", "value"),
    [
        *[
            ("1,200.50", 1200.5),
            ("1.200,50", 1200.5),
            ("1 200", 1200),
            ("1'200", 1200),
            ("1,200", 1200),
        ],
        *[
            ("1,5", 1.5),
            ("12%", 0.12),
            (" $5 ", 5),
            ("-€3", -3),
            ("(30)", -30),
            ("−2e3", -2000),
            (".5", 0.5),
        ],
        *[
            ("12 apples", None),
            ("1,2,3", None),
            ("2024-01-02", None),
            ("inf", None),
            ("1e999", None),
        ],
    ],
)
def test_numbers_as_people_type_them(cell, value):
    assert number_in(cell) == value and math.isnan(number_in("n/a"))


def test_a_cell_that_is_no_number_is_named(fit, command, predict, write_csv):
    rows = tickets_with(30, 0, "number")
    fit(rows, f"{PLUS} x split=all", header="text,x,label")
    file = write_csv("bad.csv", "text,x,label", [*rows, ("refund", "ten", "same")])
    typed = ["--text", "text", "--label", "label", "--features", "x", "-o", "other", "encoder=none"]
    for result in (command("fit", file, *typed), predict("model", file, status=2)):
        assert "bad.csv, row 32: 'ten' in column 'x' is not a number" in result.err
    assert "only the default model" in command("fit", "data.csv", *typed, "model=tfidf-svm").err


@pytest.mark.parametrize("cell", [lambda n, label: label.upper(), lambda n, label: n])
def test_a_column_that_gives_the_label_away(fit, tickets, cell):
    rows = [(text, cell(n, label), label) for n, (text, label) in enumerate(tickets)]
    assert (
        "Column 'x' alone tells the label"
        in fit(rows, f"{PLUS} x split=all", header="text,x,label")["err"]
    )


def test_python_and_the_runtime_take_features():
    frame = pd.DataFrame(tickets_with(400, 0, "category"), columns=["body", "channel", "y"])
    X = frame[["channel", "body"]]
    GainerClassifier(encoder="none", features=["channel"]).fit(X, frame.y).save("model")
    loaded = GainerClassifier.load("model")
    assert loaded.score(X, frame.y) > 0.95
    alone = Classifier.load(Path("model"))
    assert alone.predict(frame.body, features=frame).tolist() == loaded.predict(X).tolist()
    for model in (alone, loaded):
        with pytest.raises(ValueError, match="channel"):
            model.predict(["refund"])
