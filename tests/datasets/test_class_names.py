import pytest

from gainer_cli.datasets.class_names import commonest_spellings, meaning


@pytest.mark.parametrize(
    ("name", "description", "expected"),
    [
        ("card_arrival", "", "card arrival"),
        ("LostCard", "a theft", "Lost Card: a theft"),
        ("LABEL_3", "a theft", "a theft"),
        ("class 2", "", ""),
        ("C01", "", ""),
        ("7", "", ""),
        ("label", "", "label"),
        ("猫", "", "猫"),
    ],
)
def test_what_a_name_says(name, description, expected):
    assert meaning(name, description) == expected


def test_spellings_join_the_commonest():
    labels = [
        "0.0",
        "0",
        "-0",
        "1e1",
        "10.0",
        "10.0",
        "Very good",
        "verygood",
        "Very good",
        "1.5",
        "15",
    ]
    joined = commonest_spellings(labels)
    assert [joined[label] for label in labels] == [
        *"000",
        *["10.0"] * 3,
        *["Very good"] * 3,
        "1.5",
        "15",
    ]
