import string
import unicodedata

import pytest
import regex
from hypothesis import given
from hypothesis import strategies as st

from gainer_cli.runtime.tokenizer import Tokenizer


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


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("C, C++ and C#.", "c c++ and c#"),
        ("+1, -1, 2-3 and 1+1", "+1 -1 2 3 and 1 + 1"),
        ("Grade A- or B+; a well-known no--yes", "grade a- or b+ a well known no yes"),
        ("ok :) :-( ;P (: <3 a<b", "ok :) :-( ;p (: <3 a < b"),
        ("(see): note:done @bob #tag", "see note done @ bob # tag"),
    ],
)
def test_symbols_keep_what_signs_mean(text, words):
    assert Tokenizer("symbols")(text) == words.split()
    assert Tokenizer("symbols")(f"{text} é") == [*words.split(), "é"]


@given(text=st.text(string.printable), cleaning=st.sampled_from(["unicode", "symbols"]))
def test_the_quick_path_for_ascii_changes_nothing(text, cleaning):
    assert [*Tokenizer(cleaning)(text), "é"] == Tokenizer(cleaning)(f"{text} é")


@given(st.text("aZ9' é\u0301ßпनम्新のカก😀❤\ufe0f€$!?%+-、。\ud83d", max_size=12))
def test_another_regex_engine_finds_the_same_words(text):
    unspaced = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}"
    word = rf"[[\p{{L}}\p{{M}}\p{{N}}]--[{unspaced}\ufe0f]]+"
    pattern = rf"(?V1)[{unspaced}]|{word}(?:'{word})*|[\p{{So}}\p{{Sc}}!?%]"
    plain = unicodedata.normalize("NFKC", text.replace("\ud83d", "\ufffd")).lower()
    without_pairs = [
        w for w in Tokenizer("unicode")(text) if not regex.fullmatch(f"[{unspaced}]{{2}}", w)
    ]
    assert without_pairs == regex.findall(pattern, plain)
