"""A document's directed sentence graph (GAINER Appendix C.2.1).

Subgraphs are counted within a window, so only the edges that fit in one are looked for. That
keeps the time in proportion to the document's length.
"""

import numpy as np

from gainer_cli.runtime.tokens import Tokens
from gainer_cli.text.nouns import Nouns

# A text without punctuation is one huge sentence. Beyond this many, nouns must match exactly.
MAX_COMPARED_NOUNS = 200


def sentence_graph(nouns: Nouns, reach: int, similarity: float) -> np.ndarray:
    """[sentences, reach], where entry (i, d − 1) says whether there is an edge i → i + d.

    There is one if the two share a noun, or have nouns whose cosine is at least `similarity`.
    """
    links = _share_a_noun(nouns.sentences, reach)
    if nouns.vectors is not None:
        links |= _have_similar_nouns(nouns.sentences, nouns.vectors, reach, similarity)
    return links


def _share_a_noun(sentences: Tokens, reach: int) -> np.ndarray:
    sentence = _sentence_of_each_noun(sentences)
    mentions = sentences.ids.astype(np.int64) * (len(sentences) + reach) + sentence
    noun, step = np.isin(mentions[:, None] + np.arange(1, reach + 1), mentions).nonzero()
    links = np.zeros((len(sentences), reach), bool)
    links[sentence[noun], step] = True
    return links


def _have_similar_nouns(
    sentences: Tokens, vectors: np.ndarray, reach: int, similarity: float
) -> np.ndarray:
    sentence, lengths = _sentence_of_each_noun(sentences), np.linalg.norm(vectors, axis=1)
    early = np.arange(len(sentence)) - sentences.offsets[sentence] < MAX_COMPARED_NOUNS
    compared = early & (lengths[sentences.ids] > 0)
    sentence, ids = sentence[compared], sentences.ids[compared]
    unit = vectors[ids] / lengths[ids, None]
    starts = np.searchsorted(sentence, np.arange(len(sentences) + reach + 1))
    links = np.zeros((len(sentences), reach), bool)
    for i in range(len(sentences)):
        own, later = slice(starts[i], starts[i + 1]), slice(starts[i + 1], starts[i + 1 + reach])
        similar = (unit[own] @ unit[later].T >= similarity).any(axis=0)
        links[i, sentence[later][similar] - i - 1] = True
    return links


def _sentence_of_each_noun(sentences: Tokens) -> np.ndarray:
    return np.repeat(np.arange(len(sentences)), sentences.lengths)
