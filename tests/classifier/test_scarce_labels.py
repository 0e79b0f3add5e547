"""fit without labels, several files, and suggest."""

import csv
import json
from pathlib import Path

import numpy as np
import pytest

from gainer_cli import GainerClassifier

# The tiny encoder spells words out, so it knows a class by its letters.
LETTERS = {"bbc cbb": "bc", "ggh hgg": "gh", "xxz zxx": "xz"}


def spelt(count, seed=0):
    rng, names = np.random.default_rng(seed), list(LETTERS)
    labels = [names[i % 3] for i in range(count)]
    words = [["".join(rng.choice(list(LETTERS[y]), 4)) for _ in range(4)] for y in labels]
    return [(" ".join(each), y) for each, y in zip(words, labels, strict=True)]


def read(path):
    with Path(path).open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


@pytest.fixture
def gainer(command, tiny_encoder, workspace, tmp_path_factory):
    """Runs a command on the column `text` with the tiny encoder, whose export the tests share."""
    outputs = tmp_path_factory.getbasetemp() / "scarce-labels"

    def gainer(typed, status=0):
        name, first, *rest = typed.split()
        settings = [f"encoder='{tiny_encoder}'", "--text", "text"]
        settings += [] if "--outputs" in rest else ["--outputs", outputs]
        result = command(name, first, *settings, *rest)
        assert result.status == status, result.err
        return result

    return gainer


@pytest.fixture
def pool(write_csv):
    Path("classes.txt").write_text("\ufeff" + "\r\n\r\n".join(LETTERS))
    return write_csv("pool.csv", "n,text", [(n, text) for n, (text, _) in enumerate(spelt(150))])


def accuracy(predict, rows):
    labels = predict("model", stdin="\n".join(text for text, _ in rows)).labels
    return np.mean(np.array(labels) == [label for _, label in rows])


def test_class_names_alone_give_an_ordinary_model(gainer, pool, predict, command):
    result = json.loads(gainer("fit pool.csv --classes classes.txt -o model --json").out)
    assert (result["validation"], result["unlabelled"]) == (None, 150)
    assert accuracy(predict, spelt(60, seed=1)) > 0.95
    for each in result["overview"]["classes"]:
        assert each["share"] == pytest.approx(1 / 3, abs=0.03)
        assert set("".join(each["typical"])) == {" ", *LETTERS[each["label"]]}
    assert predict("model", "--reject", 0.05, stdin="404 55 0 moon").labels == [""]
    assert "has none" in predict("model", "--precision", 0.9, status=2).err
    assert command("export", "model", "-o", "dist").status == 0


def test_its_own_advice_checks_it(gainer, pool, command, write_csv, tiny_encoder):
    shown = gainer("fit pool.csv --classes classes.txt -o model").out
    assert "no accuracy can be measured" in shown
    pick, score = (line.split()[1:] for line in shown.splitlines() if line.startswith("  gainer "))
    assert command(*pick, f"encoder='{tiny_encoder}'").status == 0
    truth, rows = dict(spelt(150)), read("check.csv")
    write_csv(
        "check.csv", ",".join(rows[0]), [(r | {"label": truth[r["text"]]}).values() for r in rows]
    )
    scores = json.loads(command(*score, "--json").out)["test"]
    assert scores["n"] == 50 and scores["accuracy"] > 0.95


def test_empty_and_twin_classes_are_named(gainer, pool):
    Path("classes.txt").write_text("1: bbc cbb\n2: ggh hgg\n3: xxz zxx\n4: xxz zxx\n5: 404 55 0\n")
    seen = json.loads(gainer("fit pool.csv --classes classes.txt -o model --json").out)["overview"]
    shares = {each["label"]: each["share"] for each in seen["classes"]}
    assert seen["empty"] == [name for name, share in shares.items() if share <= 0.01] != []
    assert shares["5"] < 0.1 and min(shares["1"], shares["2"]) > 0.25
    twins, *others = (pair["labels"] for pair in seen["alike"])
    assert twins == ["3", "4"] and all("5" in pair for pair in others)


