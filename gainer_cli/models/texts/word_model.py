"""What the networks that give each word a vector share: the vocabulary, and its embedding."""

from dataclasses import dataclass
from functools import cached_property
from typing import Annotated

import numpy as np
import torch
from pydantic import Field
from torch import Tensor, nn

from gainer_cli.graphs.adjacency import unweighted
from gainer_cli.graphs.per_text import WordNodes
from gainer_cli.models.base import Items, TrainingData
from gainer_cli.models.learnt import Learnt
from gainer_cli.models.neural import NeuralModel
from gainer_cli.runtime.tfidf import divide_rows
from gainer_cli.runtime.tokens import Tokens, Vocabulary
from gainer_cli.sparse.graph import Graph
from gainer_cli.sparse.matrix import SparseMatrix
from gainer_cli.text.vectors import WordVectors, at_unit_length, centre_of, centred

Reach = Annotated[int, Field(ge=1, le=100)]

# About that of GloVe's vectors, for which the published learning rates were chosen.
VECTOR_LENGTH = 6.0
INITIAL_DEVIATION = 0.01
UNSEEN = 0


@dataclass(frozen=True)
class Words:
    """`numbers` count from 1 in the training vocabulary. `vectors` are pretrained, if any."""

    numbers: Tensor
    vectors: Tensor | None


@dataclass(frozen=True)
class Bags:
    """`means` [texts, words] averages over each text's tokens."""

    words: Words
    means: SparseMatrix


@dataclass(frozen=True)
class TextGraphs:
    """A graph of each text's distinct words. `members` [texts, nodes] marks each text's nodes."""

    words: Words
    graph: Graph
    members: SparseMatrix


class WordEmbedding(nn.Module):
    """A learned vector for each training word, added to the pretrained one if there is one.

    That is fine-tuning, in which a word that training never saw keeps its pretrained vector.
    """

    def __init__(self, words: int, size: int, deviation: float) -> None:
        super().__init__()
        self.size = size
        table = torch.randn(words + 1, size) * deviation
        table[UNSEEN] = 0
        self.learned = nn.Embedding.from_pretrained(table, freeze=False, padding_idx=UNSEEN)

    def forward(self, words: Words) -> Tensor:
        learned = self.learned(words.numbers)
        return learned if words.vectors is None else learned + words.vectors


class WordModel(NeuralModel):
    """Reads the training words and, with `needs: {vectors: ...}`, any word that has a vector."""

    words: Learnt[list[str]]
    centre: Learnt[np.ndarray | None] = None  # of their pretrained vectors
    items_per_prediction = 256

    @cached_property
    def vocabulary(self) -> Vocabulary:
        return Vocabulary(self.words)

    @cached_property
    def vectors(self) -> WordVectors | None:
        config = self.setup.config
        needed = config.model.needs.vectors
        return self.setup.parts.word_vectors(config.device) if needed else None

    def remember(self, data: TrainingData) -> None:
        self.words = data.train.tokens.vocabulary().words
        if self.vectors:
            self.centre = centre_of(at_unit_length(self.vectors.look_up(self.words)))

    def knows(self, word: str) -> bool:
        return word in self.vocabulary.index or bool(self.vectors and self.vectors.has(word))

    def recognises(self, items: Items) -> np.ndarray:
        return self.known(items.tokens).lengths > 0

    def known(self, tokens: Tokens) -> Tokens:
        """The texts without their unknown words, numbered by the words that are left."""
        return tokens.within(Vocabulary(list(filter(self.knows, tokens.used_words()))))

    def embedding(self, size: int = 0, deviation: float = INITIAL_DEVIATION) -> WordEmbedding:
        """Pretrained vectors bring their own size, and need no random start."""
        if self.vectors:
            size, deviation = self.vectors.table.shape[1], 0
        return WordEmbedding(len(self.vocabulary), size, deviation)

    def numbers(self, tokens: Tokens) -> np.ndarray:
        """The number in the embedding of each of `tokens.words`."""
        index = self.vocabulary.index
        return np.array([index.get(word, -1) + 1 for word in tokens.words], np.int64)

    def look_up(self, tokens: Tokens, ids: np.ndarray) -> Words:
        """The words `tokens.words[i] for i in ids`."""
        numbers = self.tensor(self.numbers(tokens)[ids])
        if self.vectors is None or self.centre is None:
            return Words(numbers, None)
        vectors = VECTOR_LENGTH * centred(self.vectors.look_up(tokens.words), self.centre)
        return Words(numbers, self.tensor(vectors[ids]))

    def bags(self, items: Items) -> Bags:
        tokens = self.known(items.tokens)
        means = SparseMatrix.of(divide_rows(tokens.counts()), self.backend)
        return Bags(self.look_up(tokens, np.arange(len(tokens.words))), means)

    def text_graphs(self, items: Items, reach: int) -> TextGraphs:
        tokens = self.known(items.tokens)
        nodes = WordNodes.of(tokens)
        return TextGraphs(
            self.look_up(tokens, nodes.words),
            Graph(nodes.links(reach), self.backend),
            SparseMatrix.of(unweighted(nodes.counts(tokens.offsets)), self.backend),
        )
