"""gainer-plus's view of the text graph that the earlier stages built."""

from dataclasses import replace
from functools import cached_property

import numpy as np
from scipy import sparse

from gainer_cli.graphs.stored import GraphRows
from gainer_cli.graphs.text_graph import TextGraph
from gainer_cli.graphs.walk import walk_matrix
from gainer_cli.models.base import Items
from gainer_cli.models.parts import Parts
from gainer_cli.runtime.neighbours import Neighbours
from gainer_cli.runtime.ngrams import Ngrams
from gainer_cli.runtime.search import Found
from gainer_cli.runtime.text_scorer import TextViewer, Views
from gainer_cli.text.stored import ClassNames

OUTSIDE = -1


class GraphOfTexts:
    """`own` and `smoothed` are the texts' x and z. Adding `offset` undoes their centring."""

    def __init__(self, parts: Parts) -> None:
        graph, radii = parts.graph(TextGraph), parts.radii()
        assert radii, "the model's config file must declare `needs: {radius: true}`"
        self._parts, self._graph, self._nodes = parts, graph, parts.graph(GraphRows)
        self.rows, self.offset, self.found = self._nodes.rows, graph.offset, graph.nearest
        self.is_sample = bool(self._nodes.left_out)
        self.tokenize = parts.tokenizer()
        self.neighbours = Neighbours(
            graph.index,
            graph.centre,
            parts.smoothed(),
            radii.values.astype(np.uint8),
            self.found.rows.shape[1],
        )

    def __len__(self) -> int:
        return len(self.rows)

    @property
    def texts(self) -> list[str]:
        return self._nodes.texts or []

    @property
    def own(self) -> np.ndarray:
        return self._graph.features

    @cached_property
    def smoothed(self) -> np.ndarray:
        return self.neighbours.smooth(self.own, self.found.rows)

    @cached_property
    def walk(self) -> sparse.csr_array:
        return walk_matrix(self._parts.adjacency())

    def class_names(self) -> ClassNames:
        names = self._parts.class_names()
        return replace(names, vectors=self._graph.directions(names.vectors))

    def cosines(self, directions: np.ndarray) -> np.ndarray:
        """[texts, directions], before centring, and up to one factor."""
        return self.own @ directions.T + self.offset @ directions.T

    def viewer(self, ngrams: Ngrams, genuine: np.ndarray | None) -> TextViewer:
        neighbours = replace(self.neighbours, genuine=genuine)
        return TextViewer(
            self.tokenize, ngrams, neighbours, self._parts.lsa(), blocks=self._graph.blocks
        )

    def nodes_of(self, rows: np.ndarray) -> np.ndarray:
        nodes = np.searchsorted(self.rows, rows).clip(max=len(self) - 1)
        return np.where(self.rows[nodes] == rows, nodes, OUTSIDE)

    def around(self, own: np.ndarray, nodes: np.ndarray) -> Found:
        """A text of the graph has its neighbours there, and is not among them."""
        found, new = Found(self.found.rows[nodes], self.found.cosines[nodes]), nodes == OUTSIDE
        searched = self.neighbours.around(own[new])
        found.rows[new], found.cosines[new] = searched.rows, searched.cosines
        return found

    def views(self, viewer: TextViewer, items: Items) -> Views:
        own = viewer.own(items.tokens, items.encodings)
        nodes = self.nodes_of(items.rows)
        views = viewer.among(items.tokens, own, self.around(own, nodes), nodes)
        return replace(views, encodings=items.encodings)
