from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class Known:
    """The training nodes and their classes, which guide some radius rules."""

    nodes: np.ndarray
    labels: np.ndarray
