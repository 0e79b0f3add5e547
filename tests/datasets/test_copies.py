import pytest

from gainer_cli.datasets.copies import copy_groups, near_copy_groups

TEXT = "my card has not arrived yet"


@pytest.mark.parametrize(
    "copy",
    [
        "My card has not arrived yet!",
        "my card, has not arrived yet .",
        f"{TEXT} #4821",
        f"{TEXT} (2) 17",
        f"{TEXT} Ann Smith, Sales",
        f"{TEXT}\n--\nAnn Smith\nHead of a department with a very long name indeed",
        f"{TEXT}. Regards, Bob",
        f"{TEXT} Sent from my phone",
    ],
)
def test_near_copies_share_a_group(copy):
    assert near_copy_groups([copy, "another text", TEXT]).tolist() == [0, 1, 0]


def test_two_signatures_without_the_bare_text():
    assert near_copy_groups([f"{TEXT}\nThanks,\nAnn", f"{TEXT} -- Bob"]).tolist() == [0, 0]


def test_other_texts_stay_apart():
    texts = ["404", "500", "my card", "my card broke", "2 cards", "3 cards", "😡", "😀", "卡", TEXT]
    assert near_copy_groups(texts).tolist() == list(range(len(texts)))


@pytest.mark.parametrize(
    ("added", "is_copy"),
    [
        (" Ann Smith, Sales", True),
        (". regards, ann smith", True),
        ("\n--\nAnn Smith\nHead of a department with a long name", True),
        (" Sent from my phone", True),
        (" and I cannot log in", False),
        (". Also my login fails.", False),
        (" — and my invoice is wrong too", False),
        (". Thanks, but my invoice is wrong too", False),
    ],
)
def test_a_second_complaint_is_no_signature(added, is_copy):
    assert copy_groups([TEXT, TEXT + added]).tolist() == [0, int(not is_copy)]
