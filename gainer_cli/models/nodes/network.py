"""The shape of a node network. `models/hosts/` makes a classifier of it for each task."""

from dataclasses import dataclass

import numpy as np
import torch
from scipy import sparse
from torch import Tensor, nn

from gainer_cli.sparse import mapped
from gainer_cli.sparse.graph import Graph
from gainer_cli.sparse.matrix import Features, SparseMatrix, as_features
from gainer_cli.training.loop import ParameterGroup
from gainer_cli.training.targets import label_loss


@dataclass(frozen=True)
class Nodes:
    """`radius` is all zeros unless the model declares that it needs radii."""

    graph: Graph
    x: Features
    radius: Tensor

    @classmethod
    def of(cls, graph: Graph, x: np.ndarray | sparse.sparray, radius: np.ndarray | None) -> "Nodes":
        radius = np.zeros(graph.size, np.int64) if radius is None else radius
        backend = graph.backend
        return cls(graph, as_features(x, backend), torch.from_numpy(radius).to(backend.device))


@dataclass(frozen=True)
class Query:
    """The rows of a network's output that are wanted. None: all, as `nodes` holds just those."""

    nodes: Nodes
    rows: Tensor | None

    def pick(self, output: Tensor) -> Tensor:
        return output if self.rows is None else output.index_select(0, self.rows)


class NodeNetwork(nn.Module):
    """Built as `Network(in_dim, out_dim, **settings)`; `forward(nodes)` gives [nodes, out_dim]."""

    # After `prepare`, a node's output depends on its own row alone, so batches need no graph.
    row_wise = False
    # The network learns a vector for each node, and ignores the nodes' features.
    one_hot = False

    def prepare(self, nodes: Nodes) -> Nodes:
        """Do the work that has no parameters, once for each graph."""
        return nodes

    def loss(self, query: Query, labels: Tensor) -> Tensor:
        return label_loss(query.pick(self(query.nodes)), labels)

    def parameter_groups(self) -> list[ParameterGroup]:
        return [{"params": list(self.parameters())}]

    def query(self, prepared: Nodes, rows: np.ndarray) -> Query:
        index = torch.from_numpy(rows).to(prepared.radius.device, torch.int64)
        if not self.row_wise:
            return Query(prepared, index)
        x = prepared.x
        taken = (
            x[index] if isinstance(x, Tensor) else SparseMatrix.of(x.to_scipy()[rows], x.backend)
        )
        mapped.release()
        return Query(Nodes(prepared.graph, taken, prepared.radius[index]), None)