@pytest.mark.parametrize("unlabelled", [0, 60])
def test_a_class_without_examples_joins_the_labelled_ones(
    gainer, pool, predict, write_csv, unlabelled
):
    rows = [row for row in spelt(60) if row[1] != "xxz zxx"]
    write_csv("data.csv", "text,label", rows + [(text, "") for text, _ in spelt(unlabelled, 2)])
    write_csv("classes.csv", "Name,Description", [("BBC_CBB", "bcbc"), ("xxz zxx", "xzxz zzxx")])
    result = gainer("fit data.csv --label label --classes classes.csv -o model --json")
    assert json.loads(result.out)["labels"] == list(LETTERS)
    assert accuracy(predict, spelt(60, seed=1)) > 0.9


@pytest.mark.parametrize(
    ("classes", "options", "message"),
    [
        ("LABEL_3\nbilling", "", "Describe each"),
        ("0\n1", "", "Describe each"),
        ("sales\nbilling", "encoder=none", "only an encoder knows"),
        ("sales\nbilling", "model=tfidf-svm", "The default model of `fit`"),
        ("sales\nbilling", "--report r.html", "held-back rows"),
        ("sales\nsales: again", "", "line 2: 'sales' is listed twice"),
        ("sales", "", "names one class"),
        ("\n", "", "names no class"),
    ],
)
def test_what_names_cannot_teach_is_refused(gainer, pool, classes, options, message):
    Path("classes.txt").write_text(classes)
    assert message in gainer(f"fit pool.csv --classes classes.txt -o model {options}", 2).err


def test_python_takes_classes_without_y(tiny_encoder):
    texts, labels = zip(*spelt(90), strict=True)
    numbered = dict(enumerate(LETTERS))
    classifier = GainerClassifier(encoder=str(tiny_encoder), classes=numbered).fit(texts)
    assert classifier.classes_.tolist() == [0, 1, 2] and classifier.validation_ is None
    assert np.mean([numbered[n] for n in classifier.predict(texts)] == np.array(labels)) > 0.95


def test_the_first_picks_cover_the_classes_and_repeat_nothing(gainer, write_csv):
    rows = spelt(30)
    write_csv(
        "pool.csv", "text", [(t,) for text, _ in rows for t in (text, text.upper() + "!")] + [("",)]
    )
    gainer("suggest pool.csv -n 4 -o picks.csv")
    picks, pool = read("picks.csv"), read("pool.csv")
    assert list(picks[0]) == ["text", "label", "row", "suggested", "picked"]
    typical = [pick["text"].lower().strip("!") for pick in picks if pick["picked"] == "typical"]
    assert sorted(map(dict(rows).get, typical)) == sorted(LETTERS)
    assert all(pool[int(p["row"]) - 1]["text"] == p["text"] and not p["label"] for p in picks)
    result = gainer("suggest pool.csv -n 100")
    assert "Only 30 distinct" in result.err and len(result.out.splitlines()) == 31


def test_a_round_needs_no_merging_and_builds_no_graph(gainer, pool, write_csv, tmp_path_factory):
    truth = dict(spelt(150))
    gainer("suggest pool.csv --classes classes.txt -n 9 -o one.csv")
    one = read("one.csv")
    assert all(row["suggested"] == truth[row["text"]] for row in one)
    filled = [(row | {"label": truth[row["text"]]}).values() for row in one[:8]]
    write_csv("one.csv", ",".join(one[0]), [*filled, one[8].values()])

    outputs = tmp_path_factory.getbasetemp() / "scarce-labels"
    costly = ("preprocess/vectors-*", "build-graph/*text-graph*", "compute-radius/*")
    before = [sorted(outputs.glob(pattern)) for pattern in costly]
    gainer("suggest pool.csv one.csv --label label -n 142 -o two.csv")
    assert [sorted(outputs.glob(pattern)) for pattern in costly] == before
    two = read("two.csv")
    assert list(two[0]) == ["n", "text", "label", "row", "suggested", "picked"]
    assert {row["text"] for row in two} == truth.keys() - {row["text"] for row in one[:8]}
    for files in ("pool.csv one.csv", "one.csv pool.csv"):
        result = json.loads(gainer(f"fit {files} --label label -o model --json split=all").out)
        assert (result["rows"], result["unlabelled"]) == (150, 142)


