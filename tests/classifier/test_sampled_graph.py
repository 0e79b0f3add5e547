"""gainer-plus with more texts than graph.max_texts."""

import csv

import pytest

from gainer_cli import GainerClassifier

SAMPLED = "model=gainer-plus graph.max_texts=30 split=all"


@pytest.mark.parametrize("more", ["", "--tags ;", "radius=label"])
def test_it_still_learns_the_words_of_every_row(fit, predict, more):
    words = [f"w{a}{b}" for a in "abcdefghi" for b in "klmnopqrst"]
    labels = ["xyz"[row * row // 7 % 3] for row in range(len(words))]
    result = fit(list(zip(words, labels, strict=True)), f"{SAMPLED} {more}")
    assert "holds 30 of 90 texts" in result["err"]
    probabilities = GainerClassifier.load("model").predict_proba(words)
    right = sum(
        "xyz"[best] == y for best, y in zip(probabilities.argmax(axis=1), labels, strict=True)
    )
    assert right > 70


def test_neighbours_are_named_by_their_rows_in_the_file(fit, predict, tickets):
    fit(tickets, f"{SAMPLED} keep_texts=true")
    text = tickets[-1][0]
    (row,) = predict("model", "--explain", stdin=text).rows
    (explained,) = GainerClassifier.load("model").explain([text])
    near = explained["neighbours"]
    assert max(each["position"] for each in near) >= 30
    assert [[each["text"], each["label"]] for each in near] == [
        tickets[e["position"]] for e in near
    ]
    assert row["neighbour_rows"] == " | ".join(str(each["position"] + 1) for each in near)


def test_audit_checks_every_row(command, write_csv, tickets):
    write_csv("data.csv", "text,label", tickets)
    options = ("--text", "text", "--label", "label", "encoder=none", "graph.max_texts=30")
    result = command("audit", "data.csv", *options, "-o", "doubts.csv", "--json")
    assert result.status == 0 and '"checked": 90' in result.out


def test_suggest_skips_copies_of_labelled_rows_outside_the_sample(command, write_csv, tickets):
    rows = [*tickets[:80], *((text, "") for text, _ in tickets)]
    write_csv("data.csv", "text,label", rows)
    options = ("--text", "text", "--label", "label", "encoder=none", "graph.max_texts=60")
    result = command("suggest", "data.csv", *options, "-n", "40")
    assert "Raise graph.max_texts" in result.err
    picked = {row["text"] for row in csv.DictReader(result.out.splitlines())}
    assert picked and picked <= {text for text, _ in tickets[80:]}
