"""What a saved model keeps of the table that it was fitted on, beside what it learnt."""

from dataclasses import dataclass

import numpy as np

from gainer_cli.runtime.record import Record


@dataclass(frozen=True)
class Remembered(Record):
    """A field is None where it does not apply, and in a model from before it was added.

    labels          every row's label, if the model can name a row's neighbours
    files, origins  the names of several files, and [rows, 2] of each row's file and place in it
    descriptions    the classes' descriptions, if the user listed them
    embedded        whether the rows were the user's own embeddings
    learnt          the fingerprints of the labelled texts
    positions       the rows that `labels` and `origins` are of, if the graph holds a sample
    """

    labels: np.ndarray | None = None
    files: list[str] | None = None
    origins: np.ndarray | None = None
    descriptions: list[str] | None = None
    embedded: bool | None = None
    learnt: np.ndarray | None = None
    positions: np.ndarray | None = None
