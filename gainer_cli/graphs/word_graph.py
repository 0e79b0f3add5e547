"""The word graph of SimpleSTC and GAINER §5.1: words of a corpus, linked by positive PMI."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from gainer_cli.errors import InputError
from gainer_cli.graphs.adjacency import strongest_in_rows, unweighted
from gainer_cli.runtime.products import unit_rows
from gainer_cli.runtime.record import Record
from gainer_cli.runtime.tfidf import document_frequency, smooth_idf
from gainer_cli.runtime.tokens import Tokens
from gainer_cli.text.pmi import window_pmi, window_pmi_rows
from gainer_cli.text.vectors import WordVectors


def frequent_words(corpus: Tokens, min_count: int) -> Tokens:
    vocabulary = corpus.vocabulary(min_count)
    if not len(vocabulary):
        raise InputError(
            f"No word occurs {min_count} time(s) in the corpus, so there is no graph to "
            "build. Check the text column, or lower corpus.min_count."
        )
    return corpus.within(vocabulary)


def pmi_edges(
    tokens: Tokens, window: int, word_edges: int, among: np.ndarray | slice = slice(None)
) -> sparse.csr_array:
    """With `word_edges`, only each word's strongest, made mutual. The rest are never held."""
    if not word_edges:
        return window_pmi(tokens, window)[among][:, among]
    blocks = window_pmi_rows(tokens, window)
    thinned = [strongest_in_rows(block[:, among], word_edges) for block in blocks]
    strongest = sparse.vstack(thinned, format="csr")[among]
    return strongest.maximum(strongest.T)


@dataclass(frozen=True)
class WordGraph(Record):
    """`features` are the word vectors, less their mean `centre`, at unit length."""

    words: list[str]
    adjacency: sparse.csr_array
    features: np.ndarray
    centre: np.ndarray
    idf: np.ndarray
    outside_idf: float

    @classmethod
    def of(
        cls, corpus: Tokens, vectors: WordVectors, window: int, word_edges: int, weighted: bool
    ) -> "WordGraph":
        kept = np.flatnonzero([vectors.has(word) for word in corpus.words])
        if not len(kept):
            raise InputError("No word of the corpus has a vector. Try vectors=svd.")
        words = [corpus.words[i] for i in kept.tolist()]
        pmi = pmi_edges(corpus, window, word_edges, among=kept)
        table = vectors.look_up(words)
        centre = table.mean(axis=0)
        return cls(
            words,
            pmi if weighted else unweighted(pmi),
            word_features(table, centre),
            centre,
            smooth_idf(document_frequency(corpus.counts())[kept], len(corpus)),
            float(smooth_idf(np.zeros(1), len(corpus))[0]),
        )


def word_features(vectors: np.ndarray, centre: np.ndarray) -> np.ndarray:
    return unit_rows(vectors - centre)
