"""Scores nodes with a saved graph model: its own by id, and new ones by their edges."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Protocol

import numpy as np
from scipy import sparse

from gainer_cli.datasets.node_features import MATRICES, NodeTable, is_feature_file
from gainer_cli.errors import InputError
from gainer_cli.graphs.adjacency import Edges
from gainer_cli.models.base import Items, Model
from gainer_cli.progress import warn
from gainer_cli.runtime.columns import Column
from gainer_cli.runtime.rows import Rows
from gainer_cli.runtime.scores import Scores
from gainer_cli.runtime.text_scorer import NEIGHBOURS_SHOWN
from gainer_cli.saved.about import About
from gainer_cli.saved.torch_scorer import TrainedModel
from gainer_cli.tables.cells import Cells, plain_id
from gainer_cli.tables.edges import read_edges
from gainer_cli.tables.specs import InputSpec
from gainer_cli.tasks.tag_links import EdgeReading
from gainer_cli.tasks.tag_new_nodes import with_new_nodes
from gainer_cli.training.targets import target_of

LABELS_SHOWN = 3
EDGES_AT_ONCE = 50_000  # bounds the memory of the features that are gathered for their cosines


@dataclass(frozen=True)
class Arrivals:
    """The texts and numbers of the new nodes, and further edges among the old and the new."""

    texts: Sequence[str] | None
    numbers: np.ndarray | sparse.csr_array | None
    edges: Edges | None


class AskedNodes(Protocol):
    @property
    def ids(self) -> list[str]: ...

    def arrivals(self, places: list[int], ids: list[str], weight: str | None) -> Arrivals:
        """Describe the new nodes, which lie at `places` among those asked for.

        `ids` are those of all nodes, and `weight` is the column that weighed the model's own edges.
        """


@dataclass(frozen=True)
class NodeRows:
    """The nodes that a table asks for. An older model has no `columns`, and reads plain numbers."""

    cells: Cells
    spec: InputSpec
    columns: list[Column] | None = None

    @property
    def ids(self) -> list[str]:
        return self.cells.ids(self.spec.id or "", unique=False)

    def arrivals(self, places: list[int], ids: list[str], weight: str | None) -> Arrivals:
        cells, spec = self.cells.take(places), self.spec
        needed = [*spec.text, *spec.features]
        missing = [name for name in needed if not (name in cells.columns or is_feature_file(name))]
        if places and (missing or not (needed or spec.edges)):
            remedy = f"the column '{missing[0]}'" if missing else "its edges, with --edges"
            remedy = "its features, with --features FILE" if remedy.endswith("(file)'") else remedy
            raise InputError(
                f"{cells.place(0)}: node '{ids[-len(places)]}' is not in the model's "
                f"graph. Correct the id, or give {remedy}."
            )
        if places and not spec.edges:
            warn(
                f"{len(places):,} new node(s) are predicted without neighbours. "
                "Name them with --edges."
            )
        return Arrivals(
            cells.rows(spec.text) if spec.text and places else None,
            self._features(cells, places) if spec.features and places else None,
            read_edges(spec.edges, ids, spec.format, weight) if spec.edges else None,
        )

    def _features(self, new: Cells, places: list[int]) -> np.ndarray | sparse.csr_array:
        names = self.spec.features
        if self.columns is None:
            return new.numbers(names)
        in_matrices = [name for name in names if name.lower().endswith(MATRICES)]
        matrices = NodeTable.of(self.cells, in_matrices, self.ids).matrices
        others = [name for name in names if name not in in_matrices]
        cells = NodeTable.of(new, others, new.ids(self.spec.id or "")).cells
        if len(cells.columns) != len(self.columns):
            raise InputError("Give --features the same kinds of columns and files as `fit` had.")
        cells.require_readable(self.columns, list(cells.columns))
        nodes = NodeTable(cells, [matrix[places] for matrix in matrices])
        return nodes.matrix(self.columns, bool(self.spec.text))


@dataclass(frozen=True)
class NodeScorer:
    """Scores the nodes of a saved graph. New nodes and edges join it for one call only."""

    trained: TrainedModel
    about: About
    classes: list[str]
    labels: np.ndarray
    trims_mail: bool

    def score(self, nodes: AskedNodes, explain: bool = False) -> Scores:
        known, ids = self.about.ids or [], nodes.ids
        row_of = {form: row for row, name in enumerate(known) for form in (plain_id(name), name)}
        new = [name for name in dict.fromkeys(ids) if name not in row_of]
        row_of |= {name: len(known) + i for i, name in enumerate(new)}
        items = Items(np.array([row_of[name] for name in ids], dtype=np.int64))
        first_place = {name: place for place, name in reversed(list(enumerate(ids)))}
        weight = self.trained.parts.graph(EdgeReading).weight_column
        arrivals = nodes.arrivals([first_place[name] for name in new], [*known, *new], weight)
        model = self._model_with(arrivals, len(new))
        scores = model.score(items, explain)
        if not explain:
            return scores
        adjacency, features = model.setup.parts.adjacency(), model.setup.parts.node_features()[0]
        labelled = self.labels.reshape(len(known), -1).min(axis=1) >= 0
        nearest, similarities = most_alike(adjacency, features, items.rows, labelled)
        reasons = self._labels_around(adjacency, items.rows)
        return replace(scores, reasons=reasons, nearest=nearest, similarities=similarities)

    @cached_property
    def _model(self) -> Model:
        return self.trained.model()

    def _model_with(self, arrivals: Arrivals, count: int) -> Model:
        if not count and arrivals.edges is None:
            return self._model
        edges, trained = arrivals.edges or Edges(np.empty((0, 2), np.int64)), self.trained
        rows = Rows.around(arrivals.texts or [])
        texts = list(rows.new_messages() if self.trims_mail else rows) or None
        parts = with_new_nodes(trained.config, trained.parts, count, texts, arrivals.numbers, edges)
        return replace(trained, parts=parts).model()

    def _labels_around(self, adjacency: sparse.csr_array, rows: np.ndarray) -> list[str]:
        known = target_of(self.labels).indicator(self.labels, len(self.classes))
        around = adjacency[rows][:, : len(self.labels)].sign() @ known
        reasons = []
        for row in range(len(rows)):
            counts = around[[row]].toarray()[0].astype(int)
            commonest = [c for c in np.argsort(-counts, kind="stable")[:LABELS_SHOWN] if counts[c]]
            listed = ", ".join(f"{counts[c]} {self.classes[c]}" for c in commonest)
            reasons.append(f"labelled neighbours: {listed or 'none'}")
        return reasons


def most_alike(
    adjacency: sparse.csr_array,
    features: np.ndarray | sparse.csr_array,
    rows: np.ndarray,
    labelled: np.ndarray,
) -> tuple[np.ndarray, np.ndarray]:
    """Return each row's most similar neighbours, padded with −1, and their features' cosines.

    Only the nodes that `labelled` covers count, and the labelled ones come first.
    """
    from sklearn.preprocessing import normalize

    links, unit = adjacency[rows][:, : len(labelled)].tocoo(), normalize(features)
    blocks = np.array_split(np.arange(links.nnz), links.nnz // EDGES_AT_ONCE + 1)
    cosines = np.concatenate(
        [(unit[rows[links.row[b]]] * unit[links.col[b]]).sum(axis=1) for b in blocks]
    )
    order = np.lexsort((links.col, -cosines, ~labelled[links.col], links.row))
    ranks = np.arange(links.nnz) - np.searchsorted(links.row[order], links.row[order])
    kept, ranks = order[ranks < NEIGHBOURS_SHOWN], ranks[ranks < NEIGHBOURS_SHOWN]
    nearest = np.full((len(rows), NEIGHBOURS_SHOWN), -1)
    similarities = np.zeros(nearest.shape)
    nearest[links.row[kept], ranks] = links.col[kept]
    similarities[links.row[kept], ranks] = cosines[kept]
    return nearest, similarities
