import json
from collections import Counter
from pathlib import Path

import numpy as np
import pytest

from gainer_cli.datasets.loading import EXAMPLES

COLUMNS = ["--text", "text", "--label", "label"]
FRUIT = [(f"sweet fruit {name}", "a") for name in ("apple", "pear", "plum", "fig", "lime")]
RIDES = [(f"fast ride {name}", "b") for name in ("car", "bus", "van", "tram", "ship")]
QUICK = "train.epochs=25 train.lr=0.03 vectors.size=16 split.folds=3"


def noisy_rows(count, seed):
    """Each word leans to one of three classes, so that about 70% can be told."""
    rng = np.random.default_rng(seed)
    labels = rng.integers(3, size=count)
    leans = np.where(
        rng.random((count, 5)) < 0.35, labels[:, None], rng.integers(3, size=(count, 5))
    )
    words = 3 * rng.integers(20, size=(count, 5)) + leans
    return [(" ".join(f"w{w}" for w in row), f"c{y}") for row, y in zip(words, labels, strict=True)]


def test_the_report_shows_the_scores_of_the_json(fit, command, tickets):
    result = fit(tickets)
    scores = result["validation"]
    assert (result["path"], result["rows"]) == ("model", 90)
    assert result["labels"] == ["account", "billing", "delivery"]
    assert (scores["method"], scores["n"]) == ("5-fold cross-validation", 90)
    assert scores["accuracy"] > 0.6
    shown = command("fit", "data.csv", *COLUMNS, "-o", "model", "model=tfidf-svm").out
    lines = [line.split() for line in shown.splitlines()]
    assert [f"{100 * scores[key]:.1f}" for key in ("accuracy", "macro_f1")] in [
        line[2:4] for line in lines
    ]
    assert [str(cell) for cell in scores["confused"][0].values()] in lines
    assert "largest class would be right 33.3%" in shown


@pytest.mark.parametrize("name", ["tfidf-svm", "gainer-plus"])
@pytest.mark.parametrize(("count", "method"), [(400, "5-fold"), (1500, "holdout")])
def test_the_assessment_and_the_confidence_hold_on_new_rows(
    fit, predict, write_csv, name, count, method
):
    scores = fit(noisy_rows(count, 0), f"model={name}")["validation"]
    rows = predict("model", write_csv("new.csv", "text,label", noisy_rows(3000, 1))).rows
    right = np.array([row["label"] == row["predicted"] for row in rows])
    confidence = np.array([float(row["confidence"]) for row in rows])
    assert scores["method"].startswith(method)
    assert scores["accuracy"] == pytest.approx(right.mean(), abs=0.08)
    for half in np.array_split(np.argsort(confidence), 2):
        assert confidence[half].mean() == pytest.approx(right[half].mean(), abs=0.08)


def test_duplicates_do_not_leak_into_the_scores(fit, predict):
    """The labels are arbitrary, so only a copy in the training rows could give one away."""
    rng = np.random.default_rng(0)
    rows = [("note " + "".join(rng.choice(list("abcdefgh"), 8)), "xy"[n % 2]) for n in range(60)]
    copies = [(f" {text.upper()} ", label) for text, label in rows]
    assert fit(rows + copies + rows)["validation"]["accuracy"] < 0.7
    every_text = "\n".join(text for text, _ in rows)
    assert predict("model", stdin=every_text).labels == [label for _, label in rows]


def test_labels_come_back_as_written(fit, predict):
    labels = ["NA", "None", "True", "007", "7", "7.0", "very good", "crème", " x", "=1", 'a,"b"']
    words = [f"word{letter * 3}" for letter in "abcdefghijk"]
    rows = [(f"{w} {n}", label) for w, label in zip(words, labels, strict=True) for n in range(3)]
    assert fit(rows, "--exact-labels")["labels"] == sorted(labels)
    assert predict("model", "--raw-cells", stdin="\n".join(words)).labels == labels


