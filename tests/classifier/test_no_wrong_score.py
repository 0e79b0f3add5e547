import csv
import json
import sys
import zipfile
from importlib import import_module
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from packaging.version import Version

from gainer_cli import GainerClassifier

COLUMNS = ["--text", "text", "--label", "label"]


def test_variants_of_a_label_give_the_model_of_a_clean_file(fit, tickets):
    forms = [str, str, str.title, "{} ".format, " {}\u00a0".format]
    messy = [(text, forms[n % 5](label)) for n, (text, label) in enumerate(tickets)]
    clean, result = fit([*tickets, ("hello", "")]), fit([*messy, ("hello", "#N/A")])
    assert all(result[key] == clean[key] for key in ("labels", "unlabelled", "validation"))
    assert "#N/A in data.csv, row 92" in result["err"]
    assert len(fit(messy, "--exact-labels")["labels"]) == 12


def test_python_joins_labels_too_and_answers_with_those_it_was_given():
    texts, labels = ["red", "red hat", "car", "car hire"], ["Hat ", "Hat ", "car", "CAR"]
    fitted = GainerClassifier("tfidf-svm", class_weight={"car": 2}).fit(texts, labels)
    assert list(fitted.predict(["red", "car", " "])) == ["Hat ", "CAR", None]
    assert fitted.score(texts, labels) == 1
    assert len(fitted.set_params(exact_labels=True).fit(texts, labels).classes_) == 3


def test_a_near_miss_of_a_listed_class_is_an_error(command, write_csv, tickets):
    write_csv("data.csv", "text,label", [("pay", "biling"), *tickets[:2], ("paid", "biling")])
    Path("classes.txt").write_text("account\nbilling\n")
    result = command("fit", "data.csv", *COLUMNS, "--classes", "classes.txt", "-o", "model")
    assert result.status == 2
    assert all(part in result.err for part in ("row 2, 5:", "'biling'", "nearly 'billing'"))


def test_a_row_with_a_known_text_and_other_cells_is_new(fit, command, write_csv):
    rows = [("refund", n, "big" if n > 20 else "small") for n in range(40)]
    fit(rows, "--features n model=gainer-plus split=all", header="text,n,label")
    write_csv("new.csv", "text,n,label", [("refund", "3.0", "small"), ("refund", 99, "big")])
    result = json.loads(command("eval", "--model-dir", "model", "--file", "new.csv", "--json").out)
    assert (result["trained_on"], result["test"]["n"]) == (1, 1)


def test_rows_that_suggest_picked_train_and_are_never_held_back(fit, tickets):
    marks = ["random" if n % 3 == 0 else "unsure" for n in range(len(tickets))]
    rows = [(*row, mark) for row, mark in zip(tickets, marks, strict=True)]
    result = fit(rows, header="text,label,picked")
    assert result["validation"]["n"] == 30 == len(np.load("model/answering/record/right.npy"))
    result = fit([row for row in rows if row[2] == "unsure"], header="text,label,picked")
    assert result["validation"] is None and "suggest --random" in result["err"]


def test_python_remembers_its_own_picks(tickets):
    (texts, truth), labels = zip(*tickets, strict=True), [None] * len(tickets)
    classifier = GainerClassifier(encoder="none")
    picks = classifier.suggest(texts, labels, n=40)
    assert picks["picked"].value_counts().to_dict() == {"typical": 30, "random": 10}
    for row in picks.index:
        labels[row] = truth[row]
    held_back = classifier.fit(texts, labels).held_back_
    assert set(held_back.index) == set(picks.index[picks["picked"] == "random"])


@pytest.mark.parametrize("model", ["gainer-plus", "gainer-fast"])
def test_unlabelled_texts_do_not_make_their_like_familiar(fit, predict, tiny_encoder, model):
    rng = np.random.default_rng(0)

    def texts(letters, count):
        return [
            " ".join("".join(rng.choice([*letters], 3)) for _ in range(6)) for _ in range(count)
        ]

    rows = [(text, letters) for letters in ("abc", "def") for text in texts(letters, 40)]
    encoder = f"encoder='{tiny_encoder}'" if model == "gainer-plus" else ""
    fit([*rows, *((text, "") for text in texts("xyz", 200))], f"model={model} {encoder}")
    off_topic, genuine = (
        predict("model", "--reject", 0.1, stdin="\n".join(texts(letters, 50))).labels
        for letters in ("xyz", "abc")
    )
    assert off_topic.count("") >= 45 and genuine.count("") <= 15


def test_a_wheel_reads_dates_in_any_form_as_predict_does(fit, predict, command, monkeypatch):
    rows = [("note", f"2024-01-0{day}", "odd" if day % 2 else "even") for day in range(1, 7)] * 5
    fit(rows, "--features day model=gainer-plus split=all", header="text,day,label")
    assert (expected := predict("model", "data.csv").labels) == [row[2] for row in rows]
    wheel = json.loads(command("export", "model", "--name", "dated", "-o", ".", "--json").out)
    zipfile.ZipFile(wheel["path"]).extractall("site")
    monkeypatch.setattr(sys, "path", ["site", *sys.path])
    days, exported = pd.to_datetime([row[1] for row in rows]), import_module("dated").load()
    for given in (days, days.to_numpy(), days.date, [day.isoformat() for day in days]):
        assert list(exported.predict(["note"] * len(rows), {"day": given})) == expected


def test_the_wheel_of_a_later_fit_has_a_higher_version(fit, command, tickets):
    versions = [Version("0.1.0+mffffffffffff")]
    for seed in range(3):
        fit(tickets[seed::9], "model=gainer-plus split=all")
        wheel = json.loads(command("export", "model", "-o", "dist", "--json").out)["path"]
        versions.append(Version(Path(wheel).name.split("-")[1]))
    assert [each.release for each in versions] == sorted({each.release for each in versions})


def test_audit_accuses_no_row_of_a_tiny_class(command, write_csv, tickets):
    rare = [("is there a job for me", "jobs"), ("where do I send my application", "jobs")]
    write_csv("data.csv", "text,label", [*tickets, *rare])
    result = command("audit", "data.csv", *COLUMNS, "encoder=none", "-n", 100)
    labels = [row["label"] for row in csv.DictReader(result.out.splitlines())]
    assert len(labels) == 90 and "jobs" not in labels and "too small to check: 'jobs'" in result.err


def test_a_repeated_option_is_refused(command, model):
    result = command("eval", "--model-dir", model, "--model-dir=other", "--file", "new.csv")
    assert result.status == 2 and "--model-dir is given 2 times" in result.err


def test_a_huge_label_is_shortened_wherever_it_is_shown(command, write_csv, tickets):
    write_csv("data.csv", "text,label", [*tickets, *[("hi", "it's; long " * 20_000)] * 2])
    result = command("fit", "data.csv", *COLUMNS, "-o", "model", "model=tfidf-svm")
    assert result.status == 0 and "long" in result.err
    assert len(result.out + result.err + command("inspect", "model").out) < 20_000
