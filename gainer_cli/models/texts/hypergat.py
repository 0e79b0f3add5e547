import re
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

import numpy as np
import torch
from scipy import sparse
from torch import Tensor, nn
from torch.nn.functional import cross_entropy, elu

from gainer_cli.config.schema import Count, Rate
from gainer_cli.graphs.per_text import WordNodes
from gainer_cli.models.base import Items, Setup, TrainingData
from gainer_cli.models.layers import Dropout, Linear
from gainer_cli.models.learnt import Learnt
from gainer_cli.models.texts.word_counts import training_counts
from gainer_cli.models.texts.word_model import WordModel, Words
from gainer_cli.runtime.tfidf import divide_rows
from gainer_cli.runtime.tokenizer import Tokenizer
from gainer_cli.runtime.tokens import Tokens
from gainer_cli.sparse.attention import attend
from gainer_cli.sparse.matrix import SparseMatrix
from gainer_cli.text.topics import Topics

WORDS_PER_TOPIC = 10
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|(?<=[。！？])")


@dataclass(frozen=True)
class Hypergraphs:
    """`members` is [hyperedges, nodes] and `memberships` its transpose; `means` [texts, nodes]."""

    words: Words
    members: SparseMatrix
    memberships: SparseMatrix
    means: SparseMatrix


class HyperAttention(nn.Module):
    """From words to their hyperedges, and back.

    f_e = Σ_i α_ei v_i,   α_ei = softmax_i LeakyReLU(c + a·v_i)
    h_i = Σ_e β_ie f_e,   β_ie = softmax_e LeakyReLU(b·v_i + d·f_e)
    """

    def __init__(self, width: int, dropout: float) -> None:
        super().__init__()
        self.context = nn.Parameter(torch.zeros(1, 1))
        self.word_scores, self.edge_score = Linear(width, 2, False), Linear(width, 1, False)
        self.drop = Dropout(dropout)

    def forward(self, members: SparseMatrix, memberships: SparseMatrix, v: Tensor) -> Tensor:
        as_source, as_target = self.word_scores(v).split(1, dim=1)
        context = self.context.expand(members.shape[0], 1)
        f = self.drop(attend(members, context, as_source, v[:, None]))
        return attend(memberships, as_target, self.edge_score(f[:, 0]), f)[:, 0]


class HyperGAT(WordModel):
    """Attention on each text's hypergraph, whose nodes are its words.

        h = HyperAttention(Linear(ELU(HyperAttention(x))))
        logits = Linear(LayerNorm(mean of h over the tokens))

    A hyperedge is a sentence or, with `topics`, the text's share of the ten likeliest words of
    an LDA topic, of which there is one a class. The loss weighs all classes alike.
    Ding et al., EMNLP 2020, https://arxiv.org/abs/2011.00387. The source's matrices that feed
    only attention scores are folded into the score vectors, which spans the same functions.
    """

    topic_words: Learnt[sparse.csr_array]
    class_weights: Learnt[np.ndarray]

    def __init__(
        self,
        setup: Setup,
        *,
        pretrained: bool,
        size: Count,
        hidden: Count,
        topics: bool,
        dropout: Rate,
    ) -> None:
        super().__init__(setup)
        self.size, self.hidden, self.topics, self.dropout = size, hidden, topics, dropout

    @cached_property
    def tokenize(self) -> Tokenizer:
        return self.setup.parts.tokenizer()

    def remember(self, data: TrainingData) -> None:
        super().remember(data)
        classes, seed = self.setup.classes, self.setup.config.seed
        groups = sparse.csr_array((len(self.vocabulary), classes), dtype=np.float32)
        if self.topics:
            groups = Topics.of(training_counts(data)[1], classes, seed).top_words(WORDS_PER_TOPIC)
        for_unseen_words = sparse.csr_array((1, classes), dtype=np.float32)
        self.topic_words = sparse.vstack([for_unseen_words, groups], "csr")
        sizes = np.bincount(data.labels, minlength=classes).clip(min=1)
        self.class_weights = (1 / sizes).astype(np.float32)

    def build(self) -> nn.Module:
        embed, hidden = self.embedding(self.size), self.hidden
        return nn.ModuleDict(
            {
                "embed": nn.Sequential(embed, Dropout(self.dropout)),
                "first": HyperAttention(embed.size, self.dropout),
                "project": nn.Sequential(Dropout(self.dropout), Linear(embed.size, hidden, False)),
                "second": HyperAttention(hidden, self.dropout),
                "head": nn.Sequential(nn.LayerNorm(hidden), Linear(hidden, self.setup.classes)),
            }
        )

    def collate(self, items: Items) -> Hypergraphs:
        # Cleaning drops full stops, so sentences are cut from the raw texts.
        split = [_SENTENCE_END.split(text) for text in items.texts]
        sentences = self.known(Tokens.of(map(self.tokenize, chain.from_iterable(split))))
        starts = sentences.offsets[np.cumsum([0, *map(len, split)])]
        nodes = WordNodes.of(Tokens(sentences.words, sentences.ids, starts))
        groups = self.topic_words[self.numbers(sentences)]
        members = nodes.hyperedges(sentences.offsets, groups)
        matrices = (members, members.T, divide_rows(nodes.counts(starts)))
        return Hypergraphs(
            self.look_up(sentences, nodes.words),
            *(SparseMatrix.of(matrix, self.backend) for matrix in matrices),
        )

    def logits(self, batch: Hypergraphs) -> Tensor:
        net, edges = self.network, (batch.members, batch.memberships)
        h = elu(net.first(*edges, net.embed(batch.words)))
        return net.head(batch.means @ net.second(*edges, net.project(h)))

    def loss(self, batch: Hypergraphs, labels: Tensor) -> Tensor:
        return cross_entropy(self.logits(batch), labels, self.tensor(self.class_weights))
