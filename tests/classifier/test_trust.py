"""--reject, --precision, weights, audit and the report."""

import csv
import json
from html.parser import HTMLParser
from pathlib import Path

import numpy as np
import pytest
from sklearn.metrics import f1_score

from gainer_cli import GainerClassifier

COLUMNS = ["--text", "text", "--label", "label"]


def leaning(count, seed, shares=(1 / 3,) * 3, lean=0.5):
    """Each word leans to its row's class."""
    rng = np.random.default_rng(seed)
    labels = rng.choice(len(shares), count, p=shares)
    others = rng.integers(len(shares), size=(count, 6))
    leans = np.where(rng.random((count, 6)) < lean, labels[:, None], others)
    words = len(shares) * rng.integers(25, size=(count, 6)) + leans
    return [
        (" ".join(f"w{w}x" for w in row), f"c{y}") for row, y in zip(words, labels, strict=True)
    ]


def lines(rows):
    return "\n".join(text for text, _ in rows)


@pytest.mark.parametrize("model", ["gainer-plus", "tfidf-svm"])
def test_the_promises_hold_on_new_rows(fit, predict, model):
    result, new = fit(leaning(2000, 0), f"model={model}"), leaning(3000, 1)
    rejected = predict("model", "--reject", 0.1, stdin=lines(new) + "\nzebra\n\n")
    familiarity = np.array([float(row["familiarity"]) for row in rejected.rows])
    assert ((familiarity < 0.1) == (np.array(rejected.labels) == "")).all()
    assert familiarity[-2:].tolist() == [0, 0]
    assert np.quantile(familiarity, [0.1, 0.5, 0.9]) == pytest.approx([0.1, 0.5, 0.9], abs=0.06)

    sure = np.array(predict("model", "--precision", 0.95, stdin=lines(new)).labels)
    right = (sure == [label for _, label in new])[sure != ""]
    assert 0.95 <= right.mean() < 0.995
    assert (sure != "").mean() == pytest.approx(result["answered"]["0.95"], abs=0.08)
    assert "familiarity" not in predict("model", stdin="w1x").out
    python = GainerClassifier.load("model").predict([text for text, _ in new], precision=0.95)
    assert [label or "" for label in python] == sure.tolist()


def test_what_the_rows_cannot_support_is_refused_before_any_output(model, predict, fit):
    for option, message in (("--precision 0.999", "assure at most"), ("--reject 0.001", "too few")):
        result = predict(model, *option.split(), stdin="a", status=2)
        assert message in result.err and result.out == ""
    fit(leaning(60, 0), "split=all")
    assert "has none" in predict("model", "--reject", 0.1, status=2).err
    old = Path(__file__).parent / "format-version-1" / "text"
    assert "earlier release" in predict(old, "--precision", 0.5, status=2).err


@pytest.mark.parametrize("model", ["gainer-plus", "tfidf-svm", "widemlp"])
def test_balance_helps_the_rare_classes(fit, predict, model):
    rows, new, f1 = leaning(900, 0, (0.94, 0.04, 0.02)), leaning(900, 1), []
    for option in ("", "--balance"):
        fit(rows, f"model={model} train.epochs=30 train.lr=0.01 split=random {option}")
        predicted = predict("model", stdin=lines(new)).labels
        f1.append(f1_score([label for _, label in new], predicted, average="macro"))
    assert f1[1] > f1[0] + 0.05


@pytest.mark.parametrize("model", ["gainer-plus", "tfidf-svm"])
def test_the_heavier_rows_win(fit, predict, model):
    kinds = [("red", "a", 1), ("blue", "b", 1), ("grey", "a", 5), ("grey", "b", 0.1)]
    kinds += [("pink", "a", 0), ("pink", "b", 1)]
    rows = [(f"{word} item {n} z", y, weight) for n in range(8) for word, y, weight in kinds]
    fit(rows, f"model={model} --weight w split=all", header="text,label,w")
    assert predict("model", stdin="grey\npink").labels == ["a", "b"]


@pytest.mark.parametrize(
    ("weight", "model", "message"),
    [
        ("-1", "tfidf-svm", "row 3"),
        ("heavy", "tfidf-svm", "row 3"),
        ("2", "widemlp", "single rows"),
    ],
)
def test_bad_weights_are_refused(command, write_csv, weight, model, message):
    rows = [("red", "a", 1), ("pink", "a", weight), ("car", "b", 1)]
    file = write_csv("data.csv", "text,label,w", rows)
    result = command("fit", file, *COLUMNS, "--weight", "w", "-o", "model", f"model={model}")
    assert result.status == 2 and message in result.err


def test_python_weighs_classes_and_rows_alike():
    texts, labels = zip(*leaning(200, 0), strict=True)
    settings = {"model": "tfidf-svm", "overrides": ["split=all"]}
    by_class = GainerClassifier(**settings, class_weight={"c0": 9}).fit(texts, labels)
    by_row = GainerClassifier(**settings).fit(texts, labels, [1 + 8 * (y == "c0") for y in labels])
    even = GainerClassifier(**settings).fit(texts, labels)
    np.testing.assert_allclose(by_class.predict_proba(texts), by_row.predict_proba(texts))
    assert by_class.predict_proba(texts)[:, 0].mean() > even.predict_proba(texts)[:, 0].mean()


