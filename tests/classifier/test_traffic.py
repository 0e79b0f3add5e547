"""Promises on live traffic: a saved policy, a sample of traffic, comparisons and drift."""

import json
import pickle

import numpy as np
import pytest
from scipy.special import softmax
from scipy.stats import binomtest

from gainer_cli import GainerClassifier
from gainer_cli.runtime.classifier import Classifier
from gainer_cli.training.paired import PairedDifference
from gainer_cli.training.shares import estimated_shares

TOPICS = {name: [f"{name}{n}" for n in range(8)] for name in ("pay", "ship", "login")}
FILLERS, STRANGE = ([f"{kind}{n}" for n in range(30)] for kind in ("and", "chat"))
TYPED = ("--text", "text", "--label", "label", "encoder=none")


def messages(count, seed, others=0.0, shares=(1 / 3,) * 3, noise=0.15):
    """Generated (text, label) pairs. A text that belongs to no class may still name a topic."""
    rng, rows = np.random.default_rng(seed), []
    for _ in range(count):
        label = "none" if rng.random() < others else str(rng.choice(list(TOPICS), p=shares))
        stray = label == "none" or rng.random() < noise
        topic = TOPICS[rng.choice(list(TOPICS)) if stray else label]
        rest = rng.choice(STRANGE if label == "none" else FILLERS, 3)
        rows.append((" ".join([*rng.choice(topic, 2), *rest]), label))
    return rows


@pytest.fixture(scope="module")
def home(tmp_path_factory, write_csv):
    """`plain` knows only the training texts, and `live` a sample of traffic too."""
    home = tmp_path_factory.mktemp("traffic")
    train, sample = messages(300, 0), messages(200, 1, others=0.5)
    write_csv(home / "later.csv", "text,label", messages(800, 2, others=0.5))
    GainerClassifier(encoder="none").fit(*zip(*train, strict=True)).save(home / "plain")
    live = GainerClassifier(encoder="none", other="NONE", precision=0.8)
    live.fit(*zip(*train, *sample, strict=True), traffic=np.arange(500) >= 300).save(home / "live")
    return home


def evaluated(command, home, model, *more, status=0):
    done = command("eval", "--model-dir", home / model, "--file", home / "later.csv", *more)
    assert done.status == status, done.err
    return json.loads(done.out) if "--json" in more else done.out


def test_only_a_promise_that_rests_on_traffic_holds_on_it(home, command, predict):
    unsound = evaluated(command, home, "plain", "--other", "none", "--json")["policy"]
    sound = evaluated(command, home, "live", "--json")["policy"]
    assert unsound["precision"] < 0.6 < 0.8 < sound["precision"]
    assert sound["in_scope_recall"] > 0.75 and sound["other_caught"] > 0.9

    rows = predict(home / "live", home / "later.csv").rows
    answered = [row for row in rows if row["predicted"]]
    right = sum(row["predicted"] == row["label"] for row in answered)
    others = [row for row in rows if row["label"] == "none"]
    assert sound["answered"] == pytest.approx(len(answered) / len(rows))
    assert sound["precision"] == pytest.approx(right / len(answered))
    assert sound["in_scope_recall"] == pytest.approx(right / (len(rows) - len(others)))
    assert sound["other_caught"] == pytest.approx(np.mean([not r["predicted"] for r in others]))
    wilson = binomtest(right, len(answered)).proportion_ci(method="wilson")
    assert sound["precision_interval"] == pytest.approx(list(wilson), abs=1e-4)
    assert "other texts caught" in evaluated(command, home, "live")


def test_the_command_scores_the_sample_alone_and_fits_what_python_does(home, command, write_csv):
    train = write_csv("train.csv", "text,label", messages(300, 0))
    sample = write_csv("sample.csv", "text,label", messages(200, 1, others=0.5))
    promise = ("--traffic", sample, "--other", "none", "--precision", 0.8)
    result = json.loads(command("fit", train, *TYPED, *promise, "-o", "model", "--json").out)
    assert result["validation"]["n"] == 200 and result["rows"] == 500
    assert result["policy"]["precision"] > 0.8
    texts = [text for text, _ in messages(50, 3, others=0.5)]
    ours, theirs = (GainerClassifier.load(each) for each in ("model", home / "live"))
    assert ours.answer(texts) == theirs.answer(texts)
    assert (ours.other, ours.precision, ours.reject) == ("none", 0.8, None)


def test_every_caller_applies_the_policy_unless_told_otherwise(home, predict):
    texts = ["pay1 pay2 and3 and4", "chat1 chat2 chat3 pay1", "pay1 ship1 and1 and2", ""]
    classifier = GainerClassifier.load(home / "live")
    answers = classifier.answer(texts, threshold=0.7)
    assert [each["withheld"] for each in answers] == [None, "unfamiliar", "unsure", "empty"]
    assert [each["guess"] for each in answers[:2]] == ["pay", "none"]
    for caller in (
        classifier,
        pickle.loads(pickle.dumps(classifier)),
        Classifier.load(home / "live"),
    ):
        assert caller.predict(texts[:2]).tolist() == ["pay", None]
        assert caller.predict(texts[:2], precision=0).tolist() == ["pay", "none"]
    assert classifier.score(texts[:2], ["pay", "ship"]) == 0.5  # a withheld row still counts
    plain = predict(home / "live", "--precision", 0, stdin="\n".join(texts)).rows
    assert list(plain[0]) == ["text", "predicted", "confidence"]


