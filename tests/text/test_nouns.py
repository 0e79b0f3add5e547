import sys

import numpy as np
import pytest

from gainer_cli.errors import InputError, MissingDataError
from gainer_cli.graphs.sentence_graph import sentence_graph
from gainer_cli.text.nouns import content_words, spacy_revision, tagged_nouns


def by_sentence(nouns):
    tokens = nouns.sentences
    parts = np.split(tokens.ids, tokens.offsets[1:-1])
    return [[tokens.words[i] for i in ids] for ids in parts]


def tiny_spacy_model(folder, tags=True):
    spacy = pytest.importorskip("spacy")
    pipeline = spacy.blank("en")
    if tags:
        ruler = pipeline.add_pipe("attribute_ruler")
        for noun in ("dog", "puppy", "house", "kennel"):
            forms = [[{"LOWER": noun}], [{"LOWER": f"{noun}s"}]]
            ruler.add(forms, {"POS": "NOUN", "LEMMA": noun})
        ruler.add([[{"TEXT": "Rex"}]], {"POS": "PROPN"})
    for word, vector in {"dog": [1, 0], "puppy": [4, 3], "house": [0, 1]}.items():
        pipeline.vocab.set_vector(word, np.array(vector, np.float32))
    pipeline.to_disk(folder)
    return str(folder)


def test_content_words_are_distinct_stems_without_stop_words_or_numbers():
    text = "The 2 dogs didn't chase Tom's dog! Too short. It is what it is."
    [nouns] = content_words(min_tokens=3)([text])
    assert by_sentence(nouns) == [["dog", "chase", "tom"], []]


def test_spacy_gives_noun_lemmas_and_links_similar_ones(tmp_path):
    find = tagged_nouns(tiny_spacy_model(tmp_path), min_tokens=4)
    text = "Two dogs ran to Rex. Dog! A house stood there. The puppy left its kennel."
    nouns, empty = find([text, ""])
    assert by_sentence(nouns) == [["dog", "rex"], ["house"], ["puppy", "kennel"]]
    # cos(dog, puppy) = 0.8 and cos(house, puppy) = 0.6
    assert sentence_graph(nouns, 2, 0.65).tolist() == [[0, 1], [0, 0], [0, 0]]
    assert sentence_graph(nouns, 2, 0.55).tolist() == [[0, 1], [1, 0], [0, 0]]
    assert sentence_graph(empty, 2, 0.65).shape == (0, 2)


def test_a_model_without_a_tagger_is_refused(tmp_path):
    with pytest.raises(InputError, match="does not tag parts of speech"):
        tagged_nouns(tiny_spacy_model(tmp_path, tags=False), 1)


def test_a_missing_model_says_how_to_get_it():
    with pytest.raises(MissingDataError, match="python -m spacy download xx_absent"):
        spacy_revision("xx_absent")


def test_a_missing_spacy_says_how_to_install_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "spacy", None)
    with pytest.raises(MissingDataError, match=r"pip install .spacy"):
        tagged_nouns("en_core_web_md", 1)
