"""Sparse products on DGL's message-passing operators."""

import os
from functools import cache
from importlib.util import find_spec
from typing import Any
from weakref import WeakKeyDictionary

from torch import Tensor

from gainer_cli.sparse.pattern import Pattern

_blocks: WeakKeyDictionary[Pattern, Any] = WeakKeyDictionary()


@cache
def installed() -> bool:
    return find_spec("dgl") is not None


@cache
def _dgl() -> Any:
    os.environ["DGLBACKEND"] = "pytorch"  # without it, DGL prints to stdout on import
    import dgl

    return dgl


def product(pattern: Pattern, values: Tensor | None, x: Tensor) -> Tensor:
    dgl = _dgl()
    if pattern not in _blocks:
        targets, sources = pattern.shape
        edges = ("csc", (pattern.offsets, pattern.columns, pattern.columns.new_empty(0)))
        _blocks[pattern] = dgl.create_block(edges, sources, targets)
    if values is None:
        return dgl.ops.copy_u_sum(_blocks[pattern], x.contiguous())
    return dgl.ops.u_mul_e_sum(_blocks[pattern], x.contiguous(), values[:, None].contiguous())
