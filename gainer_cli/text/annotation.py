"""Part-of-speech tags and entities from a spaCy model."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from gainer_cli.errors import InputError
from gainer_cli.progress import track
from gainer_cli.runtime.tokens import Tokens

LEAST_MENTIONS = 2


@dataclass(frozen=True)
class Annotation:
    """`vectors` hold the mean word vector of each of `entities.words`."""

    tags: Tokens
    entities: Tokens
    vectors: np.ndarray


def annotate(pipeline: Any, texts: Sequence[str], with_entities: bool) -> Annotation:
    """An entity is a name or a noun chunk, less its stop words, that recurs and has a vector."""
    tags, mentions = [], []
    unused = ["lemmatizer"] if with_entities else ["lemmatizer", "parser", "ner"]
    for document in track(pipeline.pipe(texts, disable=unused), "Tagging", len(texts)):
        tags.append([token.tag_ for token in document if token.tag_])
        chunks = document.noun_chunks if document.has_annotation("DEP") else ()
        spans = dict.fromkeys(map(_name, (*document.ents, *chunks)))
        mentions.append([name for name in spans if name])
    if not any(tags):
        raise InputError(
            "The spaCy model tags no parts of speech. Set graph.tagger to one that does, such as "
            "en_core_web_md, or to null."
        )
    entities, vocabulary = Tokens.of(mentions), pipeline.vocab
    entities = entities.within(entities.vocabulary(LEAST_MENTIONS))
    vectors = [np.mean([*map(vocabulary.get_vector, name.split())], 0) for name in entities.words]
    return Annotation(Tokens.of(tags), entities, np.array(vectors, np.float32))


def _name(span: Any) -> str:
    return " ".join(t.lower_ for t in span if t.has_vector and t.is_alpha and not t.is_stop)
