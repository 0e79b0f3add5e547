"""The sentences here are model-written."""

import pytest

from gainer_cli.config.workspace import Workspace
from gainer_cli.datasets.dataset import Dataset
from gainer_cli.fitting.config import FitConfig
from gainer_cli.progress import collecting

GERMAN = [
    "Ich habe mein Passwort vergessen und kann mich nicht mehr anmelden",
    "Mein Paket ist seit zwei Wochen unterwegs und noch nicht angekommen",
    "Warum wurde mir der Betrag diesen Monat zweimal abgebucht",
]
JAPANESE = ["荷物がまだ届いていません", "パスワードを忘れてしまいました", "二重に請求されています"]


def chosen(texts, *overrides):
    with collecting(shown=False) as said:
        dataset = Dataset.with_names(["a"] * len(texts), texts=texts)
        return FitConfig.of(overrides, Workspace()).suited_to(dataset).run, said


@pytest.mark.parametrize("preset", ["default", "fast", "best"])
def test_other_languages_get_the_multilingual_encoder_unasked(tickets, preset):
    english = [text for text, _ in tickets]
    for texts in (GERMAN, JAPANESE, GERMAN * 5 + english[:45]):
        run, said = chosen(texts, f"preset={preset}")
        assert "multilingual" in run.encoder.name and run.encoder.revision
        assert run.encoder.second is None and run.tuning.encoders == []
        assert "encoder=multilingual" in said.notes[0] and not said.warnings
    run, said = chosen(english + GERMAN, f"preset={preset}")
    assert (run.encoder.second, said.notes) == ("e5", [])


def test_a_named_encoder_stays_and_only_an_english_one_is_warned_of():
    run, said = chosen(GERMAN, "encoder=minilm")
    assert "all-MiniLM" in run.encoder.name and "encoder=multilingual" in said.warnings[0]
    for named in ("encoder=none", "model=tfidf-svm", "encoder=someone/german-bert"):
        assert chosen(GERMAN, named)[1].warnings == chosen(GERMAN, named)[1].notes == []


@pytest.mark.parametrize("option", [["--reject", 0.02], ["--precision", 0.5]])
def test_a_language_that_the_model_has_not_learnt_is_withheld(plus_model, predict, option):
    """The last has a word that gives a class away, and so would get a confident answer."""
    texts = [*GERMAN, *JAPANESE, "Ich habe leider mein password vergessen und kann nichts machen"]
    rows = predict(plus_model, *option, stdin="\n".join(["I forgot my password", *texts])).rows
    assert [row["withheld"] for row in rows] == ["", *["unfamiliar"] * len(texts)]
