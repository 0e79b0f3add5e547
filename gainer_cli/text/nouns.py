"""The nouns of each sentence of a document: from spaCy, or from rules that need no download."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np

from gainer_cli.errors import InputError, MissingDataError
from gainer_cli.runtime.tokenizer import Tokenizer
from gainer_cli.runtime.tokens import Tokens
from gainer_cli.text import spacy_model
from gainer_cli.text.sentences import split_sentences

NOUN_TAGS = ("NOUN", "PROPN")
SPACY_BATCH = 32
WITHOUT_SPACY = ", or use coherence.nouns=content"
# Function words that scikit-learn's list lacks.
MORE_STOP_WORDS = frozenset({"did", "does", "doing", "got", "having", "just", "shall"})


@dataclass(frozen=True)
class Nouns:
    """Each sentence's distinct nouns, and a vector for each of `sentences.words` if there are any.

    A noun that has no vector has zeros, and so resembles only itself.
    """

    sentences: Tokens
    vectors: np.ndarray | None = None


NounFinder = Callable[[Iterable[str]], Iterator[Nouns]]


def content_words(min_tokens: int) -> NounFinder:
    """Takes the stem of every word that is not a stop word or a number for a noun."""
    from nltk.stem import PorterStemmer
    from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

    tokenize, stemmer = Tokenizer("unicode"), PorterStemmer()
    stop_words = ENGLISH_STOP_WORDS | MORE_STOP_WORDS

    @lru_cache(maxsize=200_000)
    def stem(token: str) -> str:
        word = token.partition("'")[0]
        is_content = word[0].isalpha() and word not in stop_words and not token.endswith("n't")
        return stemmer.stem(word) if is_content else ""

    def nouns(text: str) -> Nouns:
        sentences = map(tokenize, split_sentences(text))
        kept = (words for words in sentences if len(words) >= min_tokens)
        return Nouns(Tokens.of(_distinct(map(stem, words)) for words in kept))

    return lambda texts: map(nouns, texts)


def tagged_nouns(model: str, min_tokens: int) -> NounFinder:
    """The lemmas of the nouns and proper nouns that a spaCy model finds, with its word vectors."""
    pipeline = _load_spacy(model)
    vocabulary = pipeline.vocab

    def nouns(document: Any) -> Nouns:
        kept = (sentence for sentence in document.sents if len(sentence) >= min_tokens)
        sentences = Tokens.of(
            _distinct((t.lemma_ or t.text).lower() for t in sentence if t.pos_ in NOUN_TAGS)
            for sentence in kept
        )
        if not (vocabulary.vectors_length and sentences.words):
            return Nouns(sentences)
        return Nouns(sentences, np.stack([vocabulary.get_vector(w) for w in sentences.words]))

    return lambda texts: map(nouns, pipeline.pipe(texts, batch_size=SPACY_BATCH))


def spacy_revision(model: str) -> str:
    return spacy_model.revision(model, WITHOUT_SPACY)


def _load_spacy(model: str) -> Any:
    try:
        import spacy
    except ImportError:
        raise MissingDataError(
            "coherence.nouns=spacy needs spaCy. Install it with `pip install 'spacy>=3.7'`, "
            "or use coherence.nouns=content."
        ) from None
    try:
        pipeline = spacy.load(model, exclude=["ner"])
    except (OSError, AttributeError):
        raise spacy_model.missing(model, WITHOUT_SPACY) from None
    probe = pipeline("The dog saw a house. The house was red.")
    if not probe.has_annotation("POS"):
        raise InputError(
            f"The spaCy model '{model}' does not tag parts of speech. Set coherence.spacy_model "
            "to one that does, such as en_core_web_md."
        )
    if not probe.has_annotation("SENT_START"):
        pipeline.add_pipe("sentencizer")
    return pipeline


def _distinct(words: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(filter(None, words)))
