"""The Python API for the nodes of a graph."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.utils.validation import check_is_fitted

from gainer_cli.classifier.life_cycle import Estimator
from gainer_cli.datasets.arrays import untensored
from gainer_cli.datasets.dataset import Dataset
from gainer_cli.datasets.graph_objects import GivenFeatures, GivenGraph, node_ids
from gainer_cli.datasets.own_arrays import ClassWeight, Targets, column_for_each_row, split_columns
from gainer_cli.datasets.own_table import Links
from gainer_cli.datasets.source import FittedColumns
from gainer_cli.errors import InputError
from gainer_cli.progress import warn
from gainer_cli.runtime.classifier import Answer
from gainer_cli.runtime.rows import Rows
from gainer_cli.saved.model import SavedModel
from gainer_cli.saved.node_scorer import Arrivals
from gainer_cli.tasks.tag_links import EdgeReading

JOINING = ("X", "edges", "edge_weight")


class GainerNodeClassifier(Estimator):
    """Classify the nodes of one graph.

    `fit` trains as `gainer fit --edges` does, and `save` writes the same model folder.

    Parameters
    ----------
    model, preset, encoder, seed, overrides, outputs, class_weight : See `GainerClassifier`.
    exact_labels : See `GainerClassifier`.
    directed : If true, an edge passes information only from its source to its target.

    Attributes
    ----------
    classes_, validation_, held_back_, held_back_proba_ : See `GainerClassifier`.
    graph_ : The numbers of nodes, edges and isolated nodes, and how much the edges improve the
        score over the nodes' features alone.
    """

    def __init__(
        self,
        model: str = "gainer-plus",
        *,
        preset: str | None = None,
        encoder: str | None = None,
        seed: int = 0,
        overrides: Sequence[str] = (),
        outputs: str | Path | None = None,
        class_weight: ClassWeight = None,
        directed: bool = False,
        exact_labels: bool = False,
    ) -> None:
        self.model = model
        self.preset = preset
        self.encoder = encoder
        self.seed = seed
        self.overrides = overrides
        self.outputs = outputs
        self.class_weight = class_weight
        self.directed = directed
        self.exact_labels = exact_labels

    def fit(self, graph: Any, y: Any = None, **about: Any) -> Self:
        """Train on `graph`, which is pairs of ids, a SciPy sparse matrix, or a PyG or DGL graph.

        y has a label for each node, or None where the node is unlabelled. The keyword arguments
        are all optional:

        X : A text, or a row of numbers, for each node. Without X, only the structure is used.
        ids : The id by which the pairs refer to each node. By default, nodes count from 0.
        edge_weight : A number for each edge, or the name under which the graph stores the weights.
        groups : Nodes that share a value stay on the same side of every split.
        split : "train", "validation" or "test" for each node. Several columns give several splits.

        A PyG or DGL graph supplies its own X and y. If it has a `train_mask` or a `val_mask`, only
        the labels of the nodes in those masks are read, unless you pass y.
        """
        return self._fit(self._dataset(graph, y, **about))

    def audit(self, graph: Any, y: Any = None, n: int | None = None, **about: Any) -> pd.DataFrame:
        """Return the nodes whose label is probably wrong, as `GainerClassifier.audit` does."""
        return self._audit(self._dataset(graph, y, **about), n)

    def predict(self, nodes: Iterable[Any] | None = None, **options: Any) -> np.ndarray:
        """Return the label of each id in `nodes`, or by default of every fitted node, in order.

        To classify new nodes, pass `X` with a row for each id in `nodes`, and their `edges`, with
        `edge_weight` if they are weighted. New nodes join the graph for this call only. The other
        options are those of `gainer predict`.
        """
        asked, request = self._asked(nodes, options)
        return self._answerer().predict(asked, **request)

    def predict_proba(self, nodes: Iterable[Any] | None = None, **joining: Any) -> np.ndarray:
        """Return the probability of each of `classes_` for each node, shaped [nodes, classes]."""
        asked, request = self._asked(nodes, joining)
        return self._answerer().predict_proba(asked, **request)

    def answer(self, nodes: Iterable[Any] | None = None, **options: Any) -> list[Answer]:
        """Return the fields that `gainer predict` adds to each node, such as its `confidence`."""
        asked, request = self._asked(nodes, options)
        return self._answerer().answer(asked, **request)

    def explain(self, nodes: Iterable[Any] | None = None, **options: Any) -> list[Answer]:
        """Return the fields of `answer`, plus `explanation`, `radius` and `neighbours`."""
        asked, request = self._asked(nodes, options)
        return self._answerer().explain(asked, **request)

    def score(self, nodes: Iterable[Any] | None, y: Any, sample_weight: Any = None) -> float:
        """Return the accuracy on `nodes`, counting only the nodes that have a label in y."""
        return self._accuracy(self._asked(nodes, {})[0], untensored(y), sample_weight)

    @classmethod
    def load(cls, folder: str | Path) -> Self:
        """Load the model from a folder that `save` or `gainer fit --edges` wrote."""
        saved = SavedModel.open(Path(folder))
        if not saved.on_nodes:
            raise InputError(f"{folder} classifies texts. Use GainerClassifier.load.")
        directed = EdgeReading.read(saved.bundle.child("parts/graph")).directed
        return cls._loaded(saved, directed=directed)

    @property
    def graph_(self) -> Any:
        """Return the graph's size and the gain from its edges, or None if they were not saved."""
        return self._saved.manifest["summary"].get("graph")

    def _dataset(
        self,
        graph: Any,
        y: Any,
        *,
        X: Any = None,
        ids: Iterable[Any] | None = None,
        edge_weight: Any = None,
        groups: Iterable[Any] | None = None,
        split: Iterable[Any] | None = None,
    ) -> Dataset:
        given = GivenGraph.of(graph, edge_weight)
        y, X = given.labels() if y is None else y, given.of_nodes.get("x") if X is None else X
        y = y if hasattr(y, "shape") or isinstance(y, str | Mapping) else list(y)
        count = y.shape[0] if hasattr(y, "shape") else len(y)
        features = GivenFeatures(count) if X is None else GivenFeatures.of(X)
        names = node_ids(range(count) if ids is None else ids, "ids")
        for what, size in {"X": features.rows, "ids": len(names), "the graph": given.size}.items():
            if size not in (None, count):
                raise InputError(f"y has {count:,} labels, and {what} has {size:,} nodes.")
        for repeated in (index := pd.Index(names))[index.duplicated()][:1]:
            raise InputError(f"The id '{repeated}' is repeated. Give each node its own.")
        (targets := Targets.of(y, count)).require_classes()
        labelled = np.array([each is not None for each in targets.labels.rows])
        if seen := int((labelled & given.outside_masks(count)).sum()):
            warn(
                f"y labels {seen:,} node(s) outside the graph's train_mask and val_mask, and they "
                "are learnt from too. To test on them, leave y out."
            )
        edges = given.edges(names)
        columns = FittedColumns("label", ("text",) * bool(features.texts), "id", features.names)
        table = replace(
            targets.table(Rows(features.texts or names), columns, self.exact_labels),
            matrix=features.counts_or_numbers(),
            links=Links(names, edges, self.directed, None if edges.weights is None else "weight"),
            groups=column_for_each_row(groups, "groups", count),
            splits=split_columns(split, count),
        )
        return targets.dataset(targets.weighted(table, None, self.class_weight))

    def _asked(self, nodes: Any, options: Mapping[str, Any]) -> tuple[Any, Mapping[str, Any]]:
        check_is_fitted(self)
        about, nodes = self._saved.about, untensored(nodes)
        if getattr(nodes, "dtype", None) == np.bool_ and len(nodes) == len(about.ids or ()):
            nodes = np.array(about.ids, object)[np.asarray(nodes)]
        ids = (about.ids or []) if nodes is None else node_ids(nodes, "nodes")
        X, edges, weights = map(options.get, JOINING)
        features = None if X is None else GivenFeatures.of(X)
        if features and features.rows != len(ids):
            raise InputError(f"X has {features.rows:,} rows. Pass one for each of `nodes`.")
        graph = None if edges is None else GivenGraph.of(edges, weights)
        asked = _GivenNodes(ids, features, graph, about.columns.features)
        return asked, {name: value for name, value in options.items() if name not in JOINING}


