"""The graph of training documents and their subgraph patterns (GAINER Appendix C.2.3)."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from gainer_cli.graphs.adjacency import bipartite
from gainer_cli.runtime.record import Record
from gainer_cli.runtime.tfidf import divide_rows, document_frequency, plain_idf, weigh


@dataclass(frozen=True)
class SubgraphGraph(Record):
    """The nodes are the documents, then the `patterns` that occur in any of them.

    document – pattern   the pattern's share of the document's subgraphs × ln(N / df)
    pattern – pattern    their PMI over documents, where it is positive
    """

    adjacency: sparse.csr_array
    features: np.ndarray
    patterns: np.ndarray
    idf: np.ndarray

    @classmethod
    def of(
        cls, counts: sparse.csr_array, encodings: np.ndarray, pattern_edges: bool, one_hot: bool
    ) -> "SubgraphGraph":
        """A pattern's features are zero, or with `one_hot` a column of its own."""
        patterns = np.flatnonzero(document_frequency(counts))
        seen = counts[:, patterns]
        idf = plain_idf(seen)
        adjacency = bipartite(weigh(divide_rows(seen), idf), _pmi(seen) if pattern_edges else None)
        own = np.eye(len(patterns), len(patterns) if one_hot else 0)
        features = np.zeros((adjacency.shape[0], encodings.shape[1] + own.shape[1]), np.float32)
        features[: len(encodings), : encodings.shape[1]] = encodings
        features[len(encodings) :, encodings.shape[1] :] = own
        return cls(adjacency, features, patterns, idf)

    def edges_of(self, counts: sparse.csr_array) -> sparse.csr_array:
        """[new documents, nodes]. A pattern that no training document has gives no edge."""
        weights = weigh(divide_rows(counts)[:, self.patterns], self.idf)
        documents = len(self.features) - len(self.patterns)
        to_documents = sparse.csr_array((counts.shape[0], documents), dtype=np.float32)
        return sparse.hstack([to_documents, weights], format="csr")

    def features_with(self, encodings: np.ndarray) -> np.ndarray:
        """The nodes' features, followed by those of new documents."""
        padding = self.features.shape[1] - encodings.shape[1]
        return np.vstack([self.features, np.pad(encodings, ((0, 0), (0, padding)))])


def _pmi(counts: sparse.csr_array) -> sparse.csr_array:
    present, frequency = counts.astype(bool).astype(np.int64), document_frequency(counts)
    both = (present.T @ present).tocoo()
    pmi = np.log(both.data * counts.shape[0] / (frequency[both.row] * frequency[both.col]))
    kept = (pmi > 0) & (both.row != both.col)
    entries = (pmi[kept].astype(np.float32), (both.row[kept], both.col[kept]))
    return sparse.csr_array(entries, shape=both.shape)
