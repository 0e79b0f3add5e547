"""Layers that take sparse input as readily as dense."""

import torch
from torch import Tensor, nn

from gainer_cli.sparse.matrix import Features, SparseMatrix


def dropout_mask(like: Tensor, rate: float) -> Tensor:
    """0 or 1 / (1 − rate). Cutting short draws from 64-bit ones is many times faster on a CPU."""
    bits, kind = (8, torch.int8) if (rate * 2**8) % 1 == 0 else (16, torch.int16)
    words = torch.empty(like.numel() * bits // 64 + 1, dtype=torch.int64, device=like.device)
    draws = words.random_(-(2**63), None).view(kind)[: like.numel()].view(like.shape)
    return draws.ge_(round(rate * 2**bits) - 2 ** (bits - 1)).to(like.dtype).mul_(1 / (1 - rate))


class Dropout(nn.Module):
    """On a sparse matrix, only the stored entries are drawn for, and the result stays sparse."""

    def __init__(self, rate: float) -> None:
        super().__init__()
        self.rate = rate

    def forward(self, x: Features) -> Features:
        if not self.training or self.rate == 0:
            return x
        if isinstance(x, SparseMatrix):
            return x.with_values(x.weights * dropout_mask(x.weights, self.rate))
        return x * dropout_mask(x, self.rate)


class Linear(nn.Module):
    """x W + b, with Glorot-uniform W and b = 0."""

    def __init__(self, in_dim: int, out_dim: int, bias: bool = True) -> None:
        super().__init__()
        self.weight = nn.Parameter(nn.init.xavier_uniform_(torch.empty(in_dim, out_dim)))
        self.bias = nn.Parameter(torch.zeros(out_dim)) if bias else None

    def forward(self, x: Features) -> Tensor:
        if isinstance(x, Tensor):
            # With W stored by columns, a narrow layer's gradient is up to 10 times faster.
            return nn.functional.linear(x, self.weight.T.contiguous(), self.bias)
        return x @ self.weight if self.bias is None else x @ self.weight + self.bias


def mlp(in_dim: int, hidden: int, out_dim: int, dropout: float) -> nn.Sequential:
    """Two layers with dropout before each, or one linear layer if `hidden` is 0."""
    if hidden == 0:
        return nn.Sequential(Dropout(dropout), Linear(in_dim, out_dim))
    first = (Dropout(dropout), Linear(in_dim, hidden), nn.ReLU())
    return nn.Sequential(*first, Dropout(dropout), Linear(hidden, out_dim))
