import gzip
import io
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from sklearn.metrics import accuracy_score, f1_score

from gainer_cli.predicting import files as predicting
from gainer_cli.predicting import table_input
from gainer_cli.runtime.answering import Request
from gainer_cli.runtime.predictor import Predictor
from gainer_cli.tables.specs import InputSpec

TEXTS = ["I forgot my password", 'charged twice, on one "invoice"', "where is my parcel"]
LABELS = ["account", "billing", "delivery"]
LINES = "\n".join(TEXTS)


def test_lines_come_from_standard_input_or_a_txt_file(model, predict):
    Path("new.txt").write_bytes(LINES.replace("\n", "\r\n").encode("utf-8-sig"))
    result = predict(model, stdin=LINES)
    assert [row["text"] for row in result.rows] == TEXTS and result.labels == LABELS
    assert result.out == predict(model, "-", "-o", "-", stdin=LINES).out
    assert result.out == predict(model, "new.txt").out


def test_a_named_column_makes_standard_input_a_table(model, predict):
    result = predict(model, "-", "--text", "body", stdin="n;body\n1;my password\n2;my parcel\n")
    assert list(result.rows[0]) == ["n", "body", "predicted", "confidence"]
    assert result.labels == ["account", "delivery"]


def test_no_rows_give_only_the_header(model, predict, write_csv):
    assert predict(model).out == "text,predicted,confidence\n"
    assert predict(model, write_csv("new.csv", "text", [])).out == "text,predicted,confidence\n"


def test_an_empty_text_gets_no_class_and_an_unknown_one_the_prior(fit, predict):
    fit([("red apple", "a"), ("fast car", "b"), ("slow car", "b"), ("old bus", "b")])
    result = predict("model", stdin="\napple\n  \nzzz\n")
    assert result.labels == ["", "a", "", "b"]
    assert [result.rows[i]["confidence"] for i in (0, 2, 3)] == ["", "", "0.75"]
    assert "2 text(s) were empty" in result.err and "1 text(s) had no known word" in result.err


def test_top_k_ranks_at_most_every_class(model, predict):
    rows = predict(model, "--top-k", 9, stdin=LINES).rows
    for row, best in zip(rows, predict(model, stdin=LINES).rows, strict=True):
        assert best.items() < row.items() and "predicted_4" not in row
        assert sorted(row[f"predicted{rank}"] for rank in ("", "_2", "_3")) == LABELS
        probabilities = [float(row[f"confidence{rank}"]) for rank in ("", "_2", "_3")]
        assert probabilities == sorted(probabilities, reverse=True) and sum(
            probabilities
        ) == pytest.approx(1, 1e-3)


def test_the_threshold_empties_predictions_below_it(model, predict):
    confidences = [row["confidence"] for row in predict(model, stdin=LINES).rows]
    lowest, middle, _ = sorted(confidences, key=float)
    result = predict(model, "--threshold", middle, "--top-k", 2, stdin=LINES)
    assert [label == "" for label in result.labels] == [c == lowest for c in confidences]
    assert [row["confidence"] for row in result.rows] == confidences
    assert not any(row["predicted_2"] for row in result.rows)


def test_the_telling_word_comes_first(model, predict):
    row = predict(model, "--explain", stdin="hello, about the Password please").rows[0]
    assert row["explanation"].startswith("words: password")


@pytest.mark.parametrize("spec", [InputSpec(), InputSpec(text=("text",))], ids=["lines", "table"])
def test_output_keeps_up_with_input(model, monkeypatch, capsys, spec):
    source = io.BytesIO(b"text\n" + b"where is my parcel today\n" * 5000)
    size, read, written = len(source.getvalue()), [], []
    answer = Predictor.answer

    def watched(*arguments):
        read.append(size if source.closed else source.tell())
        written.append(capsys.readouterr().out.count("\n"))
        return answer(*arguments)

    monkeypatch.setattr(table_input, "ROWS_AT_ONCE", 500)
    monkeypatch.setattr(Predictor, "answer", watched)
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(source))
    predicting.predict(model, None, spec, Request(), predicting.Output())
    assert read[0] < size / 5 and len(written) >= 10 and min(written[1:]) >= 500


