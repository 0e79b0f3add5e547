"""Graphs as Python holds them. PyG's and DGL's are known by their attributes, and not imported."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from gainer_cli.datasets.arrays import label_names, numbers_in, rows_of, untensored
from gainer_cli.errors import InputError
from gainer_cli.graphs.adjacency import Edges
from gainer_cli.limits import require_memory
from gainer_cli.progress import note
from gainer_cli.runtime.rows import as_text
from gainer_cli.tables.edges import ENDS

# A matrix with no more than this share of entries, none negative, is read as counts of words.
DENSEST_COUNTS = 0.25
FORMS = "Pass pairs of ids, a SciPy sparse matrix, or a PyG or DGL graph."


@dataclass(frozen=True)
class GivenGraph:
    """A graph whose `ends` are [edges, 2] of places among the nodes if `by_place`, or of ids."""

    ends: np.ndarray
    by_place: bool
    weights: Any = None
    size: int | None = None
    of_nodes: Mapping[str, Any] = field(default_factory=dict)

    @classmethod
    def of(cls, graph: Any, weights: Any = None) -> "GivenGraph":
        """`weights` are a number for each edge, or the name under which the graph holds them."""
        graph, own, of_nodes = untensored(graph), None, {}
        if sparse.issparse(graph):
            if graph.shape[0] != graph.shape[1]:
                raise InputError(f"The matrix is {graph.shape}. An adjacency matrix is square.")
            entries = sparse.coo_array(graph, copy=True)
            entries.eliminate_zeros()
            ends, size, of_edges = np.column_stack([entries.row, entries.col]), graph.shape[0], {}
            own = None if (entries.data == 1).all() else entries.data
        elif getattr(graph, "edge_index", None) is not None:
            names = ["x", "y", "train_mask", "val_mask", "edge_weight", weights]
            held = {n: getattr(graph, n, None) for n in names if isinstance(n, str)}
            of_nodes = of_edges = {name: each for name, each in held.items() if each is not None}
            ends, size = np.asarray(untensored(graph.edge_index)).T, graph.num_nodes
            own = held["edge_weight"]
        elif hasattr(graph, "ndata") and getattr(graph, "is_homogeneous", True):
            renamed = {"feat": "x", "label": "y"}
            of_nodes = {renamed.get(name, name): each for name, each in graph.ndata.items()}
            ends, size = np.column_stack(list(map(untensored, graph.edges()))), graph.num_nodes()
            of_edges, own = graph.edata, graph.edata.get("weight")
        else:
            ends, size = _pairs(graph), None
            of_edges = graph if isinstance(graph, pd.DataFrame) else {}
        if weights is None and own is None and (unused := _numbers_on_edges(graph)):
            note(f"The edges count alike. To weigh them, pass edge_weight='{unused[0]}'.")
        if isinstance(weights, str) and weights not in of_edges:
            raise InputError(f"The graph has no '{weights}'. Give edge_weight a number an edge.")
        weights = of_edges[weights] if isinstance(weights, str) else weights
        return cls(ends, size is not None, own if weights is None else weights, size, of_nodes)

    def labels(self) -> Any:
        """Return the graph's own labels. A negative one is none, as is one outside its masks."""
        if "y" not in self.of_nodes:
            raise InputError("Pass y, with a label or None for each node.")
        y = np.asarray(untensored(self.of_nodes["y"]))
        y = y.reshape(len(y), -1)
        if any(mask.ndim > 1 for mask in self._masks):
            raise InputError("The graph has several splits. Pass y, with None for the test nodes.")
        known = ~self.outside_masks(len(y)) & ~(y < 0).any(axis=1)
        return np.where(known[:, None], y, np.array(None))

    def outside_masks(self, nodes: int) -> np.ndarray:
        masks = [mask for mask in self._masks if mask.ndim == 1]
        return ~np.any(masks, axis=0) if masks else np.zeros(nodes, bool)

    @property
    def _masks(self) -> list[np.ndarray]:
        names = (name for name in ("train_mask", "val_mask") if name in self.of_nodes)
        return [np.asarray(untensored(self.of_nodes[name]), bool) for name in names]

    def edges(self, ids: list[str]) -> Edges:
        if self.by_place:
            if max(self.size or 0, self.ends.max(initial=-1) + 1) > len(ids):
                raise InputError(f"The graph has more nodes than the {len(ids):,} that are known.")
            if self.ends.min(initial=0) < 0:
                raise InputError("An edge has a negative end. Number the nodes from 0.")
            places = self.ends
        else:
            numbers, distinct = pd.factorize(self.ends.ravel(), use_na_sentinel=False)
            names = [as_text(each).strip() for each in distinct.tolist()]
            found = pd.Index(ids).get_indexer(names)
            for place in np.flatnonzero(found < 0)[:1]:
                raise InputError(
                    f"An edge leads to '{names[place]}', and there is no such node. Nodes are "
                    "numbered from 0, unless you name them with `ids`."
                )
            places = found[numbers].reshape(-1, 2)
        return Edges(places.astype(np.int64), self._checked_weights())

    def _checked_weights(self) -> np.ndarray | None:
        if self.weights is None:
            return None
        weights = np.asarray(untensored(self.weights), np.float64).ravel()
        if len(weights) != len(self.ends) or not (np.isfinite(weights) & (weights >= 0)).all():
            raise InputError("Each edge needs one weight, a number of 0 or more.")
        return weights


