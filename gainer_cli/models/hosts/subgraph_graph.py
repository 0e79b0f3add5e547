"""Classifies documents with a node network on the document-subgraph graph (GAINER §5.3)."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np
import torch
from torch import Tensor, nn

from gainer_cli.graphs.adjacency import attach
from gainer_cli.graphs.stored import GraphRows
from gainer_cli.graphs.subgraph_graph import SubgraphGraph
from gainer_cli.models.base import Items
from gainer_cli.models.hosts.host import Host
from gainer_cli.models.nodes.network import Nodes, Query
from gainer_cli.progress import track
from gainer_cli.sparse.graph import Graph


class DocumentClassifier(Host):
    """Training documents are nodes. A new one joins them through its patterns, with its own radius.

        exact    it joins alone and both ways, and the whole graph is normalised again
        attach   it only receives, which changes no other node, so many can join at once

    Either way, no new document affects another.
    """

    @cached_property
    def corpus(self) -> SubgraphGraph:
        return self.setup.parts.graph(SubgraphGraph)

    @cached_property
    def training_rows(self) -> np.ndarray:
        return self.setup.parts.graph(GraphRows).rows

    @cached_property
    def nodes(self) -> Nodes:
        radius = self.node_radii.values if self.node_radii else None
        return self.network.prepare(Nodes.of(self.graph, self.corpus.features, radius))

    def build(self) -> nn.Module:
        return self.new_network(self.corpus.features.shape[1], self.setup.classes)

    def collate_training(self, items: Items) -> Query:
        return self.network.query(self.nodes, np.searchsorted(self.training_rows, items.rows))

    def collate(self, items: Items) -> Query:
        return self._ask_for_new(self._join(items, mutual=False))

    def logits(self, batch: Query) -> Tensor:
        return batch.pick(self.network(batch.nodes))

    @torch.no_grad()
    def predict(self, items: Items) -> np.ndarray:
        each = [self.logits(self._ask_for_new(nodes)).cpu() for nodes in self._joined(items)]
        return torch.cat([torch.empty(0, self.setup.classes), *each]).numpy()

    def radii(self, items: Items) -> np.ndarray | None:
        if not self.node_radii:
            return None
        each = [nodes.radius[self.graph.size :].cpu() for nodes in self._joined(items)]
        return torch.cat([torch.empty(0, dtype=torch.int64), *each]).numpy()

    def _joined(self, items: Items) -> Iterator[Nodes]:
        if self.setup.config.inference == "attach":
            return (self._join(chunk, mutual=False) for chunk in self._chunks(items))
        places = track(np.arange(len(items))[:, None], "Joining documents")
        return (self._join(items.take(place), mutual=True) for place in places)

    def _join(self, items: Items, mutual: bool) -> Nodes:
        assert items.patterns is not None and items.encodings is not None
        edges, x = self.corpus.edges_of(items.patterns), self.corpus.features_with(items.encodings)
        graph = Graph(attach(self.corpus.adjacency, edges, mutual), self.backend)
        return Nodes.of(graph, x, self.radii_on(graph, x))

    def _ask_for_new(self, nodes: Nodes) -> Query:
        new = np.arange(self.graph.size, nodes.graph.size)
        return self.network.query(self.network.prepare(nodes), new)