def test_a_precision_alone_withholds_unfamiliar_texts(home):
    classifier, text = GainerClassifier.load(home / "plain"), ["pay1 pay2 and1 chat1 chat2"]
    assert classifier.answer(text, precision=0.8)[0]["withheld"] == "unfamiliar"
    assert classifier.predict(text, precision=0.8, reject=0).tolist() == ["pay"]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (("--other", "nothing"), "No row has the label 'nothing'"),
        (("--traffic", "few.csv"), "needs at least 20"),
        (("--traffic", "train.csv"), "named twice"),
        (("--precision", 0.999), "cannot support a precision"),
    ],
)
def test_a_promise_that_cannot_be_made_saves_nothing(command, write_csv, tmp_path, options, cause):
    write_csv("few.csv", "text,label", messages(5, 1))
    train = write_csv("train.csv", "text,label", messages(60, 0))
    done = command("fit", train, *TYPED, "model=tfidf-svm", *options, "-o", tmp_path / "model")
    assert done.status == 2 and cause in done.err and not (tmp_path / "model").exists()


def test_a_worse_model_fails_the_gate_on_rows_that_neither_has_seen(home, command, write_csv):
    better = evaluated(command, home, "live", "--against", home / "plain", "--json")["comparison"]
    worse = evaluated(command, home, "plain", "--against", home / "live", "--json", status=1)
    assert better["difference"] == -worse["comparison"]["difference"] > 0.3
    assert better["fixed"] == len(better["fixed_rows"]) == worse["comparison"]["broken"]
    assert better["classes"][0]["label"] == better["fixed_rows"][0]["new"] == "none"
    assert "not clearly different" in evaluated(command, home, "live", "--against", home / "live")

    texts, labels = zip(*messages(200, 1, others=0.5), *messages(30, 9), strict=True)
    new, old = (GainerClassifier.load(home / name) for name in ("plain", "live"))
    assert new.evaluate(texts, labels, against=old)["comparison"]["n"] == 30


def test_the_paired_test_is_mcnemars_and_its_interval_covers():
    rng, covered = np.random.default_rng(0), 0
    for _ in range(200):
        kinds = rng.choice(3, 300, p=[0.88, 0.08, 0.04])
        found = PairedDifference.of(kinds < 2, kinds != 1, [["a"]] * 300)
        covered += found.interval[0] < 0.04 < found.interval[1]
    assert found.p_value == pytest.approx(binomtest(found.fixed, (kinds > 0).sum()).pvalue)
    assert 182 <= covered <= 198


def test_em_finds_shifted_shares_that_counting_misses():
    rng, true = np.random.default_rng(0), np.array([0.8, 0.15, 0.05])
    x = 1.2 * np.eye(3)[rng.choice(3, 20_000, p=true)] + rng.normal(size=(20_000, 3))
    probabilities = softmax(1.2 * x, axis=1)
    assert estimated_shares(probabilities, np.full(3, 1 / 3))[0] == pytest.approx(true, abs=0.015)
    assert (probabilities.argmax(1) == 0).mean() < 0.65


def test_a_class_that_has_vanished_is_said_to_have_moved(home):
    texts = [text for text, _ in messages(500, 7)]
    classes = GainerClassifier.load(home / "live").drift(texts)["classes"]
    (none,) = (each for each in classes if each["label"] == "none")
    assert none["interval"][0] == 0 and none["interval"][1] < 0.15 < none["trained"]


def test_drift_tells_strange_texts_from_shifted_shares(home, command, write_csv, predict):
    rows = [(text, "03/02/2024") for text, _ in messages(400, 4)]
    rows += [(text, "25/03/2024") for text, _ in messages(400, 5, shares=(0.8, 0.1, 0.1))]
    file = write_csv("shifted.csv", "text,day", rows)
    done = command("drift", home / "plain", file, "--by", "day", "--json")
    result = json.loads(done.out)
    assert (done.status, result["drifted"]) == (0, False)
    assert [each["group"] for each in result["groups"]] == ["2024-02", "2024-03"]
    for group, share in zip(result["groups"], (1 / 3, 0.8), strict=True):
        (pay,) = (each for each in group["classes"] if each["label"] == "pay")
        assert pay["interval"][0] < share < pay["interval"][1] < pay["interval"][0] + 0.15
    texts, days = zip(*rows, strict=True)
    assert GainerClassifier.load(home / "plain").drift(texts, by=days) == result
    *_, first, second = predict(home / "plain", file).err.splitlines()
    assert "have not drifted" in first and "pay from" in second

    strange = [(f"<b>{text}",) for text, _ in messages(500, 6, others=0.15)]
    done = command(
        "drift", home / "plain", write_csv("s.csv", "text", strange), "--report", "r.html"
    )
    assert done.status == 1 and "have drifted" in done.out and "chat" in done.out
    with open("r.html", encoding="utf-8") as page:  # noqa: PTH123
        assert "<b>" not in (html := page.read()) and "&lt;b&gt;" in html
    # Such texts are what the other model's promises were made on.
    assert command("drift", home / "live", home / "later.csv").status == 0