def _numbers_on_edges(graph: Any) -> list[str]:
    """Return the names under which the graph holds one number for each edge."""
    if isinstance(graph, pd.DataFrame):
        ends = _end_columns(graph).columns
        return [str(name) for name in graph.select_dtypes("number") if name not in ends]
    held = getattr(graph, "edata", {"edge_attr": getattr(graph, "edge_attr", None)})
    return [
        name for name, each in held.items() if each is not None and each.shape[1:] in ((), (1,))
    ]


def _end_columns(edges: pd.DataFrame) -> pd.DataFrame:
    return edges[list(ENDS)] if set(ENDS) <= set(edges.columns) else edges.iloc[:, :2]


def _pairs(edges: Any) -> np.ndarray:
    """An array of two rows is read as PyG's `edge_index` is, unless it also has two columns."""
    if isinstance(edges, pd.DataFrame):
        pairs = _end_columns(edges).to_numpy()
    elif isinstance(edges, np.ndarray):
        pairs = edges.T if edges.ndim == 2 and len(edges) == 2 != edges.shape[1] else edges
    elif isinstance(edges, Iterable) and not isinstance(edges, str | bytes):
        pairs = np.array(list(edges), object)
    else:
        raise InputError(f"A {type(edges).__name__} is not a graph. {FORMS}")
    if pairs.size and pairs.shape[1:] != (2,):
        raise InputError(f"The edges are not pairs. {FORMS} Weights go in edge_weight.")
    return np.asarray(pairs).reshape(-1, 2)


def node_ids(given: Any, name: str) -> list[str]:
    ids = [each.strip() for each in label_names(given, name)]
    if "" in ids:
        raise InputError(f"`{name}` has no id at position {ids.index('')}. Give each node one.")
    return ids


@dataclass(frozen=True)
class GivenFeatures:
    """The nodes' texts and numbers. `names` are the matrix's columns, if they had names."""

    rows: int
    texts: list[str] | None = None
    matrix: np.ndarray | sparse.csr_array | None = None
    names: tuple[str, ...] = ()

    @classmethod
    def of(cls, X: Any) -> "GivenFeatures":
        X = untensored(X)
        if sparse.issparse(X):
            if not np.isfinite((matrix := sparse.csr_array(X, dtype=np.float32)).data).all():
                raise InputError("X has a missing or infinite number. Fill it in.")
            return cls(X.shape[0], matrix=matrix)
        if isinstance(X, pd.DataFrame) and len((numeric := X.select_dtypes("number")).columns):
            words = X.drop(columns=numeric.columns)
            if len(words.columns) or all(isinstance(name, str) for name in X.columns):
                numbers_in(numeric, narrowest=1)  # refuses a missing number
                texts = list(rows_of(words, embeddings=False)) if len(words.columns) else None
                return cls(len(X), texts, numeric.to_numpy(np.float64), tuple(map(str, numeric)))
        if (numbers := numbers_in(X, narrowest=1)) is not None:
            return cls(len(numbers), matrix=numbers)
        return cls(len(texts := list(rows_of(X))), texts)

    def counts_or_numbers(self) -> np.ndarray | sparse.csr_array | None:
        """Return counts of words as a sparse matrix, and numbers to standardise as a dense one."""
        x = self.matrix
        if x is None or self.names:
            return x
        if x.min() < 0:
            return dense(x)
        is_counts = sparse.issparse(x) or np.count_nonzero(x) <= DENSEST_COUNTS * x.size
        return sparse.csr_array(x) if is_counts else x


def dense(x: np.ndarray | sparse.csr_array) -> np.ndarray:
    if isinstance(x, np.ndarray):
        return x
    rows, width = x.shape
    require_memory(4 * rows * width, f"Standardising {rows:,} × {width:,} numbers", "Use fewer.")
    return np.asarray(x.toarray())
