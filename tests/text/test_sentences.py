import pytest

from gainer_cli.text.sentences import split_sentences


@pytest.mark.parametrize(
    "sentences",
    [
        ["It rained.", "Did it stop?", "No!", "we stayed in"],
        ["Dr. Rao met J. K. Smith at 3.30 p.m. on Monday.", "They talked."],
        ['She said "Go home."', "(He went.)", "The end."],
        ["This line is\nwrapped.", "So is\r\nthis one."],
        ["It was released in 2011 .", "Critics liked it ."],
        ["Wait...", "what?!", "Nothing."],
    ],
)
def test_sentences_joined_by_spaces_come_apart_again(sentences):
    assert split_sentences(" ".join(sentences)) == sentences


def test_a_blank_line_ends_a_sentence():
    assert split_sentences("Dear Sam,\r\n \r\nThanks\n\n\n\nJo") == ["Dear Sam,", "Thanks", "Jo"]


def test_chinese_needs_no_space_after_a_full_stop():
    assert split_sentences("下雨了。他说：“走吧！”好。") == ["下雨了。", "他说：“走吧！”", "好。"]


@pytest.mark.parametrize("text", ["", " \n\n\t"])
def test_no_text_has_no_sentences(text):
    assert split_sentences(text) == []
