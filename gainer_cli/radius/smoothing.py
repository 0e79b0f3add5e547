"""Message passing in which each node is read out at its own radius."""

from collections.abc import Callable
from typing import Literal

import torch
from torch import Tensor

from gainer_cli.progress import track
from gainer_cli.sparse import mapped
from gainer_cli.sparse.graph import Graph
from gainer_cli.sparse.matrix import Features

Readout = Literal["last", "mean"]
COLUMN_BLOCK = 256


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


def smooth(graph: Graph, x: Features, radius: Tensor, readout: Readout) -> Tensor:
    """[Â^r(v) X]_v, GAINER's Equation 3 without its weights.

    The columns are independent, so only a block of them is in memory at a time.
    """
    rows, width = x.shape
    step, blocks = graph.preferring_dgl.propagate, mapped.column_blocks(rows, width, COLUMN_BLOCK)
    if isinstance(x, Tensor) and (x.requires_grad or len(blocks) == 1):
        smoothed = [read_out(step, x[:, columns], radius, readout) for columns in blocks]
        return smoothed[0] if len(smoothed) == 1 else torch.cat(smoothed, dim=1)
    source, result = x if isinstance(x, Tensor) else x.to_scipy().tocsc(), mapped.empty(rows, width)

    def take(columns: slice) -> Tensor:
        block = source[:, columns]
        block = block if isinstance(block, Tensor) else torch.from_numpy(block.toarray())
        block = block.contiguous().to(radius.device)
        mapped.release()
        return block

    for columns in track(blocks, "Smoothing"):
        result[:, columns] = read_out(step, take(columns), radius, readout).cpu().numpy()
        mapped.release()
    return torch.from_numpy(result).to(radius.device)
