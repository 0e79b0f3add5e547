"""Sets a model up on a made-up problem, as if that were a user's file."""

from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from gainer_cli.artifacts.hashing import hash_value
from gainer_cli.artifacts.store import Store
from gainer_cli.checks.problems import CLASSES, Problem
from gainer_cli.config.compose import compose
from gainer_cli.config.overrides import quoted
from gainer_cli.config.schema import ModelConfig
from gainer_cli.config.workspace import Workspace
from gainer_cli.datasets.dataset import Dataset
from gainer_cli.datasets.own_table import Links, OwnTable, dataset_of
from gainer_cli.datasets.source import Source
from gainer_cli.datasets.tags import Labels
from gainer_cli.graphs.adjacency import Edges
from gainer_cli.pipeline import check, kind_of, open_task
from gainer_cli.tables.cells import Cells
from gainer_cli.tasks.stored_data import store_dataset
from gainer_cli.tasks.task import Task
from gainer_cli.text.tiny_encoder import write_tiny_encoder

SMALL = (
    *("graph.min_count=1", "graph.tagger=null", "vectors.size=16", "max_radius=4"),
    *("text_head.hidden=32", "text_head.dropout=0.2", "encoder.precision=float32"),
)
BRIEF = (
    *("train.epochs=25", "train.lr=0.01", "train.batch_size=0"),
    *("train.patience=0", "train.validate_every=5"),
)


@dataclass(frozen=True)
class Subject:
    model: str
    task: str
    overrides: tuple[str, ...] = ()
    config_dir: Path | None = None

    @property
    def names(self) -> list[str]:
        return [quoted("model", self.model), f"task={self.task}"]

    @property
    def declared(self) -> ModelConfig:
        workspace = Workspace(config_dir=self.config_dir)
        return compose([*self.names, *self.overrides], workspace).model


@dataclass(frozen=True)
class Trial:
    subject: Subject
    folder: Path

    def on(self, problem: Problem, *needed: str, mislabel: Collection[int] = ()) -> Task:
        """`needed` are the overrides that the check itself stands on."""
        subject, folders = self.subject, (self.folder / "outputs", self.folder / "data")
        workspace = Workspace(*folders, None, subject.config_dir, self._vectors_file(problem))
        if not (encoder := self.folder / "encoder").exists():
            write_tiny_encoder(encoder)
        usual = [*SMALL, *BRIEF, quoted("encoder", str(encoder))]
        overrides = [*subject.names, *usual, *problem.overrides, *subject.overrides, *needed]
        dataset = _dataset(problem, mislabel, with_edges=subject.task == "tag")
        own = store_dataset(dataset, Store(workspace.outputs))
        check(config := compose(overrides, workspace, own=kind_of(own)))
        return open_task(config, workspace, own=own)

    def _vectors_file(self, problem: Problem) -> Path | None:
        """It is named by its content, because a task reads it only when it needs it."""
        if not problem.vectors:
            return None
        lines = [" ".join(map(str, [word, *vector])) for word, vector in problem.vectors.items()]
        self.folder.mkdir(parents=True, exist_ok=True)
        path = self.folder / f"{hash_value(lines)[:16]}.txt"
        path.write_text("\n".join([*lines, ""]), encoding="utf-8")
        return path


def _dataset(problem: Problem, mislabel: Collection[int], with_edges: bool) -> Dataset:
    rows = range(len(problem.texts))
    names = [str((row + (row in mislabel)) % CLASSES) for row in rows]
    labels = Labels([None if row in problem.unlabelled else [names[row]] for row in rows])
    edges = Edges(np.array(problem.edges, np.int64).reshape(-1, 2))
    links = Links(list(map(str, rows)), edges, False, None) if with_edges else None
    others = Cells.of_argument("problem", len(rows), {})
    return dataset_of(OwnTable(Source(), labels, list(problem.texts), others, links=links))
