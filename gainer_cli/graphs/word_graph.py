"""The word graph of SimpleSTC and GAINER §5.1: words of a corpus, linked by positive PMI."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from gainer_cli.errors import InputError
from gainer_cli.graphs.adjacency import strongest_in_rows, unweighted
from gainer_cli.text.pmi import window_pmi
from gainer_cli.text.tfidf import document_frequency, smooth_idf
from gainer_cli.text.tokens import Tokens
from gainer_cli.text.vectors import WordVectors


@dataclass(frozen=True)
class CorpusStatistics:
    words: list[str]
    pmi: sparse.csr_array
    frequency: np.ndarray
    documents: int

    @classmethod
    def of(cls, corpus: Tokens, min_count: int, window: int) -> "CorpusStatistics":
        vocabulary = corpus.vocabulary(min_count)
        if not len(vocabulary):
            raise InputError(
                f"No word occurs {min_count} time(s) in the corpus, so there is no graph to "
                "build. Check the text column, or lower corpus.min_count."
            )
        tokens = corpus.within(vocabulary)
        pmi = window_pmi(tokens, window)
        return cls(vocabulary.words, pmi, document_frequency(tokens.counts()), len(tokens))


@dataclass(frozen=True)
class WordGraph:
    """`features` are the word vectors, less their mean `centre`, at unit length."""

    words: list[str]
    adjacency: sparse.csr_array
    features: np.ndarray
    centre: np.ndarray
    idf: np.ndarray
    outside_idf: float

    @classmethod
    def of(
        cls, corpus: CorpusStatistics, vectors: WordVectors, word_edges: int, weighted: bool
    ) -> "WordGraph":
        kept = np.flatnonzero([vectors.has(word) for word in corpus.words])
        if not len(kept):
            raise InputError("No word of the corpus has a vector. Try vectors=svd.")
        words = [corpus.words[i] for i in kept]
        pmi = corpus.pmi[kept][:, kept]
        if word_edges:
            pmi = strongest_in_rows(pmi, word_edges)
            pmi = pmi.maximum(pmi.T)
        table = vectors.look_up(words)
        centre = table.mean(axis=0)
        return cls(
            words,
            pmi if weighted else unweighted(pmi),
            word_features(table, centre),
            centre,
            smooth_idf(corpus.frequency[kept], corpus.documents),
            float(smooth_idf(np.zeros(1), corpus.documents)[0]),
        )


def word_features(vectors: np.ndarray, centre: np.ndarray) -> np.ndarray:
    centred = vectors - centre
    return centred / np.linalg.norm(centred, axis=1, keepdims=True).clip(min=1e-6)
