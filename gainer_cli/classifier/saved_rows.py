"""What a saved model keeps of the rows that it was fitted on."""

from dataclasses import dataclass

import numpy as np

from gainer_cli.runtime.record import Record


@dataclass(frozen=True)
class SavedRows(Record):
    """A field that the model has no use for, or that its release did not save, is None.

    learnt    the fingerprints of the labelled texts
    labels    of every row, if the model holds the rows' texts or nodes
    files     the names of the files, if there were several
    origins   [rows, 2] of each row's file and its place there
    """

    learnt: np.ndarray | None = None
    labels: np.ndarray | None = None
    files: list[str] | None = None
    origins: np.ndarray | None = None
