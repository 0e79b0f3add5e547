"""Many classes, and classes that are the leaves of a tree. The texts are generated."""

import json
from pathlib import Path

import numpy as np
import pytest
from scipy import sparse
from sklearn.preprocessing import normalize
from sklearn.svm import LinearSVC

from gainer_cli import GainerClassifier
from gainer_cli.models import rivals
from gainer_cli.runtime.classifier import Classifier

LEAVES = [f"{top} > {top}{mid} > {top}{mid}{leaf}" for top in "ab" for mid in "cd" for leaf in "ef"]


def products(count, seed):
    """A text names its path, but a third of them stop early, and leave the rest to chance."""
    rng, rows = np.random.default_rng(seed), []
    for path in rng.choice(LEAVES, count).tolist():
        steps = [f"{each}word" for each in path.split(" > ")][: rng.choice([1, 2, 3, 3, 3, 3])]
        rows.append((" ".join([*steps, *(f"n{n}n" for n in rng.integers(20, size=2))]), path))
    return rows


@pytest.fixture(scope="module")
def tree(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tree") / "model"
    partial = [(f"zebra{n % 3} n{n % 20}n n{n % 7}n", "B>bd") for n in range(30)]
    classifier = GainerClassifier(encoder="none", levels=">", precision=0.9)
    classifier.fit(*zip(*products(1300, 0), *partial, strict=True)).save(folder)
    return folder


def test_an_answer_is_as_deep_as_is_sure_for_every_caller(tree, predict):
    texts = ["aword acword aceword n1n n2n", "aword acword n1n n2n", "bword n1n n2n"]
    rows, classifier = predict(tree, stdin="\n".join(texts)).rows, GainerClassifier.load(tree)
    expected = ["a > ac > ace", "a > ac", "b"]
    assert [row["predicted"] for row in rows] == expected == classifier.predict(texts).tolist()
    assert Classifier.load(tree).predict(texts).tolist() == expected
    assert classifier.classes_.tolist() == LEAVES and rows[2]["guess"] in LEAVES
    leaves = classifier.predict_proba(texts)
    sums = [leaves[0, 0], leaves[1, :2].sum(), leaves[2, 4:].sum()]
    assert [float(row["confidence"]) for row in rows] == pytest.approx(sums, abs=1e-4)


def test_rows_labelled_part_of_the_way_teach_their_levels(tree):
    (guess,) = GainerClassifier.load(tree).predict(["zebra1 n3n n4n"], precision=0)
    assert guess.startswith("b > bd > ")


def test_each_level_is_scored_and_the_promise_holds(tree, command, predict, write_csv):
    rows = products(600, 1)
    file = write_csv("new.csv", "text,label", [*rows, ("aword n1n n1n n1n", "A")])
    typed = ("eval", "--model-dir", tree, "--file", file, "--seen")
    result = json.loads(command(*typed, "--json", "--report", "report.html").out)
    answers = predict(tree, file).rows
    for level in result["test"]["levels"]:
        paths = [[r[key].lower().split(" > ") for key in ("label", "guess")] for r in answers]
        right = [
            a[: level["level"]] == b[: level["level"]] for a, b in paths if a[level["level"] - 1 :]
        ]
        assert (level["n"], level["accuracy"]) == (len(right), pytest.approx(np.mean(right)))
    assert [each["n"] for each in result["test"]["levels"]] == [601, 600, 600]
    kept = [
        f"{r['label']} >".startswith(f"{r['predicted']} >") for r in answers[:-1] if r["predicted"]
    ]
    assert result["policy"]["precision"] == pytest.approx(np.mean(kept)) and np.mean(kept) > 0.9
    assert result["policy"]["backed_off"] > 0.1 and "<h2>Levels" in Path("report.html").read_text()
    assert len(GainerClassifier.load(tree).validation_["levels"]) == 3


def test_a_separator_that_no_label_holds_is_refused(command, write_csv):
    file = write_csv("data.csv", "text,label", products(20, 0))
    done = command("fit", file, "--text", "text", "--label", "label", "--levels", "/", "-o", "m")
    assert done.status == 2 and "No label holds '/'" in done.err


def test_with_every_rival_it_is_an_svm_on_the_classes_own_features(monkeypatch):
    rng = np.random.default_rng(0)
    x = sparse.csr_array(rng.random((60, 30)) * (rng.random((60, 30)) < 0.1), dtype=np.float32)
    labels = np.arange(60) % 4
    for name, value in {"RANDOM_RIVALS": 60, "SMALLEST_WEIGHT": 0, "ENTRIES_AT_ONCE": 200}.items():
        monkeypatch.setattr(rivals, name, value)
    found = rivals.fit_against_rivals(x, sparse.csr_array(np.eye(4)[labels]), np.full(60, 0.3))
    for c in range(4):
        mean = normalize([x[labels == c].sum(axis=0)])[0]
        svm = LinearSVC(C=0.3).fit(x[:, mean > 0], labels == c)
        weight = found.weight.toarray()[:, c] - rivals.MEAN_WEIGHT * mean
        assert not weight[mean == 0].any()
        assert [*weight[mean > 0], found.bias[c]] == pytest.approx(
            [*svm.coef_[0], *svm.intercept_], abs=0.05
        )


@pytest.mark.parametrize("preset", ["default", "fast"])
@pytest.mark.parametrize("tags", [False, True])
def test_many_classes_keep_every_word_in_sparse_weights(preset, tags, monkeypatch):
    """Each class hangs on one rare word, which a vocabulary cut for dense weights would lose."""
    monkeypatch.setattr("gainer_cli.models.plus.examples.MAX_NGRAM_WEIGHTS", 1000)
    monkeypatch.setattr("gainer_cli.models.fast.features.MAX_WEIGHTS", 1000)
    rng = np.random.default_rng(0)
    words = ["".join(rng.choice(list("abcdefghij"), 7)) for _ in range(210)]
    texts = [f"{words[n % 210]} x{n % 11}x y{n % 13}y" for n in range(840)]
    labels = [[n % 210] if tags else n % 210 for n in range(840)]
    classifier = GainerClassifier(preset=preset, encoder="none", overrides=["split=random"])
    probabilities = classifier.fit(texts, labels).predict_proba([f"{w} x1x y2y" for w in words])
    assert (probabilities.argmax(axis=1) == np.arange(210)).mean() > 0.98
    assert any(name.endswith(("ngrams.npz", "steps.npz")) for name in classifier._saved.files)