def test_only_new_texts_are_encoded(gainer, write_csv, tmp_path_factory):
    outputs, rows = tmp_path_factory.getbasetemp() / "scarce-labels", spelt(50, seed=7)
    for count in (40, 50):
        known = set(outputs.glob("preprocess/vectors-*"))
        write_csv("data.csv", "text,label", rows[:count][::-1])
        gainer("suggest data.csv -n 1")
    (new,) = set(outputs.glob("preprocess/vectors-*")) - known
    assert json.loads((new / "manifest.json").read_text())["summary"] == {"encoded": 10}
    gainer("suggest data.csv -n 1 --outputs fresh")
    (fresh,) = Path("fresh").glob("preprocess/vectors-*")
    np.testing.assert_array_equal(np.load(new / "encodings.npy"), np.load(fresh / "encodings.npy"))


def test_later_picks_are_the_unsure_ones(gainer, write_csv):
    mixed = [(f"bcbc ghgh {end}", "") for end in ("bb gg", "cc hh", "hg cb")]
    rows = [(text, label if n < 30 else "") for n, (text, label) in enumerate(spelt(36))]
    write_csv("data.csv", "text,label", rows + mixed * 3 + [(t, "") for t, _ in spelt(60, 3)])
    gainer("suggest data.csv --label label -n 2 -o picks.csv")
    assert any(pick["text"].startswith("bcbc ghgh") for pick in read("picks.csv"))


def test_formulas_are_escaped_and_read_back(gainer, write_csv):
    write_csv("pool.csv", "text", [("=sum(bbc)",), ("@ggh hello",)])
    gainer("suggest pool.csv -n 2 -o picks.csv")
    picks = read("picks.csv")
    assert {pick["text"] for pick in picks} == {"'=sum(bbc)", "'@ggh hello"}
    write_csv("picks.csv", ",".join(picks[0]), [(p | {"label": p["row"]}).values() for p in picks])
    result = json.loads(gainer("fit pool.csv picks.csv --label label -o model --json").out)
    assert (result["rows"], result["unlabelled"]) == (2, 0)


def test_suggest_keeps_its_input(gainer, pool, write_csv):
    assert "is the input file" in gainer("suggest pool.csv -n 1 -o pool.csv", 2).err
    write_csv("data.csv", "text,label", spelt(6))
    assert "Every row has a label" in gainer("suggest data.csv --label label -n 1", 2).err


def test_the_real_encoder_on_real_texts(mirror, command, write_csv):
    """Never far under the nearest name, whatever the balance."""
    from sentence_transformers import SentenceTransformer

    lines = (
        (mirror / "FKarl/short-text-classification/data/sst2/sst2-dev.txt").read_text().split("\n")
    )
    rows = [(line[2:], ("negative", "positive")[int(line[0])]) for line in lines[:120]]
    encode = SentenceTransformer("sentence-transformers/all-MiniLM-L6-v2").encode
    nearest = (encode([text for text, _ in rows]) @ encode(["negative", "positive"]).T).argmax(1)
    right = nearest == np.array([label == "positive" for _, label in rows])
    Path("classes.txt").write_text("negative\npositive")
    typed = ["--text", "text", "--classes", "classes.txt", "-o", "model"]
    for every in (1, 10):
        kept = [i for i, (_, label) in enumerate(rows) if label == "positive" or i % every == 0]
        file = write_csv("data.csv", "text,label", [rows[i] for i in kept])
        assert "Warning" not in command("fit", file, *typed).err
        scores = json.loads(command("eval", "--model-dir", "model", "--file", file, "--json").out)
        assert scores["test"]["accuracy"] > right[kept].mean() - 0.02
