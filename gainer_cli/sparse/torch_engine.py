"""Sparse products on torch alone, for CPU and CUDA.

A CSR product is a weighted sum of looked-up rows, which is what `embedding_bag` computes,
several times faster than `torch.sparse.mm`. The backward pass reuses a cached transpose.
"""

import warnings
from typing import Any

import torch
from torch import Tensor

from gainer_cli.sparse.pattern import Pattern

# Narrow column blocks keep the looked-up rows in the processor's cache. Copying them out pays
# only if each row is looked up many times.
PRODUCT_BLOCK, SAMPLED_BLOCK, MANY_LOOK_UPS = 64, 128, 24


def product(pattern: Pattern, values: Tensor | None, x: Tensor) -> Tensor:
    if not torch.is_grad_enabled():
        return _multiply(pattern, values, x)
    return _Product.apply(pattern, values, x)  # type: ignore[no-untyped-call]


def _multiply(pattern: Pattern, values: Tensor | None, x: Tensor) -> Tensor:
    if x.shape[1] >= 2 * PRODUCT_BLOCK and len(pattern.columns) >= MANY_LOOK_UPS * len(x):
        return torch.cat([_multiply(pattern, values, b) for b in x.split(PRODUCT_BLOCK, 1)], 1)
    # On a small graph, the checks in `torch.nn.functional` take half as long as the product.
    return torch.embedding_bag(
        x.detach().contiguous(),
        pattern.columns,
        pattern.offsets,
        per_sample_weights=None if values is None else values.detach().contiguous(),
        include_last_offset=True,
    )[0]


def _sampled_dot(pattern: Pattern, left: Tensor, right: Tensor) -> Tensor:
    """left[i] · right[j] for each entry (i, j)."""
    with warnings.catch_warnings(action="ignore", category=UserWarning):
        zeros = left.new_zeros(len(pattern.columns))
        dots = torch.sparse_csr_tensor(pattern.offsets, pattern.columns, zeros, pattern.shape)
    for a, b in zip(left.split(SAMPLED_BLOCK, 1), right.split(SAMPLED_BLOCK, 1), strict=True):
        dots = torch.sparse.sampled_addmm(dots, a.contiguous(), b.contiguous().T)
    return dots.values()


class _Product(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, pattern: Pattern, values: Tensor | None, x: Tensor) -> Tensor:
        ctx.pattern = pattern
        ctx.save_for_backward(values, x if ctx.needs_input_grad[1] else None)
        return _multiply(pattern, values, x)

    @staticmethod
    def backward(ctx: Any, grad: Tensor) -> tuple[None, Tensor | None, Tensor | None]:
        values, x = ctx.saved_tensors
        values_grad = x_grad = None
        if ctx.needs_input_grad[1]:
            values_grad = _sampled_dot(ctx.pattern, grad, x)
        if ctx.needs_input_grad[2]:
            flipped, order = ctx.pattern.transposed
            reordered = None if values is None else values.index_select(0, order)
            x_grad = _multiply(flipped, reordered, grad)
        return None, values_grad, x_grad
