"""eval, the only stage that reads the test labels."""

from pathlib import Path

import numpy as np

from gainer_cli.artifacts.store import Artifact, Draft, Summary
from gainer_cli.datasets.tables import write_table
from gainer_cli.errors import InputError
from gainer_cli.stages.train import loaded_model, predictor_of
from gainer_cli.tasks.task import Task


def evaluate(task: Task, run: Artifact) -> Artifact:
    def build(draft: Draft) -> Summary:
        from gainer_cli.training.metrics import scores

        rows = task.rows.test
        if not len(rows):
            raise InputError("split=all holds no rows back to test. Use split=random.")
        model = loaded_model(task, run)
        items = task.all_items.take(rows)
        answers = predictor_of(task, model, run.summary.get("temperature", 1.0)).answer(items)
        chances = answers.chances
        draft.child("scores").put_fields(answers.scores)
        predicted, all_labels = chances.argmax(1), task.dataset.get("labels")
        labels, classes = all_labels[rows], task.dataset.get("classes")

        draft.put("labels", labels)
        draft.put("predicted", predicted)
        ids, texts = task.dataset.get("ids"), items.texts or [""] * len(rows)
        columns = ["id", "text", "label", "predicted", "confidence"]
        each = zip(rows, texts, labels, predicted, chances.max(1).round(4).tolist(), strict=True)
        with write_table(draft.path / "predictions.csv", columns) as write:
            write(
                [
                    [ids[row] if ids else str(row), text, classes[label], classes[guess], chance]
                    for row, text, label, guess, chance in each
                ]
            )
        _write_class_reports(draft.path, labels, predicted, classes)
        commonest = np.bincount(
            all_labels[task.rows.train] if len(task.rows.train) else labels
        ).argmax()
        majority = scores(labels, np.full_like(labels, commonest))
        return {
            "test": scores(labels, predicted) | task.further_scores(rows, chances),
            "majority": majority,
        }

    # The run's folder name is its key, which covers everything that the model reads.
    settings = {"run": run.path.name, "inference": task.config.inference}
    inputs = {"run": run, "split": task.split, "dataset": task.dataset}
    return task.artifact("eval", task.named(task.config.model.name), build, settings, inputs)


def _write_class_reports(
    folder: Path, labels: np.ndarray, predicted: np.ndarray, classes: list[str]
) -> None:
    from gainer_cli.training.metrics import confusion, per_class

    rows = per_class(labels, predicted, classes)
    with write_table(folder / "per_class.csv", list(rows[0])) as write:
        write([[str(value) for value in row.values()] for row in rows])
    counts = confusion(labels, predicted, len(classes)).toarray()
    with write_table(folder / "confusion.csv", ["true \\ predicted", *classes]) as write:
        write([[name, *map(str, row)] for name, row in zip(classes, counts, strict=True)])