def test_a_closed_pipe_ends_it_quietly(model):
    Path("many.txt").write_text("where is my parcel\n" * 20_000)
    typed = [sys.executable, "-m", "gainer_cli", "predict", model, "many.txt"]
    with subprocess.Popen(typed, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert process.stdout.readline() == b"text,predicted,confidence\n"
        process.stdout.close()
        assert process.stderr.read() == b""


@pytest.mark.parametrize(
    ("output", "message"),
    [
        ("new.csv", "is the input file"),
        ("link.csv", "is the input file"),
        ("twin.csv", "is the input file"),
        (".", "is a folder"),
        ("{model}/out.csv", "inside the model's folder"),
        ("new.csv/out.csv", "Cannot write"),
        ("out.xls", "Cannot write .xls"),
    ],
)
def test_the_output_destroys_nothing(model, predict, output, message):
    Path("new.csv").write_text("text\nhello\n")
    Path("link.csv").symlink_to("new.csv")
    os.link("new.csv", "twin.csv")
    assert message in predict(model, "new.csv", "-o", output.format(model=model), status=2).err
    assert [file.read_text() for file in Path().iterdir()] == ["text\nhello\n"] * 3


def test_the_output_is_not_the_file_behind_standard_input(model, command, monkeypatch):
    Path("new.txt").write_text(LINES)
    with Path("new.txt").open() as file:
        monkeypatch.setattr("sys.stdin", file)
        assert "is the input file" in command("predict", model, "-o", "new.txt").err
    assert Path("new.txt").read_text() == LINES


def test_a_late_mistake_leaves_the_older_output(model, predict, monkeypatch):
    monkeypatch.setattr(table_input, "ROWS_AT_ONCE", 2)
    Path("new.csv").write_text("n,text\n" + "1,hello\n" * 5 + '2,"unclosed\n')
    Path("out.csv").write_text("older")
    assert "line 7" in predict(model, "new.csv", "-o", "out.csv", "--force", status=2).err
    assert Path("out.csv").read_text() == "older"


@pytest.mark.parametrize("option", ["--edges", "--id", "--features"])
def test_graph_options_are_refused_for_texts(model, predict, option):
    assert option in predict(model, option, "x", status=2).err


def test_eval_scores_what_predict_predicts(model, predict, command, write_csv):
    labels = ["account", "account", "delivery", "refunds"]
    rows = [*zip([*TEXTS, "money back"], labels, strict=True), ("no label", "")]
    file = write_csv("new.csv", "body,team", rows)
    predicted = predict(model, file, "--text", "body").labels[:4]
    typed = ["eval", "--model-dir", model, "--file", file, "--text", "body", "--label", "team"]
    result = command(*typed, "--json")
    scores = json.loads(result.out)["test"]
    assert (scores["n"], scores["accuracy"]) == (4, accuracy_score(labels, predicted))
    assert scores["macro_f1"] == pytest.approx(f1_score(labels, predicted, average="macro"))
    assert "count as errors: 'refunds'" in result.err and "1 row(s) have no label" in result.err
    assert "50.0" in command(*typed).out.splitlines()[2]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("", "from --file"),
        ("--file new.csv seed=1", "no KEY=VALUE"),
        ("--file new.csv", "no labels of texts to score"),
        ("--file new.csv --label team", "no column 'team'"),
    ],
)
def test_eval_needs_labelled_rows(model, command, options, message):
    Path("new.csv").write_text("text,label\nhello,\n")
    result = command("eval", "--model-dir", model, *options.split())
    assert result.status == 2 and message in result.err


@pytest.mark.parametrize(
    ("options", "written"), [("", "'=1+1"), ("--safe-cells", "'=1+1"), ("--raw-cells", "=1+1")]
)
def test_a_formula_is_escaped_unless_raw_cells_are_asked_for(model, predict, options, written):
    assert predict(model, *options.split(), stdin="=1+1").rows[0]["text"] == written


def test_compressed_lines_are_read(model, predict):
    Path("new.txt.gz").write_bytes(gzip.compress(LINES.encode()))
    assert predict(model, "new.txt.gz").labels == LABELS
