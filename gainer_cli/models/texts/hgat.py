from dataclasses import dataclass
from functools import cached_property

import numpy as np
import torch
from scipy import sparse
from torch import Tensor, nn
from torch.nn.functional import leaky_relu, normalize

from gainer_cli.config.schema import Count, Rate
from gainer_cli.models.base import Items, Setup, TrainingData
from gainer_cli.models.layers import Dropout, Linear
from gainer_cli.models.learnt import Learnt
from gainer_cli.models.neural import NeuralModel
from gainer_cli.models.texts.word_counts import training_counts
from gainer_cli.runtime.tfidf import divide_rows, document_frequency, smooth_idf, weigh
from gainer_cli.runtime.tokens import Vocabulary
from gainer_cli.sparse.attention import attend
from gainer_cli.sparse.matrix import SparseMatrix
from gainer_cli.text.topics import Topics

ATTENDED_SHARE = 0.1
TYPE_WIDTH = 50


@dataclass(frozen=True)
class NodesOfType:
    """The nodes of one type: features, and their rows of Â to themselves and to the other type."""

    x: SparseMatrix | Tensor
    loops: Tensor
    links: SparseMatrix


class DualAttention(nn.Module):
    """Attention over a node's neighbours of the other type, then over the two types.

    m_own = Â_ii h_i;  m_other = Σ_j a_ij h_j
    a_ij = 0.9 Â_ij + 0.1 (Σ_j Â_ij) softmax_j LeakyReLU(a·h_i + b·h_j), or Â_ij if not `by_node`
    output = 2 Σ_t β_t m_t,  β = softmax_t LeakyReLU(c·U m_t + d·U m_own)
    """

    def __init__(self, width: int, by_node: bool) -> None:
        super().__init__()
        self.node_scores = Linear(width, 2, False) if by_node else None
        self.type_scores = nn.Sequential(Linear(width, TYPE_WIDTH), Linear(TYPE_WIDTH, 2, False))

    def forward(self, nodes: NodesOfType, own: Tensor, others: Tensor) -> Tensor:
        links = nodes.links
        received = links @ others
        if self.node_scores:
            target, source = self.node_scores(own)[:, :1], self.node_scores(others)[:, 1:]
            attended = attend(links, target, source, others[:, None])[:, 0]
            attended = links.row_sums(links.weights)[:, None] * attended
            received = received.lerp(attended, ATTENDED_SHARE)
        mine = nodes.loops * own
        scores = torch.stack([self.type_scores(mine), self.type_scores(received)])
        beta = leaky_relu(scores[:, :, :1] + scores[0, :, 1:], 0.2).softmax(0)
        return 2 * (beta[0] * mine + beta[1] * received)


class HGAT(NeuralModel):
    """Heterogeneous graph attention over texts and LDA topics, in its inductive form.

        H_type = dropout(ReLU(DualAttention(X_type W_type)));  logits = DualAttention(H W)

    A text is its TF-IDF and a topic its word distribution. A text links to its `links` likeliest
    topics. A new text only receives from them, so it changes no other node.
    Hu et al., EMNLP 2019, https://aclanthology.org/D19-1488; Yang et al., TOIS 2021.
    The source's third type of node, entities found by the TagMe service, is left out.
    """

    words: Learnt[list[str]]
    counts: Learnt[sparse.csr_array]  # [training texts, words]
    idf: Learnt[np.ndarray]
    topics: Learnt[np.ndarray]  # [topics, words]
    links: Learnt[sparse.csr_array]  # [training texts, topics]

    sent_by_topics: tuple[Tensor, Tensor]

    def __init__(
        self, setup: Setup, *, topics: Count, links: Count, hidden: Count, dropout: Rate
    ) -> None:
        super().__init__(setup)
        self.topic_count, self.links_a_text = topics, min(links, topics)
        self.hidden, self.dropout = hidden, dropout

    @cached_property
    def vocabulary(self) -> Vocabulary:
        return Vocabulary(self.words)

    def remember(self, data: TrainingData) -> None:
        vocabulary, counts = training_counts(data)
        self.words, self.counts = vocabulary.words, counts
        self.idf = smooth_idf(document_frequency(counts), counts.shape[0])
        self.topics = Topics.of(counts, self.topic_count, self.setup.config.seed).weights
        self.links = self._likeliest_topics(counts)

    def build(self) -> nn.Module:
        words, hidden, classes = len(self.vocabulary), self.hidden, self.setup.classes
        return nn.ModuleDict(
            {
                "text_in": Linear(words, hidden, False),
                "topic_in": Linear(words, hidden, False),
                "to_texts": DualAttention(hidden, by_node=True),
                "to_topics": DualAttention(hidden, by_node=True),
                "out": nn.Sequential(nn.ReLU(), Dropout(self.dropout), Linear(hidden, classes)),
                "last": DualAttention(classes, by_node=False),
            }
        )

    def collate(self, items: Items) -> NodesOfType:
        counts = items.tokens.within(self.vocabulary).counts()
        return self._texts(counts, self._likeliest_topics(counts))

    def logits(self, batch: NodesOfType) -> Tensor:
        net = self.network
        inputs, outputs = self._topic_states() if net.training else self.sent_by_topics
        own = net.out(net.to_texts(batch, net.text_in(batch.x), inputs))
        return net.last(batch, own, outputs)

    def precompute(self) -> None:
        self.sent_by_topics = self._topic_states()

    def recognises(self, items: Items) -> np.ndarray:
        return items.tokens.within(self.vocabulary).lengths > 0

    def _topic_states(self) -> tuple[Tensor, Tensor]:
        """What the topics send to the texts in the first layer, and in the second."""
        net, (texts, topics) = self.network, self._training_graph
        inputs = net.topic_in(topics.x)
        return inputs, net.out(net.to_topics(topics, inputs, net.text_in(texts.x)))

    @cached_property
    def _training_graph(self) -> tuple[NodesOfType, NodesOfType]:
        texts = self._texts(self.counts, self.links)
        return texts, NodesOfType(
            normalize(self.tensor(self.topics)),
            self.tensor(1 / self._topic_degrees)[:, None],
            SparseMatrix.of(texts.links.to_scipy().T, self.backend),
        )

    @cached_property
    def _topic_degrees(self) -> np.ndarray:
        return 1 + self.links.sum(axis=0)

    def _texts(self, counts: sparse.csr_array, links: sparse.csr_array) -> NodesOfType:
        x, degree = weigh(counts, self.idf), 1 + self.links_a_text
        return NodesOfType(
            SparseMatrix.of(divide_rows(x, np.sqrt(x.power(2).sum(axis=1))), self.backend),
            torch.tensor(1 / degree, device=self.backend.device),
            SparseMatrix.of(weigh(links, (degree * self._topic_degrees) ** -0.5), self.backend),
        )

    def _likeliest_topics(self, counts: sparse.csr_array) -> sparse.csr_array:
        mixtures = Topics(self.topics).mixtures(counts)
        ranks = np.argsort(-mixtures, axis=1, kind="stable").argsort(axis=1)
        return sparse.csr_array(ranks < self.links_a_text, dtype=np.float32)
