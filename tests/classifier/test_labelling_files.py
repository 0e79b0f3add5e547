"""The files that pass between `suggest`, a person and `fit`, and the file of classes."""

import csv
import json
from pathlib import Path

import openpyxl
import pytest

from gainer_cli.datasets import own_files
from gainer_cli.datasets.class_names import read_classes
from gainer_cli.tables.specs import OwnFiles

COLUMNS = "--text text --label label encoder=none"


@pytest.mark.parametrize(
    ("encoding", "separator", "options"),
    [
        ("cp1252", ",", f"{COLUMNS} --encoding cp1252"),
        ("utf-16", "|", f"{COLUMNS} --encoding utf-16 --sep |"),
        ("utf-8", ",", "--text 1 --label 2 --no-header encoder=none"),
    ],
)
def test_suggested_rows_are_read_back_with_the_same_options(command, encoding, separator, options):
    rows = [("text", "label")] * ("header" not in options) + [("café", "a"), ("thé", "b")]
    rows += [(f"crème {word}", "") for word in ("red", "green", "blue")]
    Path("rows.csv").write_text("".join(f"{separator.join(row)}\n" for row in rows), encoding)
    command("suggest", "rows.csv", *options.split(), "-n", 2, "-o", "next.csv")
    filled = Path("next.csv").read_text(encoding).replace(separator * 2, f"{separator}a{separator}")
    Path("next.csv").write_text(filled, encoding)
    typed = ["rows.csv", "next.csv", *options.split(), "split=all", "-o", "model", "--json"]
    result = json.loads(command("fit", *typed).out)
    assert (result["labels"], result["unlabelled"]) == (["a", "b"], 1)


def test_labels_that_were_not_read_do_not_pass_for_new_ones(command, write_csv):
    file = write_csv("rows.csv", "text,label", [("red", "a"), ("car", "b"), ("red car", "a")])
    result = command("suggest", file, "--text", "text", "encoder=none", "-n", 1)
    [row] = csv.DictReader(result.out.splitlines())
    assert row["input_label"] and not row["label"] and "--label label" in result.err


def test_unlabelled_files_need_no_weights_or_groups(command, write_csv):
    write_csv("a.csv", "text,label,w,g", [("red", "a", 1, "x"), ("car", "b", 2, "y")])
    write_csv("b.csv", "text", [("red car",)])
    typed = f"a.csv b.csv {COLUMNS} --weight w --group g split=all -o model --json"
    assert json.loads(command("fit", *typed.split()).out)["unlabelled"] == 1
    refused = command("eval", "--model-dir", "model", "--file", "a.csv", "--weight", "w")
    assert refused.status == 2 and "for training" in refused.err


def test_a_class_of_no_weight_leaves_the_others_confident(fit, predict, tickets):
    rows = [(text, label, int(label != "billing")) for text, label in tickets]
    fit(rows, "--weight w", header="text,label,w")
    assert float(predict("model", stdin="I forgot my password").rows[0]["confidence"]) > 0.7


def test_near_copies_conflict_and_empty_texts_do_not(command, write_csv, tickets):
    text = "the parcel never came to my door"
    more = [(text, "delivery"), (f"{text} 2", "billing"), (f"{text}. Best regards, Tom", "account")]
    file = write_csv("rows.csv", "text,label", [*tickets, *more, ("", "billing"), ("", "account")])
    result = json.loads(command("audit", file, *COLUMNS.split(), "-o", "out.csv", "--json").out)
    assert [[copy["row"] for copy in each["copies"]] for each in result["conflicts"]] == [
        [91, 92, 93]
    ]


def test_one_known_word_is_not_familiar(fit, predict, tickets):
    fit(tickets, "model=gainer-plus")
    texts = "el perro come a casa\nphotosynthesis in ferns\nI forgot my password"
    assert predict("model", "--reject", 0.05, stdin=texts).labels == ["", "", "account"]


@pytest.mark.parametrize(
    ("name", "text", "classes"),
    [
        ("c.txt", "name,description\nbill,an invoice\n", {"bill": "an invoice"}),
        ("c.txt", "name\nhome, garden\n", {"name": "", "home, garden": ""}),
        ("c.csv", "bill\nship: a parcel\n", {"bill": "", "ship": "a parcel"}),
        ("c.csv", "Name\nbill\n", {"bill": ""}),
        ("c.txt", "help:bill\nhelp:ship: a parcel\n", {"help:bill": "", "help:ship": "a parcel"}),
    ],
)
def test_forms_of_the_classes_file(name, text, classes):
    Path(name).write_text(text)
    assert read_classes(Path(name), [], "utf-8") == classes


def test_a_txt_file_of_one_text_a_line_is_labelled_in_rounds(command, tickets, write_csv):
    texts = ['text, "and a quote', "", *(text for text, _ in tickets)]
    Path("texts.txt").write_text("\n".join(texts))
    first = command("suggest", "texts.txt", "-n", "200", "encoder=none")
    picked = list(csv.DictReader(first.out.splitlines()))
    assert texts[0] in [row["text"] for row in picked]
    assert all(texts[int(row["row"]) - 1] == row["text"] for row in picked)

    Path("texts.txt").write_text("\n".join(texts[2:]))
    write_csv("round.csv", "text,label", tickets[::10])
    typed = "texts.txt round.csv --text text --label label encoder=none split=all -o model --json"
    result = json.loads(command("fit", *typed.split()).out)
    assert (result["rows"], result["unlabelled"]) == (90, 81)


def test_an_unlabelled_file_is_opened_once_for_its_header_and_once_for_its_rows(
    write_csv, monkeypatch
):
    labelled = Path(write_csv("a.csv", "text,label,weight,group", [("red", "a", 1, "x")]))
    plain = Path(write_csv("b.csv", "text", [("blue",)]))
    data = OwnFiles(
        labelled, "label", ("text",), weight="weight", group="group", more_files=(plain,)
    )
    opened, open_table = [], own_files.open_table
    monkeypatch.setattr(
        own_files,
        "open_table",
        lambda file, *more: opened.append(file) or open_table(file, *more),
    )
    cells = own_files._merged(data, ["text", "weight", "group"], ["label"])[0]
    assert (cells.columns["label"], cells.columns["group"]) == (["a", ""], ["x", ""])
    assert opened.count(plain) == 2


def test_what_reading_warned_of_is_repeated_from_the_cache(command, tickets):
    book = openpyxl.Workbook()
    for row in [("text", "label"), *tickets, ("no label", "#N/A")]:
        book.active.append(row)
    book.create_sheet("Notes").append(["other", "columns"])
    book.save("rows.xlsx")
    for cached in (False, True):
        typed = ["rows.xlsx", *COLUMNS.split(), "model=tfidf-svm", "split=kfold", "split.folds=3"]
        result = command("preprocess", "--file", *typed, "--json")
        assert json.loads(result.out)["cached"] == cached
        assert result.err.count("left out 'Notes'") == result.err.count("#N/A") == 1
