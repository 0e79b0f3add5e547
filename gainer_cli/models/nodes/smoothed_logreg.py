from functools import cached_property

import numpy as np
import torch
from scipy import sparse

from gainer_cli.config.schema import Count, Positive
from gainer_cli.models.base import Fitted, Items, Model, Setup, TrainingData
from gainer_cli.models.learnt import Learnt
from gainer_cli.models.linear import LinearClassifier
from gainer_cli.runtime.products import unit_rows
from gainer_cli.runtime.tfidf import plain_idf
from gainer_cli.sparse.backend import Backend
from gainer_cli.sparse.graph import Graph

DIMENSIONS, OWN_SHARE = 128, 0.5


class SmoothedLogReg(Model):
    """Logistic regression that is too simple to learn the errors in a node's label.

        p = x diag(idf) V − mean;   scores = [unit(Σ_{k=1}^{K} Â^k p), unit(p) / 2] W + b

    V holds the leading components. The classes count equally, because a language model names some
    too often, and smoothing would let those take over their neighbours.
    """

    basis: Learnt[np.ndarray]
    centre: Learnt[np.ndarray]
    linear: Learnt[LinearClassifier]
    takes_weights = True

    def __init__(self, setup: Setup, *, hops: Count, c: Positive) -> None:
        super().__init__(setup)
        self.hops, self.c = hops, c

    @cached_property
    def _x(self) -> np.ndarray | sparse.csr_array:
        return self.setup.parts.joined_node_features()

    @cached_property
    def _vectors(self) -> np.ndarray:
        graph = Graph(self.setup.parts.adjacency(), Backend(self.setup.config.engine, "cpu"))
        own = np.asarray(self._x @ self.basis - self.centre, np.float32)
        hop, total = torch.from_numpy(own), np.zeros_like(own)
        for _ in range(self.hops):
            hop = graph.propagate(hop)
            total += hop.numpy()
        return np.hstack([unit_rows(total), OWN_SHARE * unit_rows(own)])

    def fit(self, data: TrainingData) -> Fitted:
        from sklearn.preprocessing import normalize
        from sklearn.utils.extmath import randomized_svd

        x, seed = self._x, self.setup.config.seed
        idf = 1 + plain_idf(sparse.csr_array(x != 0))
        weighted = normalize(x @ sparse.diags_array(idf))
        components = randomized_svd(weighted, min(DIMENSIONS, *x.shape), random_state=seed)[2]
        self.basis = (idf[:, None] * components.T).astype(np.float32)
        self.centre = x.mean(axis=0) @ self.basis

        weights = np.ones(len(data.labels)) if data.weights is None else data.weights
        weights = weights / np.bincount(data.labels, weights)[data.labels].clip(min=1e-9)
        vectors, classes = self._vectors[data.train.rows], self.setup.classes
        self.linear = LinearClassifier.fit(
            vectors, data.labels, classes, "logistic", self.c, weights / weights.mean()
        )
        return Fitted({})

    def predict(self, items: Items) -> np.ndarray:
        return self.linear(self._vectors[items.rows])

    def recognises(self, items: Items) -> np.ndarray:
        return np.ones(len(items), dtype=bool)
