"""STGCN's topic nodes, which join the graph of texts and words."""

import numpy as np
from scipy import sparse

from gainer_cli.graphs.adjacency import attach
from gainer_cli.runtime.tokens import Tokens
from gainer_cli.text.biterms import BitermTopics

LEAST_WEIGHT = 1e-6


def with_topics(
    adjacency: sparse.csr_array, tokens: Tokens, topics: BitermTopics
) -> sparse.csr_array:
    """Texts, words, then topics. A text's edge weighs P(topic | text), a word's P(word | topic)."""
    weights = np.vstack([topics.mixtures(tokens), topics.phi]).T
    edges = sparse.csr_array(weights * (weights >= LEAST_WEIGHT), dtype=np.float32)
    return attach(adjacency, edges, mutual=True)
