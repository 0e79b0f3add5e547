"""Graph attention as one sparse product a head, so no tensor of edges × width ever exists."""

import torch
from torch import Tensor
from torch.nn.functional import leaky_relu

from gainer_cli.sparse.matrix import SparseMatrix

NEGATIVE_SLOPE = 0.2


def attention(
    edges: SparseMatrix, target_score: Tensor, source_score: Tensor, bias: Tensor | None = None
) -> SparseMatrix:
    """α_ij = softmax over j of LeakyReLU(target_i + source_j) + bias_ij, for one head."""
    scores = edges.at_rows(target_score) + edges.at_columns(source_score)
    scores = leaky_relu(scores, NEGATIVE_SLOPE)
    return edges.with_values(edges.row_softmax(scores if bias is None else scores + bias))


def dynamic_attention(
    edges: SparseMatrix, targets: Tensor, sources: Tensor, a: Tensor, bias: Tensor | None = None
) -> SparseMatrix:
    """GATv2's α_ij = softmax over j of a · LeakyReLU(target_i + source_j) + bias_ij.

    It cannot do without a tensor of edges × len(a), so keep `a` short.
    """
    scores = leaky_relu(edges.at_rows(targets) + edges.at_columns(sources), NEGATIVE_SLOPE) @ a
    return edges.with_values(edges.row_softmax(scores if bias is None else scores + bias))


def attend(
    edges: SparseMatrix,
    target_score: Tensor,
    source_score: Tensor,
    messages: Tensor,
    bias: Tensor | None = None,
    dropout: float = 0.0,
) -> Tensor:
    """Σ_j α_ij m_j for several heads, with dropout on α.

    [rows, heads], [columns, heads] and [columns, heads, width] -> [rows, heads, width]
    """
    heads = []
    for target, source, message in zip(
        target_score.unbind(1), source_score.unbind(1), messages.unbind(1), strict=True
    ):
        alpha = attention(edges, target.contiguous(), source.contiguous(), bias)
        if dropout:
            kept = torch.rand_like(alpha.weights) >= dropout
            alpha = alpha.with_values(alpha.weights * kept / (1 - dropout))
        heads.append(alpha @ message)
    return torch.stack(heads, dim=1)
