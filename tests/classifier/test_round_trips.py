"""What `fit` understood of a file holds in every command, and output has the form of the input."""

import codecs
import gzip
import json
from pathlib import Path
from xml.etree import ElementTree

import openpyxl
import pytest

from gainer_cli import GainerClassifier
from gainer_cli.runtime.classifier import Classifier

THREAD = "\n\nOn Monday, Shop wrote:\n> My parcel is late, and the courier has lost the package"
PLUS = "model=gainer-plus split=all --features x"
CLASSES = ["account", "billing", "delivery"]


def test_every_way_to_predict_reads_only_the_new_message(plus_model, predict, write_csv):
    text = "I forgot my password"
    mails = [text + THREAD, f"<html><style>.parcel {{}}</style><p>{text}</p></html>"]
    rows = predict(plus_model, write_csv("new.csv", "text", zip([text, *mails])), "--explain").rows
    assert len({(row["confidence"], row["explanation"]) for row in rows}) == 1
    assert [row["text"] for row in rows[1:]] == mails
    for model in (Classifier.load(plus_model), GainerClassifier.load(plus_model)):
        assert model.answer(mails) == model.answer([text]) * 2


def test_an_older_model_still_reads_the_whole_mail():
    old = Classifier.load(Path(__file__).parent / "format-version-3/fast")
    assert old.predict(["password", "password" + THREAD]).tolist() == ["account", "delivery"]


def test_fit_learns_from_new_messages_and_says_how_it_read_each_column(fit, command, tickets):
    rows = [(text + THREAD, f"{n % 9 + 1},5", label) for n, (text, label) in enumerate(tickets)]
    readings = fit(rows, f"{PLUS} keep_texts=true", "text,x,label")["readings"]
    assert [each["read_as"] for each in readings] == [
        "text, in 90 row(s) cut to a mail's new message",
        "numbers, as 1.234,5",
        "3 classes",
    ]
    assert "numbers, as 1.234,5" in command("inspect", "model").out
    assert "Shop wrote" not in Path("model/scorer/neighbours/texts.json").read_text()


def test_a_saved_column_keeps_its_decimal_mark(fit, predict):
    rows = [("claim", f"{n},50", "pay" if n < 1000 else "review") for n in range(5, 2000, 20)]
    fit(rows, PLUS, "text,x,label")
    assert predict("model", stdin="text;x\nclaim;12,500\nclaim;1.900\n").labels == ["pay", "review"]
    Path("typed.jsonl").write_text('{"text": "claim", "x": 1.925}\n')
    assert predict("model", "typed.jsonl").labels == ["pay"]
    assert Classifier.load(Path("model")).predict(["claim"], {"x": [1.925]}).tolist() == ["pay"]


def test_a_new_node_is_read_as_the_old_ones_were(command, predict, write_csv):
    rows = [(n, "red" if n % 2 else "blue", f"{n % 7},5", "ab"[n % 2]) for n in range(40)]
    write_csv("nodes.csv", "id,colour,size,label", rows)
    write_csv("edges.csv", "source,target", [(n, n + 2) for n in range(38)])
    typed = "nodes.csv --edges edges.csv --id id --label label --features colour --features size"
    assert command("fit", *typed.split(), "-o", "model", "model=mlp", "split=all").status == 0
    write_csv(
        "new.csv", "id,colour,size", [("x", "Red", "2,500"), ("y", "blue", ""), ("3.0", "", "")]
    )
    assert predict("model", "new.csv").labels == ["b", "a", "b"]


def test_a_second_text_column_that_copies_the_label(fit, tickets):
    rows = [(text, label, label) for text, label in tickets]
    err = fit(rows, "--text team split=all", "text,team,label")["err"]
    assert "Column 'team' alone" in err and "Column 'text' alone" not in err


