"""A model's answers for labelled rows, from which its scores and its report are drawn."""

from dataclasses import dataclass

import numpy as np

from gainer_cli.training.score_types import OfLevel, ScoreReport
from gainer_cli.training.targets import Target, target_of


@dataclass(frozen=True)
class AnsweredRows:
    """`method` says where the answers come from.

    `claims` are three arrays: a row, a class or tag that was given to it, and the confidence.
    """

    title: str
    method: str
    classes: list[str]
    texts: list[str]
    labels: np.ndarray
    given: np.ndarray
    claims: tuple[np.ndarray, ...]
    levels: list[OfLevel] | None = None

    @property
    def target(self) -> Target:
        return target_of(self.labels)

    def report(self, given: np.ndarray, pairs: int) -> ScoreReport:
        """Score these or another model's answers, and list the `pairs` commonest confusions."""
        return self.target.report(self.labels, given, self.classes, pairs)
