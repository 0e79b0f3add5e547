"""Where gainer-plus treats tags otherwise than classes that exclude each other."""

from dataclasses import replace

import numpy as np

from gainer_cli.models.plus.graph_of_texts import GraphOfTexts
from gainer_cli.runtime.text_scorer import Weights

# Each tag is learnt against the rest, so the experts that divide the texts among classes are out.
PRIOR_SHARES = {"smoothed": 0.15, "own": 0.35, "ngrams": 1.5, "names": 0.5}
LOGISTIC_C = 10
STANDS_OUT_AT, LOGITS_PER_DEVIATION = 1.25, 3


def with_named_tags(
    weights: Weights, graph: GraphOfTexts, names: np.ndarray, new: np.ndarray
) -> Weights:
    """A tag without examples goes to the texts that are unusually near its name, by 1.25 standard
    deviations over the graph's texts. That is about a tenth of them."""
    toward = (names - names.mean(axis=0))[new].T
    cosines = (graph.own + graph.smoothed) @ toward
    slope = LOGITS_PER_DEVIATION / cosines.std(axis=0).clip(min=1e-6)
    changed = {name: array.copy() for name, array in vars(weights).items()}
    changed["own"][:, new] = changed["smoothed"][:, new] = slope * toward
    changed["ngrams"][:, new] = 0
    changed["bias"][new] = -slope * cosines.mean(axis=0) - LOGITS_PER_DEVIATION * STANDS_OUT_AT
    return replace(weights, **changed)
