"""Scores nodes with a saved graph model: its own by id, and new ones by their edges."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from scipy import sparse

from gainer_cli.classifier.about import About
from gainer_cli.classifier.torch_scorer import Trained
from gainer_cli.config.user_data import InputSpec
from gainer_cli.datasets.cells import Cells
from gainer_cli.datasets.tables.edges import Edges, read_edges
from gainer_cli.errors import InputError
from gainer_cli.models.base import Items, Model
from gainer_cli.progress import warn
from gainer_cli.runtime.scores import Scores
from gainer_cli.tasks.tag_links import Linking
from gainer_cli.tasks.tag_new_nodes import extend
from gainer_cli.training.targets import target_of

LABELS_SHOWN = 3


@dataclass(frozen=True)
class NodeRows:
    cells: Cells
    spec: InputSpec


@dataclass(frozen=True)
class NodeScorer:
    """New nodes and edges join the graph for one call only."""

    trained: Trained
    about: About
    classes: list[str]
    labels: np.ndarray

    def score(self, nodes: NodeRows, explain: bool = False) -> Scores:
        known = self.about.ids or []
        row_of = {name: row for row, name in enumerate(known)}
        ids = nodes.cells.ids(nodes.spec.id or "", unique=False)
        new = [name for name in dict.fromkeys(ids) if name not in row_of]
        row_of |= {name: len(known) + i for i, name in enumerate(new)}
        items = Items(np.array([row_of[name] for name in ids], dtype=np.int64))
        first_place = {name: place for place, name in reversed(list(enumerate(ids)))}
        arrivals = replace(nodes, cells=nodes.cells.take([first_place[name] for name in new]))
        with self._model_with(arrivals, new) as model:
            scores = model.score(items, explain)
            if not explain:
                return scores
            adjacency = model.setup.parts["graph"].get("adjacency")
            return replace(scores, reasons=self._labels_around(adjacency, items.rows))

    @cached_property
    def _model(self) -> Model:
        return self.trained.model()

    @contextmanager
    def _model_with(self, arrivals: NodeRows, new: list[str]) -> Iterator[Model]:
        cells, spec = arrivals.cells, arrivals.spec
        if not new and not spec.edges:
            yield self._model
            return
        needed = [*spec.text, *spec.features]
        missing = [name for name in needed if name not in cells.columns]
        if new and (missing or not (needed or spec.edges)):
            remedy = f"the column '{missing[0]}'" if missing else "its edges, with --edges"
            raise InputError(
                f"{cells.place(0)}: node '{new[0]}' is not in the model's "
                f"graph. Correct the id, or give {remedy}."
            )
        if new and not spec.edges:
            warn(
                f"{len(new):,} new node(s) are predicted without neighbours. "
                "Name them with --edges."
            )
        ids, no_edges = [*(self.about.ids or []), *new], Edges(np.empty((0, 2), np.int64))
        weight = Linking.read(self.trained.parts["graph"]).weight_column
        with TemporaryDirectory() as folder:
            parts = extend(
                self.trained.config,
                self.trained.parts,
                Path(folder),
                len(new),
                cells.texts(spec.text) if spec.text and new else None,
                cells.numbers(spec.features) if spec.features and new else None,
                read_edges(spec.edges, ids, spec.format, weight) if spec.edges else no_edges,
            )
            yield replace(self.trained, parts=parts).model()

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
