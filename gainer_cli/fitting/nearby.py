"""Finds what the nearest labelled texts say about each row's label."""

from dataclasses import dataclass

import numpy as np

from gainer_cli.datasets.dataset import Dataset
from gainer_cli.fitting.cautions import label_at
from gainer_cli.graphs.nearest import build_index, search_all
from gainer_cli.graphs.text_graph import TextGraph
from gainer_cli.runtime.search import Found
from gainer_cli.runtime.text_scorer import NEIGHBOURS_SHOWN, shortened
from gainer_cli.tasks.task import Task


@dataclass(frozen=True)
class Nearby:
    """Holds the `nearest` labelled rows of each row of the data set.

    `gaps` is the cosine by which they are nearer, on average, than the nearest of its own class.
    """

    dataset: Dataset
    nearest: np.ndarray
    gaps: np.ndarray

    @classmethod
    def of(cls, task: Task, dataset: Dataset) -> "Nearby | None":
        if task.config.model.graph != "text":
            return None
        vectors, rows = TextGraph.open(task.graph).features, len(dataset.labels)
        nearest, gaps = np.full((rows, NEIGHBOURS_SHOWN), -1), np.zeros(rows)
        cosines, labelled = np.zeros(nearest.shape), np.flatnonzero(dataset.labelled)
        found = _among_themselves(vectors[labelled])
        nearest[labelled] = np.append(labelled, -1)[found.rows]
        cosines[labelled] = found.cosines
        for label in np.unique(dataset.labels[labelled]) if dataset.labels.ndim == 1 else ():
            members = np.flatnonzero(dataset.labels == label)
            others = min(len(members) - 1, NEIGHBOURS_SHOWN)
            apart = cosines[members] - _among_themselves(vectors[members]).cosines
            gaps[members] = apart[:, :others].sum(axis=1) / max(others, 1)
        return cls(dataset, nearest, gaps)

    def listed(self, rows: np.ndarray) -> list[list[int]]:
        return [[j for j in row if j >= 0] for row in self.nearest[rows].tolist()]

    def quoted(self, rows: np.ndarray) -> list[str]:
        texts = self.dataset.texts or []
        return [
            " | ".join(f"{label_at(self.dataset, j)}: {shortened(texts[j])}" for j in row)
            for row in self.listed(rows)
        ]


def _among_themselves(vectors: np.ndarray) -> Found:
    found = search_all(build_index(vectors), vectors, NEIGHBOURS_SHOWN + 1)
    return found.without(np.arange(len(vectors)))
