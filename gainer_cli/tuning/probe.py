"""How well a linear model tells the classes from an encoder's vectors."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from gainer_cli.models.linear import LinearClassifier
from gainer_cli.runtime.neighbours import centred
from gainer_cli.runtime.representation import Blocks
from gainer_cli.text.encoder import Encoder
from gainer_cli.training.targets import target_of
from gainer_cli.tuning.labelled import Labelled

C = 10
SCALES = np.geomspace(0.25, 8, 21)


@dataclass(frozen=True)
class Probed:
    """The loss is at the best temperature. On few rows it is steadier than the accuracy."""

    loss: float
    quality: float


def probe(encoders: Sequence[Encoder], learning: Labelled, held_back: Labelled) -> Probed:
    target = target_of(learning.labels)
    encoded = [each.encode([*learning.texts, *held_back.texts]) for each in encoders]
    vectors = Blocks.of(np.hstack(encoded), [x.shape[1] for x in encoded])(np.hstack(encoded))
    x, held_x = np.split(centred(vectors, vectors[: len(learning)].mean(axis=0)), [len(learning)])
    logits = LinearClassifier.fit(x, learning.labels, learning.classes, "logistic", C)(held_x)
    loss = min(target.loss(scale * logits, held_back.labels)[0].mean() for scale in SCALES)
    return Probed(float(loss), target.quality(logits, held_back.labels))
