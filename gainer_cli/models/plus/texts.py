from dataclasses import dataclass, fields
from functools import cached_property

import numpy as np
import torch
from scipy import sparse

from gainer_cli.graphs.nearest import NearestIndex
from gainer_cli.graphs.text_graph import TextGraph, mean_over, text_features
from gainer_cli.models.base import Fitted, Items, Model, Setup, TrainingData
from gainer_cli.models.linear import LinearClassifier
from gainer_cli.models.plus.blend import blend_weights, blended
from gainer_cli.radius.smoothing import smooth
from gainer_cli.sparse.backend import Backend
from gainer_cli.sparse.graph import Graph
from gainer_cli.text.lsa import LSA
from gainer_cli.text.ngrams import Ngrams

# In the order of the class docstring.
EXPERTS = ("smoothed", "own", "ngrams")
PRIOR, DOUBT = (2.0, 2.0, 2.0, 5.0), 1.0
SVM_C = 0.3
# Logistic regression's C is 1 at 20 labels a class and grows with them, up to a limit.
LABELS_AT_UNIT_C, MAX_C = 20, 10
NEIGHBOURS_SHOWN = 3


@dataclass(frozen=True)
class Views:
    """What the experts see of some texts."""

    smoothed: np.ndarray
    own: np.ndarray
    ngrams: sparse.csr_array


class TextPlus(Model):
    """gainer-plus on texts. Four experts' logits are blended on validation data:

    1. logistic regression on the smoothed vector z;
    2. logistic regression on the text's own vector x;
    3. a linear SVM on word and character n-grams;
    4. with `class_names`, how near x and z are to the vector of each class's name.

    Each text j of the graph is smoothed over its own radius, to s_j. Any text, in the graph or
    new, then only receives from its nearest texts there, whose mean radius is r:

        z = (x + r mean_j s_j) / (1 + r), at unit length
    """

    def __init__(self, setup: Setup, *, class_names: bool) -> None:
        super().__init__(setup)
        self.names = setup.parts["class_names"].get("vectors") * class_names
        self.graph = setup.parts["graph"].get_fields(TextGraph)
        self.radius = setup.parts["radii"].get("radius")

    def fit(self, data: TrainingData) -> Fitted:
        self.memory = dict(vars(Ngrams.of(data.train.tokens, pairs=True, pieces=True)))
        views, classes = self._views(data.train), self.setup.classes
        c = float(np.clip(len(data.train) / classes / LABELS_AT_UNIT_C, 1, MAX_C))
        for name in EXPERTS:
            x = getattr(views, name)
            if name == "ngrams":
                expert = LinearClassifier.fit(x, data.labels, classes, "hinge", SVM_C)
            else:
                expert = LinearClassifier.fit(x, data.labels, classes, "logistic", c)
            self.memory |= {f"{name}_{part}": value for part, value in vars(expert).items()}

        weights = data.choices.get("weights", list(PRIOR))
        seen = np.flatnonzero(np.isin(data.validation_labels, data.labels))
        if len(seen):
            logits = self._logits(data.validation.take(seen))
            weights = blend_weights(logits, data.validation_labels[seen], PRIOR, DOUBT)
        self.memory["weights"] = weights
        return Fitted({"weights": weights})

    def predict(self, items: Items) -> np.ndarray:
        return blended(self._logits(items), self.memory["weights"])

    def recognises(self, items: Items) -> np.ndarray:
        """An encoder knows every word."""
        known = items.tokens if self._lsa is None else items.tokens.within(self._ngrams.vocabulary)
        return known.lengths > 0

    def radii(self, items: Items) -> np.ndarray:
        return mean_over(self._locate(items)[1], len(self.radius)) @ self.radius

    def neighbours(self, items: Items) -> list[list[str]]:
        nearest = self._locate(items)[1][:, :NEIGHBOURS_SHOWN]
        return [[self._texts[j] for j in row if j >= 0] for row in nearest.tolist()]

    def _logits(self, items: Items) -> list[np.ndarray]:
        views, memory = self._views(items), self.memory
        learnt = [getattr(views, n) @ memory[f"{n}_weight"] + memory[f"{n}_bias"] for n in EXPERTS]
        return [*learnt, (views.own + views.smoothed) @ self.names.T]

    def _views(self, items: Items) -> Views:
        own, nearest = self._locate(items)
        average = mean_over(nearest, len(self.radius))
        z = average @ self._smoothed
        z *= (average @ self.radius)[:, None]
        z += own
        z /= np.linalg.norm(z, axis=1, keepdims=True).clip(min=1e-6)
        return Views(z, own, self._ngrams.transform(items.tokens))

    def _locate(self, items: Items) -> tuple[np.ndarray, np.ndarray]:
        """Each text's vector, and its nearest texts in the graph, other than itself."""
        vectors = self._lsa(items.tokens) if self._lsa else items.encodings
        own = text_features(np.asarray(vectors), self.graph.centre)
        node = np.searchsorted(self._rows, items.rows).clip(max=len(self._rows) - 1)
        nearest, new = self.graph.nearest[node], self._rows[node] != items.rows
        if new.any():
            nearest[new] = self._index.search(own[new], nearest.shape[1])
        return own, nearest

    @cached_property
    def _smoothed(self) -> np.ndarray:
        config = self.setup.config
        graph = Graph(self.graph.adjacency, Backend(config.engine, config.device))
        x, radius = (
            torch.from_numpy(a).to(config.device) for a in (self.graph.features, self.radius)
        )
        return smooth(graph, x, radius, "mean").cpu().numpy()

    @cached_property
    def _ngrams(self) -> Ngrams:
        return Ngrams(*(self.memory[field.name] for field in fields(Ngrams)))

    @cached_property
    def _lsa(self) -> LSA | None:
        return LSA.read(self.setup.parts["lsa"]) if "lsa" in self.setup.parts else None

    @cached_property
    def _index(self) -> NearestIndex:
        return NearestIndex(self.graph.features, self.graph.centroids)

    @cached_property
    def _rows(self) -> np.ndarray:
        return self.setup.parts["graph"].get("rows")

    @cached_property
    def _texts(self) -> list[str]:
        return self.setup.parts["graph"].get("texts")
