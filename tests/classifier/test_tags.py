"""Several labels a row."""

import csv
import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import accuracy_score, f1_score
from sklearn.preprocessing import MultiLabelBinarizer

from gainer_cli import GainerClassifier

WORDS = {"bill": "bc", "ship": "gh", "urgent": "xz"}
TAGS, COLUMNS = list(WORDS), ["--text", "text", "--label", "label"]
NEW = "bcb cbb xzx zzx\nghh hgg\nmoon noon"


def tagged(count, seed=0):
    """Each tag has words of its own letters, and 15% of the rows have no tag."""
    rng, rows = np.random.default_rng(seed), []
    for _ in range(count):
        tags = [
            tag for tag, share in zip(TAGS, (0.55, 0.5, 0.3), strict=True) if rng.random() < share
        ]
        letters = [*(WORDS[tag] for tag in tags for _ in range(2)), "mno", "mno"]
        rows.append(
            (
                " ".join("".join(rng.choice(list(each), 3)) for each in rng.permutation(letters)),
                tags,
            )
        )
    return rows


def cells(rows, separator=";"):
    return [(text, separator.join(tags) or "-") for text, tags in rows]


def assert_tags_right(predict, separator=";"):
    rows = predict("model", stdin=NEW).rows
    assert [set(row["predicted"].split(separator)) for row in rows] == [
        {"bill", "urgent"},
        {"ship"},
        {""},
    ]
    confidence = list(map(float, rows[0]["confidence"].split(separator)))
    assert len(confidence) == 2 and confidence == sorted(confidence, reverse=True)


def test_every_way_to_write_tags_gives_one_model(fit, predict, command):
    rows = tagged(150)
    plain = fit([*cells(rows, " | "), ("bcb", "")], "--tags |")
    assert (plain["labels"], plain["unlabelled"]) == (TAGS, 1) and plain["validation"][
        "micro_f1"
    ] > 0.9
    assert_tags_right(predict, "|")
    for written in (repr, json.dumps, lambda tags: str(np.array(tags, str))):
        result = fit([*((text, written(tags)) for text, tags in rows), ("bcb", "")])
        assert result["validation"] == plain["validation"]
    marks = [(text, *(int(tag in tags) for tag in TAGS)) for text, tags in rows] + [
        ("bcb", "", "", "")
    ]
    columns = "--text text --label bill --label ship --label urgent"
    assert (
        fit(marks, header="text,bill,ship,urgent", columns=columns)["validation"]
        == plain["validation"]
    )
    assert_tags_right(predict)
    assert (
        json.loads(
            command("eval", "--model-dir", "model", "--file", "data.csv", "--json", "--seen").out
        )["test"]["n"]
        == 150
    )
    frame = pd.DataFrame([*rows, ("bcb", None)], columns=["text", "label"])
    frame.to_parquet("data.parquet")
    frame.to_json("data.jsonl", orient="records", lines=True)
    for file in ("data.parquet", "data.jsonl"):
        result = command("fit", file, *COLUMNS, "-o", "model", "--json", "model=tfidf-svm")
        assert json.loads(result.out)["validation"] == plain["validation"]


def test_lists_of_one_are_plain_labels(fit, command):
    result = fit([("red", '["a"]'), ("car", '["b"]'), ("red car", "[]")])
    assert (result["labels"], result["unlabelled"]) == (["a", "b"], 1) and "--tags" in result["err"]
    scores = json.loads(
        command("eval", "--model-dir", "model", "--file", "data.csv", "--json", "--seen").out
    )
    assert (scores["test"]["n"], scores["test"]["accuracy"]) == (2, 1)


@pytest.mark.parametrize("separator", [";", ",", "/", " "])
def test_joined_tags_get_a_warning(fit, separator):
    assert f"add --tags '{separator}'" in fit(cells(tagged(40), separator), "split=all")["err"]


def test_the_wrong_separator_gets_it_too(fit):
    assert "add --tags ';'" in fit(cells(tagged(40)), "--tags , split=all")["err"]
    assert "--tags" not in fit(cells(tagged(40)), "--tags ; split=all")["err"]


