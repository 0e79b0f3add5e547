import pytest

from gainer_cli.datasets.class_names import near_misses
from gainer_cli.datasets.spellings import joined_spellings


@pytest.mark.parametrize(
    ("label", "variant"),
    [
        ("billing", " billing\t"),
        ("billing", "BILLING"),
        ("billing", "bil\u00adling\u200b"),
        ("billing", "ｂｉｌｌｉｎｇ"),
        ("log in", "log \u00a0in"),
        ("log in", "login"),
        ("acc\u00e8s", "acce\u0300s"),
        ("0", "0.0"),
        ("-1", "-1.00"),
    ],
)
def test_a_variant_joins_the_commonest_spelling(label, variant, capsys):
    assert joined_spellings([variant, label, label]) == {label: label, variant: label}
    assert "Joined the labels" in capsys.readouterr().err


def test_codes_and_different_words_stay_apart(capsys):
    labels = ["007", "7", "1.1", "1.10", "1 2", "12", "1e1", "10", "c", "c#", "acces", "accès"]
    assert joined_spellings(labels) == {label: label for label in labels}
    assert capsys.readouterr().err == ""


def test_a_models_class_wins_and_an_exact_match_comes_first():
    spelt = joined_spellings(["0", "0", "us", "US", "Us "], classes=["0.0", "US", "us"])
    assert spelt == {"0": "0.0", "us": "us", "US": "US", "Us ": "US"}


def test_a_slip_of_the_hand_is_a_near_miss_and_another_number_is_not():
    classes = ["billing", "login", "level 1", "positive"]
    labels = ["biling", "lgoin", "level 2", "negative", "login"]
    assert near_misses(labels, classes) == {"biling": "billing", "lgoin": "login"}
