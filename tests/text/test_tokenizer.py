import pytest

from gainer_cli.text.tokenizer import Tokenizer


@pytest.mark.parametrize(
    ("cleaning", "text", "words"),
    [
        ("paper", "It isn't Bob's, (really)! 3.5", "it is n't bob 's , ( really ) ! 3 5"),
        ("words", "It isn't Bob's, we've a 42!", "it is bob we 42"),
        ("words", "'Spider-Man' and 'red' O'Brien", "spider man and red brien"),
        ("unicode", "Don't pay $5 (50%)!", "don't pay $ 5 50 % !"),
        ("unicode", "Größe ÉTÉ l’eau Ｆull ❤️😀", "größe été l'eau full ❤ 😀"),
        ("unicode", "cafe\u0301 नमस्ते привет", "café नमस्ते привет"),
        ("unicode", "新手机ok", "新 新手 手 手机 机 ok"),
        ("unicode", " \n\x00", ""),
        ("paper", "新手机", ""),
    ],
)
def test_worked_examples(cleaning, text, words):
    assert Tokenizer(cleaning)(text) == words.split()


@pytest.mark.parametrize("cleaning", ["paper", "words", "unicode"])
def test_stop_words_go_whatever_their_case(cleaning):
    assert Tokenizer(cleaning, ["the", "of"])("The end OF the road") == ["end", "road"]