def test_a_rare_class_is_tested_on_all_its_rows(fit):
    rows = leaning(1200, 0, (0.49, 0.49, 0.02))
    scores = fit(rows)["validation"]
    assert scores["method"] == "3-fold cross-validation"
    assert scores["per_class"][2]["n"] == sum(label == "c2" for _, label in rows)
    low, high = scores["accuracy_interval"]
    assert low < scores["accuracy"] < high < low + 0.06


@pytest.fixture
def audit(command, write_csv):
    def audit(rows, options=""):
        file = write_csv("data.csv", "id,text,label", [(n, *row) for n, row in enumerate(rows)])
        before = Path(file).read_bytes()
        result = command("audit", file, *COLUMNS, "-o", "out.csv", "encoder=none", *options.split())
        assert result.status == 0 and Path(file).read_bytes() == before, result.err
        with Path("out.csv").open(newline="") as listed:
            return list(csv.DictReader(listed)), result.out

    return audit


def test_audit_finds_flipped_labels(audit):
    clean = leaning(600, 0, lean=0.85)
    rows = [(t, f"c{(int(y[1]) + 1) % 3}" if n % 20 == 0 else y) for n, (t, y) in enumerate(clean)]
    listed, _ = audit(rows, "-n 30")
    assert list(listed[0]) == ["id", "text", "label", "row", "suggested", "doubt", "evidence"]
    flips = [row for row in listed if int(row["id"]) % 20 == 0]
    assert len(listed) == 30 and len(flips) >= 27
    assert sum(row["suggested"] == clean[int(row["row"]) - 1][1] for row in flips) >= 26
    doubts = [float(row["doubt"]) for row in listed]
    assert doubts == sorted(doubts, reverse=True)
    label, _, text = listed[0]["evidence"].split(" | ")[0].partition(": ")
    assert (text, label) in rows and text != listed[0]["text"]
    believed, _ = audit(rows)
    assert 15 <= len(believed) <= 33 and len(audit(clean)[0]) <= 2


def test_audit_lists_conflicts_and_classes_that_are_one(audit):
    rows = [
        (t, "twin" if y == "c0" and n % 2 else y)
        for n, (t, y) in enumerate(leaning(300, 0, lean=0.9))
    ]
    rows += [("Same words", "c1"), ("same words!", "c2")]
    result = json.loads(audit(rows, "--json")[1])
    assert [pair["labels"] for pair in result["mixed_classes"]] == [["c0", "twin"]]
    (conflict,) = result["conflicts"]
    assert [(c["row"], c["label"]) for c in conflict["copies"]] == [(301, "c1"), (302, "c2")]
    shown = audit(rows)[1]
    assert "c0 and twin" in shown and "Same words: c1 (row 301), c2 (row 302)" in shown


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.attributes, self.words = set(), set(), []
        self.feed(Path(path).read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.attributes |= {value for name, value in attributes if name.endswith(("src", "href"))}

    def handle_data(self, data):
        self.words.append(data)


def test_the_reports_hold_the_scores_and_keep_texts_as_text(fit, command, write_csv):
    hostile = "<script>x</script> $a_$ &amp;"
    rows = [(f"{t} <img src=x>", y.replace("c0", hostile)) for t, y in leaning(300, 0)]
    ours = fit(rows, "model=gainer-plus keep_texts=true --report fit.html")["validation"]
    file = write_csv(
        "new.csv", "text,label", [(f"{t} <img src=x>", hostile) for t, _ in leaning(50, 1)]
    )
    typed = ["eval", "--model-dir", "model", "--file", file, "--json", "--report", "eval.html"]
    tested, svm = json.loads(command(*typed).out)["test"], fit(rows)["validation"]
    for name, scores in (("eval.html", [tested]), ("fit.html", [ours, svm])):
        page = Page(name)
        assert "svg" in page.tags and page.tags.isdisjoint({"script", "img", "link"})
        assert all(address.startswith("#") for address in page.attributes)
        assert {hostile, "TF-IDF + SVM", "Always the majority class"} <= set(page.words)
        assert any(word.endswith("<img src=x>") for word in page.words)
        for each in scores:
            low, high = (100 * end for end in each["accuracy_interval"])
            assert f"{100 * each['accuracy']:.1f} ({low:.1f} to {high:.1f})" in page.words
    assert command(*typed).status == 0
    assert any("cannot be trained here" in word for word in Page("eval.html").words)


def test_an_unknown_text_gets_the_balanced_prior(fit, predict, command, tickets):
    fit(tickets[:40], "--balance split=all")
    assert predict("model", stdin="qqq").rows[0]["confidence"] == "0.5"
    classes = json.loads(command("inspect", "model", "--json").out)["classes"]
    assert [each["share"] for each in classes] == [0.75, 0.25]
