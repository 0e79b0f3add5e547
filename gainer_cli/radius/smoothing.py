"""Message passing in which each node is read out at its own radius."""

from collections.abc import Callable
from typing import Literal

import torch
from torch import Tensor

from gainer_cli.sparse.graph import Graph

Readout = Literal["last", "mean"]


def share_of_hop(hop: int, radius: Tensor, readout: Readout) -> Tensor:
    """How much of its state after `hop` steps each node's result holds, as [nodes, 1]."""
    share = (radius == hop).float() if readout == "last" else (radius >= hop) / (radius + 1)
    return share[:, None]


def read_out(
    step: Callable[[Tensor], Tensor], x: Tensor, radius: Tensor, readout: Readout
) -> Tensor:
    """Repeat `step`. Node v gets its row after r(v) steps, or the mean over steps 0 to r(v).

    Every node keeps running past its radius, because its neighbours still need its messages.
    """
    result = share_of_hop(0, radius, readout) * x
    for hop in range(1, int(radius.max()) + 1):
        x = step(x)
        result.addcmul_(share_of_hop(hop, radius, readout), x)
    return result


def smooth(graph: Graph, x: Tensor, radius: Tensor, readout: Readout) -> Tensor:
    """[Â^r(v) X]_v, GAINER's Equation 3 without its weights."""
    blocks = x.split(256, dim=1)
    smoothed = [read_out(graph.for_gainer.propagate, block, radius, readout) for block in blocks]
    return smoothed[0] if len(smoothed) == 1 else torch.cat(smoothed, dim=1)