@pytest.mark.parametrize(("no", "warned"), [("", True), ("0", False)])
def test_columns_of_ticks_warn_that_an_empty_row_is_unlabelled(fit, no, warned):
    rows = [("bcb", "x", no), ("ghh", no, "x"), ("moon", "", "")]
    columns = "--text text --label bill --label ship"
    result = fit(rows, "split=all", header="text,bill,ship", columns=columns)
    assert result["unlabelled"] == 1 and ("write 0" in result["err"]) == warned


def test_ordinary_names_get_none(fit):
    rows = [
        ("a", "food"),
        ("b", "fast food"),
        ("c", "home, garden"),
        ("d", "I/O"),
        ("e", "C++"),
        ("f", "C"),
    ]
    assert "--tags" not in fit(rows, "split=all")["err"]


@pytest.mark.parametrize(
    "model",
    [
        "gainer-plus",
        "sgr",
        "ngr",
        "induct-gcn",
        "induct-gat",
        "encoder-logreg",
        "transformer",
        "fasttext",
    ],
)
def test_each_model_that_takes_tags_learns_them(fit, tiny_encoder, model):
    settings = "split=random train.epochs=40 train.lr=0.01 train.patience=0 vectors.size=16"
    settings += f" encoder='{tiny_encoder}' text_head.hidden=32 text_head.max_texts=0"
    if model in ("sgr", "ngr"):  # all words meet all others here, so few dimensions blur them
        settings += " vectors=svd vectors.size=48 train.epochs=100 radius=fixed radius.hops=0"
        settings += " text_head.dropout=0 model.dropout=0"
    scores = fit(cells(tagged(300)), f"--tags ; model={model} {settings}")["validation"]
    # Giving every tag to every row scores 0.62.
    assert scores["micro_f1"] > 0.8


def test_other_models_refuse(command, write_csv):
    file = write_csv("data.csv", "text,label", cells(tagged(30)))
    result = command("fit", file, *COLUMNS, "--tags", ";", "-o", "model", "model=widemlp")
    assert result.status == 2 and "learns one label a row" in result.err


@pytest.mark.parametrize("model", ["gainer-plus", "sgr"])
def test_a_graphs_nodes_take_tags(fit, predict, write_csv, model):
    rows = tagged(150)
    write_csv(
        "edges.csv",
        "source,target",
        [(i, j) for i in range(150) for j in range(i)[-20:] if rows[i][1] == rows[j][1]],
    )
    nodes = [(n, text, "" if n < 20 else label) for n, (text, label) in enumerate(cells(rows))]
    options = f"--tags ; --id id --edges edges.csv model={model} split=random"
    options += " train.epochs=60 train.lr=0.05"
    assert fit(nodes, options, header="id,text,label")["validation"]["micro_f1"] > 0.9
    predicted = predict("model", "--explain").rows
    assert (
        np.mean(
            [
                set(p["predicted"].split(";")) - {""} == set(r[1])
                for p, r in zip(predicted, rows[:20], strict=True)
            ]
        )
        > 0.8
    )
    assert any("bill" in row["explanation"] for row in predicted)


def test_eval_scores_what_predict_gives(fit, predict, command, write_csv):
    fit(cells(tagged(60)), "--tags ; model=gainer-plus --report fit.html")
    rows = [(text[4:], tags) for text, tags in tagged(200, 1)] + [("bcb", ["bill", "new"])]
    file = write_csv("new.csv", "text,label", cells(rows))
    for output in ("out.jsonl", "out.parquet"):
        predict("model", file, "-o", output)
    listed = pd.read_json("out.jsonl", lines=True)["predicted"].tolist()
    assert listed == list(map(list, pd.read_parquet("out.parquet")["predicted"]))
    binarizer = MultiLabelBinarizer()
    true, given = binarizer.fit_transform([tags for _, tags in rows]), binarizer.transform(listed)
    typed = ["eval", "--model-dir", "model", "--file", file]
    scores = json.loads(command(*typed, "--json", "--report", "eval.html").out)["test"]
    assert (
        scores["accuracy"] == pytest.approx(accuracy_score(true, given)) and scores["accuracy"] < 1
    )
    for kind in ("micro", "macro"):
        assert scores[f"{kind}_f1"] == pytest.approx(f1_score(true, given, average=kind))
    assert f"{100 * scores['micro_f1']:.1f}" in command(*typed).out
    assert all("Micro F1" in Path(page).read_text() for page in ("fit.html", "eval.html"))
    assert "top_k" in predict("model", "--top-k", 2, status=2).err
    assert predict("model", "--reject", 0.1, stdin="zzzz").labels == [""]


