"""A small graph for each text, with a whole batch laid side by side in one sparse matrix."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from gainer_cli.graphs.adjacency import from_edges, unweighted
from gainer_cli.runtime.tokens import Tokens


@dataclass(frozen=True)
class WordNodes:
    """One node for each distinct word of each text, text by text.

    Node v is word `words[v]` of text `texts[v]`, and token t belongs to node `of_token[t]`.
    """

    words: np.ndarray
    texts: np.ndarray
    of_token: np.ndarray

    @classmethod
    def of(cls, tokens: Tokens) -> "WordNodes":
        texts, base = np.repeat(np.arange(len(tokens)), tokens.lengths), len(tokens.words)
        codes, of_token = np.unique(texts * base + tokens.ids, return_inverse=True)
        return cls(codes % base, codes // base, of_token)

    def __len__(self) -> int:
        return len(self.words)

    def counts(self, offsets: np.ndarray) -> sparse.csr_array:
        """[spans, nodes]: each node's tokens in each span of tokens, such as a text or sentence."""
        entries = (np.ones(len(self.of_token), np.float32), self.of_token, offsets)
        counts = sparse.csr_array(entries, shape=(len(offsets) - 1, len(self)), copy=True)
        counts.sum_duplicates()
        return counts

    def links(self, reach: int) -> sparse.csr_array:
        """[nodes, nodes]: 1 between two words of a text that stand at most `reach` tokens apart."""
        node = self.of_token
        pairs = np.concatenate([np.c_[node[:-d], node[d:]] for d in range(1, reach + 1)])
        return from_edges(pairs[self.texts[pairs[:, 0]] == self.texts[pairs[:, 1]]], len(self))

    def hyperedges(self, sentences: np.ndarray, groups: sparse.csr_array) -> sparse.csr_array:
        """[hyperedges, nodes], none of them empty.

        First come the sentences, given by their offsets. Then, for each text and each column of
        `groups` [words, groups], comes one hyperedge of the text's words in that group.
        """
        members = groups[self.words].tocoo()
        codes = self.texts[members.row] * groups.shape[1] + members.col
        distinct, rows = np.unique(codes, return_inverse=True)
        grouped = sparse.csr_array((members.data, (rows, members.row)), (len(distinct), len(self)))
        return unweighted(sparse.vstack([self.counts(np.unique(sentences)), grouped], "csr"))
