import pytest

from gainer_cli.datasets.meanings import meaning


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
