"""What gainer-plus's experts learn from: the labelled texts, the class names, and stand-ins."""

from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse

from gainer_cli.models.base import TrainingData
from gainer_cli.models.linear import MANY_CLASSES
from gainer_cli.models.plus.graph_of_texts import OUTSIDE, GraphOfTexts
from gainer_cli.runtime.neighbours import centred
from gainer_cli.runtime.ngrams import Ngrams
from gainer_cli.runtime.scores import margins
from gainer_cli.runtime.text_scorer import TextViewer, Views
from gainer_cli.runtime.tokens import Tokens
from gainer_cli.text.stored import ClassNames
from gainer_cli.training.targets import target_of

MAX_NGRAM_WEIGHTS = 6_000_000  # of each of the three kinds, while they are dense
SMALLEST_CLASS = 5


@dataclass(frozen=True)
class LeftOut:
    """The training rows that a sampled graph lacks. Only the n-grams learn from them."""

    tokens: Tokens
    labels: np.ndarray
    weights: np.ndarray


def within(graph: GraphOfTexts, data: TrainingData) -> tuple[TrainingData, LeftOut | None]:
    outside = graph.is_sample & (graph.nodes_of(data.train.rows) == OUTSIDE)
    if not outside.any():
        return data, None
    kept, others = np.flatnonzero(~outside), np.flatnonzero(outside)
    weights = np.ones(len(outside), np.float32) if data.weights is None else data.weights
    return (
        replace(data, train=data.train.take(kept), labels=data.labels[kept], weights=weights[kept]),
        LeftOut(data.train.tokens.take(others), data.labels[others], weights[others]),
    )


@dataclass(frozen=True)
class Examples:
    """`nodes` are their places in the graph."""

    viewer: TextViewer
    views: Views
    labels: np.ndarray
    weights: np.ndarray
    nodes: np.ndarray
    classes: int
    left_out: LeftOut | None

    @classmethod
    def of(
        cls,
        data: TrainingData,
        graph: GraphOfTexts,
        names: ClassNames,
        left_out: LeftOut | None = None,
    ) -> "Examples":
        classes, named = len(names.texts), np.flatnonzero(names.informative)
        standing, their_classes = _stand_ins(data, graph, names)
        added = [*(graph.texts[node] for node in standing), *(names.texts[c] for c in named)]
        tokens = data.train.tokens.followed_by(Tokens.of(map(graph.tokenize, added)))
        every = tokens.followed_by(left_out.tokens) if left_out else tokens
        # Unlabelled texts may be off-topic, so being near them must not make a text familiar.
        genuine = np.union1d(graph.nodes_of(data.train.rows), standing).astype(np.int32)
        if names.other is not None:
            genuine = np.setdiff1d(
                genuine, graph.nodes_of(data.train.rows[data.labels == names.other])
            )
        most = None if classes > MANY_CLASSES else MAX_NGRAM_WEIGHTS // classes
        ngrams = Ngrams.of(every, True, True, most)
        viewer = graph.viewer(ngrams, genuine if 0 < len(genuine) < len(graph) else None)

        text_length = np.sqrt(1 + graph.offset @ graph.offset)
        as_texts = centred(text_length * names.vectors[named], graph.offset)
        labelled = viewer.own(data.train.tokens, data.train.encodings)
        own = np.vstack([labelled, graph.own[standing], as_texts], dtype=np.float32)
        nodes = np.concatenate([graph.nodes_of(data.train.rows), standing, [OUTSIDE] * len(named)])
        added_labels = target_of(data.labels).of_classes(np.append(their_classes, named), classes)
        nodes, labels = nodes.astype(int), np.concatenate([data.labels, added_labels])
        weights = np.ones(len(labels), np.float32)
        weights[: len(data.labels)] = 1 if data.weights is None else data.weights
        views = viewer.among(tokens, own, graph.around(own, nodes), nodes)
        return cls(viewer, views, labels, weights, nodes, classes, left_out)

    @property
    def lifted_weights(self) -> np.ndarray:
        """A class of one row counts as five, or the bias alone would outvote its own text."""
        if not target_of(self.labels).exclusive:
            return self.weights
        sizes = np.bincount(self.labels, self.weights)
        least = min(SMALLEST_CLASS, np.median(sizes[sizes > 0]))
        return self.weights * np.maximum(least / sizes.clip(min=1), 1)[self.labels]

    def by_class(self) -> sparse.csr_array:
        """[examples, classes] of their weights."""
        places = (np.arange(len(self.labels)), self.labels)
        return sparse.csr_array((self.weights, places), (len(self.labels), self.classes))

    def by_node(self, nodes: int) -> sparse.csr_array:
        """[nodes, classes] of the weights of those that are in the graph."""
        inside = (self.nodes != OUTSIDE) & (self.weights > 0)
        places = (self.nodes[inside], self.labels[inside])
        return sparse.csr_array((self.weights[inside], places), (nodes, self.classes))


def _stand_ins(
    data: TrainingData, graph: GraphOfTexts, names: ClassNames
) -> tuple[np.ndarray, np.ndarray]:
    """Unlabelled texts and their classes, for the classes that have no example while others have.

    A name alone loses to any real example, since texts are nearer to texts than to names. These are
    the surer half of the texts that are nearest to the name and have few labelled neighbours.
    """
    target, nothing = target_of(data.labels), np.empty(0, int)
    sizes = target.indicator(data.labels, len(names.texts)).sum(axis=0)
    new = np.flatnonzero((sizes == 0) & names.informative)
    if not (target.exclusive and len(new) and sizes.any() and len(data.unlabelled)):
        return nothing, nothing
    cosines = graph.cosines(names.vectors)
    cosines += graph.walk @ cosines
    cosines[:, ~names.informative] = cosines.min()
    best, leads = cosines.argmax(1), margins(cosines)
    labelled = ~np.isin(graph.rows, data.unlabelled.rows)
    free = ~labelled & (labelled[graph.found.rows].mean(axis=1) <= labelled.mean() / 2)
    chosen, most = [], int(np.median(sizes[sizes > 0]))
    for name in new:
        won = np.flatnonzero(free & (best == name))
        chosen.append(won[np.argsort(-leads[won], kind="stable")[: min(most, len(won) // 2)]])
    return (nodes := np.concatenate(chosen)), best[nodes]
