"""Rows that come as the user's own embeddings. Each stands among texts as a text of one word."""

import numpy as np

from gainer_cli.datasets.copies import numbered

WORD = "embedding"


def stand_in_texts(embeddings: np.ndarray) -> list[str]:
    """A row of zeros is an empty text."""
    return [WORD if filled else "" for filled in np.count_nonzero(embeddings, axis=1).tolist()]


def equal_rows(embeddings: np.ndarray) -> np.ndarray:
    return numbered(row.tobytes() for row in embeddings)