def test_a_rare_tag_falls_on_every_side(command, write_csv):
    rows = [
        (text, [*tags, "rare"] if n < 5 else tags) for n, (text, tags) in enumerate(tagged(300))
    ]
    file = write_csv("data.csv", "text,label", cells(rows))
    for seed in range(3):
        typed = [
            "--file",
            file,
            *COLUMNS,
            "--tags",
            ";",
            "model=tfidf-svm",
            f"seed={seed}",
            "--json",
        ]
        path = Path(json.loads(command("eval", *typed).out)["path"])
        assert pd.read_csv(path / "per_class.csv").set_index("label").n["rare"] == 1


def test_python_answers_in_the_form_that_it_was_given():
    texts, tags = zip(*tagged(150), strict=True)
    classifier, new = GainerClassifier(encoder="none"), NEW.split("\n")
    classifier.fit([*texts, "bcb"], [*tags, None])
    assert list(map(set, classifier.predict(new))) == [{"bill", "urgent"}, {"ship"}, set()]
    assert classifier.score(new, [["urgent", "bill"], [], None]) == 0.5
    frame = pd.DataFrame({tag: [int(tag in each) for each in tags] for tag in TAGS[::-1]})
    for y, classes in ((frame, TAGS[::-1]), (frame.to_numpy(), [0, 1, 2])):
        classifier.fit(texts, y).save("model")
        for each in (classifier, GainerClassifier.load("model")):
            assert each.classes_.tolist() == classes and each.score(texts, y) > 0.95
            assert each.predict(new).tolist() == [[1, 0, 1], [0, 1, 0], [0, 0, 0]]
            assert each.predict_proba(new).round().tolist() == each.predict(new).tolist()


def test_audit_and_suggest(command, write_csv):
    rows = tagged(300)
    wrong = [
        (text, sorted({*tags} ^ {"ship"}) if n < 6 else tags) for n, (text, tags) in enumerate(rows)
    ]
    file = write_csv(
        "data.csv", "text,label", [*cells(wrong), *((text, "") for text in NEW.split("\n"))]
    )
    typed = [file, *COLUMNS, "--tags", ";", "encoder=none"]
    listed = list(csv.DictReader(command("audit", *typed, "-n", 8).out.splitlines()))
    assert len({(r["text"], r["suggested"]) for r in listed} & set(cells(rows[:6]))) >= 5
    picked = csv.DictReader(command("suggest", *typed, "-n", 3).out.splitlines())
    assert {row["text"]: row["suggested"] for row in picked}["ghh hgg"] == "ship"


@pytest.mark.parametrize("labelled", [0, 100])
def test_a_tag_without_examples_goes_by_its_description(fit, predict, tiny_encoder, labelled):
    rows = [(text, [t for t in tags if t != "urgent"]) for text, tags in tagged(200)]
    Path("classes.txt").write_text("bill: bcb cbc bbc\nship: ghg hgh ggh\n7: xzx zxz xxz")
    rows = [*cells(rows[:labelled]), *((text, "") for text, _ in rows[labelled:])]
    fit(rows, f"--tags ; --classes classes.txt model=gainer-plus encoder='{tiny_encoder}'")
    assert predict("model", stdin="xzx zzx xxz\nghh hgg ggh").labels == ["7", "ship"]
