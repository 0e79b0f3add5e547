import json
import shlex

import pytest

SVM = ["model=tfidf-svm", "pieces=false", "c=[1]"]


@pytest.fixture
def own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rows = [f"{word} item{n}|{word}" for word in ("apple", "engine") for n in range(15)]
    (tmp_path / "it's mine.csv").write_text("\n".join(["the text|label", *rows]))
    return ["--file", "it's mine.csv", "--text", "the text", "--label", "label", "--sep", "|"]


def test_ties_are_called_ties_and_the_time_is_shown_even_when_cached(command, own):
    result = json.loads(command("sweep", *SVM, "pairs=true,false", *own, "--json").out)
    assert [group["validation"]["accuracy"] for group in result["groups"]] == [1, 1]
    assert result["tied"] == [result["groups"][1]["overrides"]]
    assert result["groups"][0]["fit_seconds"] == result["runs"][0]["fit_seconds"] > 0
    shown = command("sweep", *SVM, "pairs=true,false", *own).out
    assert "Tied on validation: pairs=True; pairs=False" in shown and "Best" not in shown
    assert "training s" in shown and result["fit"] in shown


def test_a_clear_winner_has_no_tie_and_a_data_set_no_fit_line(command):
    result = json.loads(command("sweep", *SVM, "split.label_share=0.05,1", "--json").out)
    assert (result["tied"], result["fit"]) == ([], None)


@pytest.mark.parametrize(
    ("settings", "model"),
    [(SVM, "tfidf-svm"), (["train.epochs=1", "vectors=svd", "vectors.size=2", "seed=0,1"], "sgr")],
)
def test_the_fit_line_builds_the_winner(command, own, settings, model):
    line = json.loads(command("sweep", *settings, *own, "--json").out)["fit"]
    program, *typed = shlex.split(line)
    assert (program, json.loads(command(*typed, "split=all", "--json").out)["model"]) == (
        "gainer",
        model,
    )
