"""Names the training rows that a prediction is nearest to, as a person would look them up."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from gainer_cli.datasets.dataset import names_in
from gainer_cli.runtime.answering import DECIMALS, TagAnswering
from gainer_cli.runtime.rows import NO_TAG
from gainer_cli.runtime.scores import Scores
from gainer_cli.saved.model import SavedModel


@dataclass(frozen=True)
class Neighbour:
    """A training row. `position` counts all of them from 0, and `node` those in the graph.

    `names` is None if the row had no label.
    """

    node: int
    position: int
    names: list[str] | None
    similarity: float


@dataclass(frozen=True)
class TrainingRows:
    """What a saved model remembers of the rows that it was fitted on."""

    saved: SavedModel

    def nearest(self, scores: Scores) -> list[list[Neighbour]]:
        labels, classes = self.saved.remembered.labels, self.saved.classes
        if scores.nearest is None or scores.similarities is None or labels is None:
            return [[] for _ in scores.recognised]
        nearest = np.where(scores.recognised[:, None], scores.nearest, -1).tolist()
        similarities = scores.similarities.astype(np.float64).clip(-1, 1).round(DECIMALS).tolist()
        positions = self.saved.remembered.positions

        def neighbour(j: int, alike: float) -> Neighbour:
            names = names_in(labels[j], classes) if labels[j].min() >= 0 else None
            return Neighbour(j, j if positions is None else int(positions[j]), names, alike)

        return [
            [neighbour(j, alike) for j, alike in zip(*row, strict=True) if j >= 0]
            for row in zip(nearest, similarities, strict=True)
        ]

    def columns(self, rows: list[list[Neighbour]]) -> dict[str, list[list[Any]]]:
        """Return a list for each cell, nearest first. Rows count from 1 in each file."""
        ids, answering = self.saved.about.ids, self.saved.answering
        separator = answering.separator if isinstance(answering, TagAnswering) else ""

        files, origins = self.saved.remembered.files, self.saved.remembered.origins

        def origin(each: Neighbour) -> list[int]:
            return [0, each.position] if origins is None else list(origins[each.node])

        fields: dict[str, Callable[[Neighbour], Any]] = {
            "labels": lambda n: "" if n.names is None else separator.join(n.names) or NO_TAG,
            **({"ids": lambda n: ids[n.position]} if ids else {}),
            **({"files": lambda n: files[origin(n)[0]]} if files else {}),
            "rows": lambda n: int(origin(n)[1]) + 1,
            "similarities": lambda n: n.similarity,
        }
        return {
            f"neighbour_{name}": [list(map(field, row)) for row in rows]
            for name, field in fields.items()
        }
