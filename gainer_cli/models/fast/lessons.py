"""What the fast model learns from: the labels, the teacher's answers, and the class names."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from gainer_cli.models.base import TrainingData
from gainer_cli.text.stored import Teaching
from gainer_cli.training.targets import target_of

TAUGHT_WEIGHT = 0.5
SMALLEST_CLASS = 5


@dataclass(frozen=True)
class Lessons:
    """`shares` are [texts, classes], from 0 to 1.

    The first `genuine` texts are known to belong to a class. With no label at all, all count so.
    """

    texts: list[str]
    shares: sparse.csr_array
    weights: np.ndarray
    genuine: int

    @classmethod
    def of(cls, data: TrainingData, teaching: Teaching, with_names: bool) -> "Lessons":
        classes = len(teaching.names)
        labelled = target_of(data.labels).indicator(data.labels, classes)
        named = [c for c, name in enumerate(teaching.names) if name and with_names]
        weights = np.ones(len(data.labels)) if data.weights is None else data.weights
        taught = (
            np.empty((0, classes)) if teaching.probabilities is None else teaching.probabilities
        )
        texts = [*data.train.texts, *(teaching.names[c] for c in named), *data.unlabelled.texts]
        of_names = sparse.eye_array(classes, format="csr")[named]
        parts = [labelled, of_names, sparse.csr_array(taught)]
        shares = sparse.csr_array(sparse.vstack(parts), dtype=np.float32)
        weights = np.concatenate([weights, np.ones(len(named)), [TAUGHT_WEIGHT] * len(taught)])
        if target_of(data.labels).exclusive:
            sizes = weights @ shares
            least = min(SMALLEST_CLASS, np.median(sizes[sizes > 0]))
            # A class of one row counts as five, or the bias alone would outvote its own text.
            weights = weights * (shares @ np.maximum(least / sizes.clip(min=1), 1))
        kept = np.flatnonzero(weights)
        genuine = (
            int((kept < len(data.labels) + len(named)).sum()) if len(data.labels) else len(kept)
        )
        return cls([texts[row] for row in kept.tolist()], shares[kept], weights[kept], genuine)
