"""Finds each class among the unlabelled texts, starting from its name and any examples.

A class is a direction m_c, and its anchor a_c is the sum of its name and its examples. A round

1. scores each text by its cosine to each m_c, and takes the softmax;
2. averages that over each text's neighbours, and sharpens it;
3. moves m_c from a_c toward the mean of its texts, by the share `pull`.

Left to itself this ends at the largest clusters, whether or not they are the classes. So `trust`
measures, without labels, how well the classes follow the graph: how much more often than by chance
neighbours start in one class, unless one class starts with most of the texts. With little trust,
a class stays near its anchor and near the share of the texts that it started with. With much, it
moves freely and the shares are evened out a little.

Cosines are taken before centring. The centre lies inside the largest class, so centring would hand
half of that class to the others.
"""

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.special import softmax

from gainer_cli.limits import require_memory
from gainer_cli.models.plus.experts import Expert
from gainer_cli.models.plus.graph_of_texts import GraphOfTexts
from gainer_cli.runtime.products import unit_rows

ROUNDS = 8
# The deviation of a class's logit over the texts. For MiniLM on intents, that is 20 times a cosine.
LOGIT_SPREAD = 1.2
NAME_IN_EXAMPLES, ANCHOR_IN_TEXTS = 3, 2
LEAST_PULL, MOST_PULL, MOST_PULL_WITH_EXAMPLES = 0.3, 0.7, 0.45
AGREEMENT_RANGE, EXCESS_RANGE = (0.25, 0.7), (0.15, 0.5)
HOLDING_SHARES, EVENING_SHARES = 0.5, 0.5
COPIES_OF_SHARES, TEXTS_FOR_THE_SPREAD = 5, 5000


@dataclass(frozen=True)
class Prototypes:
    """`shares` [texts, classes] is what the last round made of each text."""

    expert: Expert
    shares: np.ndarray | sparse.csr_array


def find_prototypes(
    graph: GraphOfTexts, names: np.ndarray, examples: sparse.csr_array, mix: float
) -> Prototypes:
    """`names` are unit vectors or zero, and `examples` [texts, classes] weighs the labels."""
    sums = examples.T @ unit_rows(graph.own + graph.offset)
    anchors = unit_rows(NAME_IN_EXAMPLES * names + sums)
    labelled = np.diff(examples.indptr) > 0
    sharpness = LOGIT_SPREAD / _spread(graph.own, anchors)

    def expert_of(directions: np.ndarray, bias: np.ndarray | float = 0.0) -> Expert:
        weight = sharpness * directions.T.astype(np.float32)
        return Expert((graph.offset @ weight + bias).astype(np.float32), weight, mix)

    if labelled.all():
        return Prototypes(expert_of(anchors), examples)
    require_memory(
        4 * COPIES_OF_SHARES * len(labelled) * len(names),
        f"Placing {len(labelled):,} texts in {len(names):,} classes",
        "Use fewer unlabelled rows.",
    )
    walk, known = graph.walk, examples[labelled].sign().toarray()
    start, trust = _start(graph, anchors)
    pull = np.interp(
        trust, (0, 1), (LEAST_PULL, MOST_PULL_WITH_EXAMPLES if len(known) else MOST_PULL)
    )
    holding = (1 - trust) * HOLDING_SHARES / (1 + len(known) / len(names))
    held = holding * np.log(start + 1 + start.mean() / 10)

    viewed, expert = (1 - mix) * graph.own + mix * graph.smoothed, expert_of(anchors)
    for _ in range(ROUNDS):
        shares = softmax(viewed @ expert.dense + expert.bias, axis=1)
        shares[labelled] = known
        shares = (walk @ shares) ** 2
        shares /= shares.sum(axis=1, keepdims=True).clip(min=1e-30)
        shares[labelled] = known
        sizes = shares.sum(axis=0)
        sums = shares.T @ graph.own + np.outer(sizes, graph.offset) + ANCHOR_IN_TEXTS * anchors
        directions = unit_rows((1 - pull) * anchors + pull * unit_rows(sums))
        expert = expert_of(directions, held - trust * EVENING_SHARES * np.log1p(sizes))
    return Prototypes(expert, shares)


def _spread(texts: np.ndarray, anchors: np.ndarray) -> float:
    """Return how much a class's lead in cosine varies over the texts."""
    leads = texts[:: len(texts) // TEXTS_FOR_THE_SPREAD + 1] @ (anchors - anchors.mean(axis=0)).T
    return max(float(leads.std(axis=0).mean()), 1e-2)


def _start(graph: GraphOfTexts, anchors: np.ndarray) -> tuple[np.ndarray, float]:
    """Return the number of texts that each class starts with, and the trust in those classes."""
    cosines = graph.cosines(anchors)
    once = graph.walk @ cosines
    sizes = np.bincount((cosines + once + graph.walk @ once).argmax(1), minlength=len(anchors))
    return sizes, _trust(cosines.argmax(1), graph.found.rows, sizes)


def _trust(classes: np.ndarray, nearest: np.ndarray, sizes: np.ndarray) -> float:
    """From 0 to 1. The agreement is Cohen's kappa between a text's class and its neighbours'."""
    by_chance = np.square(np.bincount(classes) / len(classes)).sum()
    same = (classes[nearest] == classes[:, None])[nearest >= 0]
    agreement = (same.sum() / max(len(same), 1) - by_chance) / max(1 - by_chance, 1e-6)
    follows = np.interp(agreement, AGREEMENT_RANGE, (0, 1))
    # Measured from an even share, or two to four balanced classes would all count as too large.
    excess = (sizes.max() - sizes.mean()) / max(sizes.sum() - sizes.mean(), 1)
    return float(follows * np.interp(excess, EXCESS_RANGE, (1, 0)))
