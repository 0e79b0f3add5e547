"""eval, the only stage that reads the test labels."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from gainer_cli.artifacts.store import Artifact, Draft, Summary
from gainer_cli.datasets.dataset import names_in
from gainer_cli.errors import InputError
from gainer_cli.runtime.record import Record
from gainer_cli.runtime.rows import DEFAULT_SEPARATOR, as_cells
from gainer_cli.runtime.scores import Scores
from gainer_cli.stages.train import loaded_model, predictor_of
from gainer_cli.tables.delimited_writing import write_csv
from gainer_cli.tasks.task import Task

if TYPE_CHECKING:
    from gainer_cli.training.targets import Target


@dataclass(frozen=True)
class Evaluation(Record):
    """Of the test rows."""

    labels: np.ndarray
    predicted: np.ndarray
    scores: Scores


def evaluate(task: Task, run: Artifact) -> Artifact:
    def build(draft: Draft) -> Summary:
        from gainer_cli.training.metrics import auc_if_wanted
        from gainer_cli.training.targets import target_of

        rows = task.rows.test
        if not len(rows):
            raise InputError("split=all holds no rows back to test. Use split=random.")
        items, all_labels = task.all_items.take(rows), task.dataset.labels
        answers = predictor_of(task, loaded_model(task, run), run).answer(items)
        labels, classes, target = all_labels[rows], task.dataset.classes, target_of(all_labels)

        Evaluation(labels, answers.given, answers.scores).write(draft)
        ids = task.dataset.ids
        columns = {
            "id": [ids[row] if ids else str(row) for row in rows],
            "text": items.texts or [""] * len(rows),
            "label": [DEFAULT_SEPARATOR.join(names_in(label, classes)) for label in labels],
            **as_cells(answers.columns(classes), DEFAULT_SEPARATOR),
        }
        write_csv(
            draft.path / "predictions.csv", list(columns), zip(*columns.values(), strict=True)
        )
        _write_class_reports(draft.path, target, labels, answers.given, classes)
        training = all_labels[task.rows.train] if len(task.rows.train) else labels
        further = task.further_scores(rows, answers.probabilities) if target.exclusive else {}
        further |= auc_if_wanted(labels, answers.probabilities, task.config.measure)
        return {
            "test": {**target.scores(labels, answers.given), **further},
            "majority": target.scores(labels, target.commonest(training, len(rows))),
        }

    # The run's folder name is its key, which covers everything that the model reads.
    settings = {"run": run.path.name, "inference": task.config.inference}
    inputs = {"run": run, "split": task.stored.split, "dataset": task.stored.dataset}
    return task.artifact("eval", task.named(task.config.model.name), build, settings, inputs)


def _write_class_reports(
    folder: Path, target: "Target", labels: np.ndarray, given: np.ndarray, classes: list[str]
) -> None:
    rows = target.per_class(labels, given, classes)
    write_csv(folder / "per_class.csv", list(rows[0]), [[*row.values()] for row in rows])
    counts = target.confusion(labels, given, len(classes))
    lines = ([name, *counts[[c]].toarray()[0].tolist()] for c, name in enumerate(classes))
    write_csv(folder / "confusion.csv", ["true \\ predicted", *classes], lines)
