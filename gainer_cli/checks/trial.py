"""Sets a model up on a made-up problem, as if that were a user's file."""

import csv
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path

from gainer_cli.artifacts.hashing import hash_value
from gainer_cli.checks.problems import CLASSES, Problem
from gainer_cli.checks.tiny_encoder import write_tiny_encoder
from gainer_cli.config.compose import compose
from gainer_cli.config.overrides import quoted
from gainer_cli.config.schema import ModelConfig
from gainer_cli.config.user_data import UserData
from gainer_cli.config.workspace import Workspace
from gainer_cli.stages.pipeline import check, open_task
from gainer_cli.tasks.task import Task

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
        subject, workspace = self.subject, self._workspace(problem, mislabel)
        if not (encoder := self.folder / "encoder").exists():
            write_tiny_encoder(encoder)
        usual = [*SMALL, *BRIEF, quoted("encoder", str(encoder))]
        overrides = [*subject.names, *usual, *problem.overrides, *subject.overrides, *needed]
        check(config := compose(overrides, workspace))
        return open_task(config, workspace)

    def _workspace(self, problem: Problem, mislabel: Collection[int]) -> Workspace:
        rows = [
            (row, text, "" if row in problem.unlabelled else (row + (row in mislabel)) % CLASSES)
            for row, text in enumerate(problem.texts)
        ]
        table = self._written(".csv", [("id", "text", "label"), *rows])
        data = UserData(table, "label", ("text",))
        if self.subject.task == "tag":
            edges = self._written(".csv", [("source", "target"), *problem.edges])
            data = UserData(table, "label", ("text",), id="id", edges=edges)
        lines = [(word, *vector) for word, vector in (problem.vectors or {}).items()]
        vectors = self._written(".txt", lines, " ") if lines else None
        folders = (self.folder / "outputs", self.folder / "data")
        return Workspace(*folders, None, self.subject.config_dir, vectors, data)

    def _written(self, suffix: str, rows: Sequence[Sequence[object]], separator: str = ",") -> Path:
        """Named by its content, as a task reads its files only when it needs them."""
        path = self.folder / f"{hash_value(rows)[:16]}{suffix}"
        if not path.exists():
            self.folder.mkdir(parents=True, exist_ok=True)
            with path.open("w", newline="", encoding="utf-8") as file:
                csv.writer(file, delimiter=separator, lineterminator="\n").writerows(rows)
        return path