def test_similar_labels_are_joined_with_a_note_at_every_fit(fit):
    for _ in range(2):
        result = fit([("sweet", "Very good"), ("nice", "very  good"), ("sour", "bad")])
        assert result["err"].count("read 'very  good' as 'Very good'") == 1
        assert result["labels"] == ["Very good", "bad"]


@pytest.mark.parametrize("name", ["tfidf-svm", "gainer-plus"])
@pytest.mark.parametrize("each", [1, 2, 3, 5])
def test_a_tiny_file_gives_a_model(fit, predict, name, each):
    result = fit(FRUIT[:each] + RIDES[:each], f"model={name}")
    assert (result["validation"] is None) == ("not assessed" in result["err"]) == (each < 3)
    assert predict("model", stdin="fruit\nride").labels == ["a", "b"]


def test_a_class_of_one_is_learnt_but_said_to_be_unscored(fit, predict):
    result = fit([*FRUIT, *RIDES, ("loud thunder storm", "c")])
    assert result["validation"]["n"] == 10 and "leave them out: 'c'" in result["err"]
    assert predict("model", stdin="loud thunder storm").labels == ["c"]


def test_identical_texts_give_an_even_chance(fit, predict):
    assert fit([("same", "ab"[n % 2]) for n in range(8)], "model=gainer-plus")["validation"] is None
    assert float(predict("model", stdin="same").rows[0]["confidence"]) == pytest.approx(0.5, 0.01)


def test_rows_without_a_label_are_counted_and_not_scored(fit):
    result = fit([*FRUIT, ("fruit cake", ""), ("ride home", " "), *RIDES], "model=gainer-plus")
    assert (result["rows"], result["unlabelled"], result["validation"]["n"]) == (12, 2, 10)
    assert result["labels"] == ["a", "b"]


def test_split_all_skips_the_assessment_without_a_warning(fit):
    result = fit(FRUIT + RIDES, "split=all")
    assert result["validation"] is None and "Warning" not in result["err"]


def test_every_text_column_counts(fit, predict, write_csv):
    rows = [(text, "hello", y) for text, y in FRUIT] + [("hello", text, y) for text, y in RIDES]
    fit(rows, header="title,body,y", columns="--text title --text body --label y")
    file = write_csv("new.csv", "Body,Title", [("ride", ""), ("", "fruit"), ("fruit", "")])
    assert predict("model", file).labels == ["b", "a", "a"]


def test_columns_are_numbered_without_a_header(fit, predict):
    rows = [(label, text) for text, label in FRUIT + RIDES]
    assert fit(rows, header=None, columns="--no-header --text 2 --label 1")["rows"] == 10
    assert predict("model", "data.csv").labels == [label for label, _ in rows]


def test_negations_digits_emoji_and_scripts_tell_classes_apart(fit, predict):
    marks = ["not", "404", "😡", "année", "退款", "плохо"]
    fit([(f"it is {mark} {word}", mark) for mark in marks for word in ("so", "now", "then")])
    assert predict("model", stdin="not\n404\n😡\nAnnée\n我要退款了\nПлохо").labels == marks


@pytest.mark.parametrize(
    ("rows", "options", "message"),
    [
        (FRUIT, "", "only the label 'a'"),
        ([("x", ""), ("y", "")], "", "has no labels"),
        ([], "", "has no labels"),
        ([("", "a"), (" ", "b")], "", "Every text in data.csv is empty"),
        (FRUIT + RIDES, "--text body", "Columns found: 'text', 'label'"),
        (FRUIT + RIDES, "--text label", "both the label and an input"),
        (FRUIT + RIDES, "model=textgcn", "transductive"),
        (FRUIT + RIDES, "dataset=mr", "not both"),
    ],
)
def test_what_cannot_be_learnt_is_refused(command, write_csv, rows, options, message):
    file = write_csv("data.csv", "text,label", rows)
    result = command("fit", file, *COLUMNS, "-o", "model", "encoder=none", *options.split())
    assert (result.status, result.out) == (2, "") and message in result.err
    assert not Path("model").exists()


