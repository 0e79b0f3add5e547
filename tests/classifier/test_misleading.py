"""Data on which a model or its scores would mislead."""

import json
from pathlib import Path

import numpy as np
import pytest

from gainer_cli import limits

PLUS = "model=gainer-plus"
THINGS = ["sockets", "threads", "strings", "files", "arrays", "errors"]


@pytest.mark.parametrize(
    "marks", [["C", "C++", "C#"], [":)", ":("], ["+1", "-1"], ["A+", "A-", "A"], ["<", ">"]]
)
def test_signs_tell_classes_apart(fit, predict, marks):
    fit([(f"{thing} in {mark}", f"k{n}") for thing in THINGS for n, mark in enumerate(marks)], PLUS)
    predicted = predict("model", stdin="\n".join(f"loops in {mark}" for mark in marks)).labels
    assert predicted == [f"k{n}" for n in range(len(marks))]


@pytest.mark.parametrize("size", [20, 30])
def test_a_class_of_one_wins_its_own_text(fit, predict, tickets, size):
    fit([*tickets[:size], *tickets[30 : 30 + size], ("hiring interns", "7")], PLUS)
    assert predict("model", stdin="hiring interns").labels == ["7"]


def test_near_copies_do_not_flatter_the_score(fit):
    rng = np.random.default_rng(0)
    texts = [
        " ".join("".join(rng.choice(list("abcdefgh"), 5)) for _ in range(5)) for _ in range(100)
    ]
    endings = ["", "!", " .", " 17", " -- Ann"]
    result = fit([(text + end, "xy"[n % 2]) for n, text in enumerate(texts) for end in endings])
    assert result["near_copies"] == 400 and "400 labelled row(s) repeat" in result["err"]
    assert result["validation"]["accuracy"] < 0.65


def test_copies_with_different_labels_are_warned_of(fit):
    result = fit([("ok :)", "a"), ("ok :(", "b"), ("Fine.", "a"), ("fine!", "b")])
    assert "1 text(s) occur with different labels, such as 'Fine.'" in result["err"]


def test_number_forms_are_one_class_in_fit_and_eval(fit, command, write_csv):
    rows = [(f"{word} {t}", y) for t in THINGS for word, y in (("red", "0.0"), ("car", "1.0"))]
    for option in ("", "--merge-labels"):
        assert fit([*rows, ("red hat", "0")], option)["labels"] == ["0.0", "1.0"]
    file = write_csv("new.csv", "text,label", [("red", "0"), ("car", "1"), ("car", "#N/A")])
    typed = ["eval", "--model-dir", "model", "--file", file, "--json"]
    scores = [json.loads(command(*typed, *more).out)["test"] for more in ([], ["--exact-labels"])]
    assert [(each["accuracy"], each["n"]) for each in scores] == [(1, 2), (0, 2)]


@pytest.mark.parametrize("options", ["", PLUS])
def test_eval_leaves_out_the_training_rows(fit, command, write_csv, tickets, options):
    fit([*tickets[5:], *((text, "") for text, _ in tickets[:5])], options)
    file = write_csv("new.csv", "text,label", [(text.upper(), y) for text, y in tickets[:12]])
    typed = ["eval", "--model-dir", "model", "--json", "--file"]
    result, seen = command(*typed, file), command(*typed, file, "--seen")
    assert "7 row(s) that the model was trained on are left out" in result.err
    assert [json.loads(each.out)["test"]["n"] for each in (result, seen)] == [5, 12]
    refused = command(*typed, write_csv("old.csv", "text,label", tickets[5:]))
    assert refused.status == 2 and "--seen" in refused.err


def test_a_refit_shows_what_it_replaces(fit, command, write_csv, tickets):
    old = fit(tickets)
    assert old["replaced"] is None
    Path("model/.DS_Store").touch()
    file = write_csv("few.csv", "text,label", tickets[::3])
    shown = command(
        "fit", file, "--text", "text", "--label", "label", "-o", "model", "encoder=none"
    ).out
    assert (
        f"model of 90 labelled rows, accuracy {100 * old['validation']['accuracy']:.1f}%" in shown
    )
    assert "The new one has 30 labelled rows" in shown


def test_many_classes_give_a_small_model_or_a_refusal(fit, command, monkeypatch):
    rng = np.random.default_rng(0)
    words = ["".join(rng.choice(list("abcdefghijklmnop"), 7)) for _ in range(3000)]
    rows = [
        (f"{words[c]} {words[1000 + c + 1000 * n]}", f"c{c}") for c in range(1000) for n in (0, 1)
    ]
    fit(rows, PLUS)
    assert sum(file.stat().st_size for file in Path("model").rglob("*")) < 40e6
    monkeypatch.setattr(limits, "_memory_allowed", lambda: 1e8)
    typed = ["--text", "text", "--label", "label", "-o", "other", "model=tfidf-svm"]
    result = command("fit", "data.csv", *typed)
    assert result.status == 2 and "1,000 classes needs about" in result.err
