import pytest
from tokenizers import Tokenizer, models, pre_tokenizers, processors

from gainer_cli.runtime.encoder import OnnxEncoder


@pytest.mark.parametrize(
    ("template", "expected"),
    [
        ("S $A E", [[1, 3, 4, 2], [1, 5, 3, 2], [1, 4, 2]]),
        ("$A E", [[3, 4, 5, 2], [3, 4, 2]]),
        ("$A", [[3, 4, 5, 3], [4]]),
    ],
)
def test_each_piece_of_a_long_text_gets_the_special_tokens(template, expected):
    words = {word: number for number, word in enumerate("?SEabc")}
    tokenizer = Tokenizer(models.WordLevel(words, "?"))
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    tokenizer.post_processor = processors.TemplateProcessing(template, None, [("S", 1), ("E", 2)])
    tokenizer.enable_truncation(3)
    encoder = OnnxEncoder(b"", tokenizer.to_str().encode(), "", max_tokens=4, pieces=8)
    assert encoder._pieces_of("a b c a b") == expected