@pytest.mark.parametrize(
    ("name", "start", "has_radius"),
    [
        ("gainer-plus", "words: ", True),
        ("sgr", "words: ", True),
        ("ngr", "words: ", True),
        ("induct-gcn", "words: ", False),
        ("induct-gat", "words: ", False),
        ("tfidf-svm", "words: ", False),
    ],
)
def test_each_kind_of_model_fits_predicts_and_explains(fit, predict, name, start, has_radius):
    fit(FRUIT + RIDES, f"model={name} {QUICK}")
    fruit, ride, unknown = predict("model", "--explain", stdin="a fruit\nthe ride\nzzz").rows
    assert (fruit["predicted"], ride["predicted"]) == ("a", "b")
    assert fruit["explanation"].startswith(start) and "ride" in ride["explanation"]
    assert bool(fruit["radius"]) == has_radius
    assert (unknown["explanation"], unknown["confidence"]) == ("class prior", "0.5")


def test_coherence(command, predict):
    stories, columns = EXAMPLES / "stories.csv", [*COLUMNS, "--group", "group"]
    settings = ["task=coherence", "encoder=none", "split=random"]
    result = json.loads(command("fit", stories, *columns, "-o", "model", "--json", *settings).out)
    assert (result["task"], result["model"], result["validation"]["n"]) == (
        "coherence",
        "gainer-plus",
        24,
    )
    rows = predict("model", stories).rows
    assert result["validation"]["accuracy"] > 0.7
    assert np.mean([row["label"] == row["predicted"] for row in rows]) > 0.8
    assert predict("model", stories, "--explain").rows[0]["explanation"].startswith("weakest step")
    assert predict("model", "--explain", stdin="\n").rows[0]["explanation"] == "empty text"


def test_sweep_compares_models_on_a_file(command, write_csv, tickets):
    file = write_csv("data.csv", "text,label", tickets)
    typed = ["model=tfidf-svm,gainer-plus", "encoder=none", "--file", file, *COLUMNS, "--json"]
    result = json.loads(command("sweep", *typed).out)
    assert not result["failed"] and [run["test"]["n"] for run in result["runs"]] == [18, 18]


def tweets(mirror, language, part):
    folder = mirror / "cardiffnlp/xlm-t/data/sentiment" / language
    files = (folder / f"{part}_{kind}.txt" for kind in ("text", "labels"))
    return list(zip(*(f.read_text("utf-8").rstrip("\n").split("\n") for f in files), strict=True))


def headlines(mirror, part):
    lines = (mirror / f"CLUEbenchmark/FewCLUE/datasets/tnews/{part}.json").read_bytes().splitlines()
    return [(item["sentence"], item["label_desc"]) for item in map(json.loads, lines)]


@pytest.mark.parametrize("language", ["german", "spanish", "chinese"])
def test_other_languages_clearly_beat_the_majority_class(mirror, fit, command, write_csv, language):
    if language == "chinese":
        train, test = (headlines(mirror, part) for part in ("train_few_all", "test_public"))
    else:
        train, test = (tweets(mirror, language, part) for part in ("train", "test"))
    fit(train, "model=gainer-plus")
    file = write_csv("test.csv", "text,label", test)
    result = json.loads(command("eval", "--model-dir", "model", "--file", file, "--json").out)
    majority = max(Counter(label for _, label in test).values()) / len(test)
    assert result["test"]["n"] == len(test) and result["test"]["accuracy"] > majority + 0.15


def test_a_preset_may_choose_the_split(fit, tickets):
    Path("mine/preset").mkdir(parents=True)
    Path("mine/preset/three.yaml").write_text("about: Fewer folds\nsplit.folds: 3\n")
    result = fit(tickets, "preset=three --config-dir mine")
    assert result["validation"]["method"] == "3-fold cross-validation"


def test_texts_that_another_model_cuts_are_counted(fit, tickets, tiny_encoder):
    rows = [(text[:9], label) for text, label in tickets] + [("a b " * 40, "billing")]
    settings = f"model=encoder-logreg encoder='{tiny_encoder}' encoder.max_tokens=32 split=all"
    assert "1 text(s) were cut for the encoder, which reads 32 tokens" in fit(rows, settings)["err"]