def test_a_txt_file_is_a_table_only_if_it_has_the_models_header(model, predict):
    Path("table.txt").write_text("id\tText\n1\tmy parcel is late\n")
    Path("lines.txt").write_text("text, call or mail me\nmy parcel is late\n")
    assert predict(model, "table.txt").labels == ["delivery"]
    assert len(predict(model, "lines.txt").rows) == 2


@pytest.mark.parametrize("encoding", ["utf-8-sig", "cp1252"])
def test_csv_output_has_the_form_of_the_input(model, predict, encoding):
    Path("in.csv").write_bytes("id;text\r\n1;é parcel\r\n".encode(encoding))
    predict(model, "in.csv", "-o", "out.csv", *["--encoding", encoding] * (encoding == "cp1252"))
    start = "id;text;predicted;confidence\r\n1;é parcel;delivery;".encode(encoding)
    assert Path("out.csv").read_bytes().startswith(start)


def test_json_is_one_array_and_gz_is_compressed(model, predict):
    for name in ("out.json", "out.json.gz", "out.csv.gz"):
        predict(model, "-o", name, stdin="parcel\npassword\n")
    assert [row["text"] for row in json.loads(Path("out.json").read_text())] == [
        "parcel",
        "password",
    ]
    assert gzip.decompress(Path("out.json.gz").read_bytes()) == Path("out.json").read_bytes()
    assert predict(model, "out.csv.gz").labels == ["delivery", "account"]


def test_each_file_may_have_its_own_encoding(command):
    Path("a.csv").write_bytes("text,label\nun,accès\n".encode("cp1252"))
    Path("b.csv").write_bytes(codecs.BOM_UTF8 + "text,label\ndeux,accès\ntrois,payé\n".encode())
    typed = "a.csv b.csv --text text --label label --encoding cp1252 --encoding utf-8 --json"
    result = command("fit", *typed.split(), "-o", "model", "model=tfidf-svm")
    assert json.loads(result.out)["labels"] == ["accès", "payé"]


@pytest.fixture
def on_pool(command, write_csv, tickets):
    rows = [(text, "" if n % 3 else label) for n, (text, label) in enumerate(tickets)]
    write_csv("pool.csv", "text,label", rows)

    def on_pool(name, options):
        result = command(
            name, "pool.csv", *options.split(), "--text", "text", "--label", "label", "encoder=none"
        )
        assert result.status == 0, result.err
        return result

    return on_pool


def test_a_sheet_offers_the_classes_and_comes_back(on_pool):
    on_pool("suggest", "-n 4 -o sheet.xlsx")
    book = openpyxl.load_workbook("sheet.xlsx")
    (rule,) = book.active.data_validations.dataValidation
    title, cells = rule.formula1.split("!")
    assert [row[0].value for row in book[title][cells]] == CLASSES
    assert "B5" in rule and "A5" not in rule and book.active["A2"].alignment.wrap_text
    book.active["B2"] = "billing"
    book.save("sheet.xlsx")
    result = on_pool("fit", "sheet.xlsx -o model split=all")
    assert "31 labelled" in result.out and "left out" not in result.err


def test_label_studios_tasks_come_back_as_its_export(on_pool):
    interface = ElementTree.fromstring(on_pool("suggest", "-n 4 -o tasks.json").out)
    text, choices = interface
    assert [choice.get("value") for choice in choices] == CLASSES
    tasks = json.loads(Path("tasks.json").read_text())
    for task in tasks:
        (result,) = task["predictions"][0]["result"]
        assert task["data"][text.get("value").removeprefix("$")] == task["data"]["text"]
        assert (result["from_name"], result["to_name"]) == (choices.get("name"), text.get("name"))
        assert result["value"]["choices"][0] in CLASSES
        task["annotations"] = [{"was_cancelled": task is tasks[0], "result": [result]}]
    Path("export.json").write_text(json.dumps(tasks))
    assert "33 labelled and 57 unlabelled" in on_pool("fit", "export.json -o model split=all").out