@dataclass(frozen=True)
class _GivenNodes:
    """The nodes that Python asks for. `columns` are the numeric ones that the model reads."""

    ids: list[str]
    features: GivenFeatures | None
    graph: GivenGraph | None
    columns: tuple[str, ...]

    def arrivals(self, places: list[int], ids: list[str], weight: str | None) -> Arrivals:
        if places and not (self.features or self.graph):
            raise InputError(
                f"Node '{ids[-len(places)]}' is not in the model's graph. Correct the id, or "
                "describe it with X and edges."
            )
        if places and not self.graph:
            warn(f"{len(places):,} new node(s) are predicted without neighbours. Pass `edges`.")
        edges = self.graph.edges(ids) if self.graph else None
        if edges and edges.weights is not None and not weight:
            raise InputError("The model was fitted without weights of edges. Leave them out.")
        if not (places and self.features):
            return Arrivals(None, None, edges)
        texts, numbers = self.features.texts, self._numbers(self.features)
        return Arrivals(
            texts and [texts[place] for place in places],
            None if numbers is None else numbers[places],
            edges,
        )

    def _numbers(self, features: GivenFeatures) -> np.ndarray | sparse.csr_array | None:
        if features.matrix is None or not (features.names and self.columns):
            return features.matrix
        for name in (name for name in self.columns if name not in features.names):
            raise InputError(f"X needs the numeric column '{name}', which the model reads.")
        return features.matrix[:, list(map(features.names.index, self.columns))]
