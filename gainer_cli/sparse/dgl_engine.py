"""Sparse products on DGL's message-passing operators."""

import os
from functools import cache
from typing import Any
from weakref import WeakKeyDictionary

import torch
from torch import Tensor

from gainer_cli.config.machine import has_dgl
from gainer_cli.progress import warn
from gainer_cli.sparse.pattern import Pattern

_blocks: WeakKeyDictionary[Pattern, dict[bool, Any]] = WeakKeyDictionary()


@cache
def installed() -> bool:
    """And in working order: DGL's builds often fail at import with a torch that they predate."""
    if not has_dgl():
        return False
    try:
        _dgl()
    except (Exception, SystemExit) as error:  # it passes on whatever its loader meets
        cause = str(error).partition("\n")[0]
        warn(f"DGL fails at import ({type(error).__name__}: {cause}), so torch computes alone.")
        return False
    return True


@cache
def _dgl() -> Any:
    os.environ["DGLBACKEND"] = "pytorch"  # without it, DGL prints to stdout on import
    import dgl

    return dgl


def product(pattern: Pattern, values: Tensor | None, x: Tensor) -> Tensor:
    block, ops = _block(pattern, weighted=values is not None), _dgl().ops
    if values is None:
        return ops.copy_u_sum(block, x.contiguous())
    return ops.u_mul_e_sum(block, x.contiguous(), values[:, None].contiguous())


def _block(pattern: Pattern, weighted: bool) -> Any:
    """Edge numbers cost memory, but DGL's weighted sum of one column fails without them."""
    blocks = _blocks.setdefault(pattern, {})
    if weighted not in blocks:
        targets, sources = pattern.shape
        numbers = torch.arange(len(pattern.columns) if weighted else 0, dtype=pattern.columns.dtype)
        edges = ("csc", (pattern.offsets, pattern.columns, numbers))
        blocks[weighted] = _dgl().create_block(edges, sources, targets)
    return blocks[weighted]
