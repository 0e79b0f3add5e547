"""The checks themselves. Each takes a `Trial`, and raises AssertionError with what went wrong."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from gainer_cli.artifacts.store import Artifact
from gainer_cli.checks import problems
from gainer_cli.checks.subject import Subject, Trial
from gainer_cli.models.base import Model
from gainer_cli.runtime.scores import Scores
from gainer_cli.stages.evaluate import evaluate
from gainer_cli.stages.train import loaded_model, setup_of, train
from gainer_cli.stages.validation import VALIDATION
from gainer_cli.tasks.task import Task

# Guessing gives a third.
FLOOR = 0.8


def learns_separate_classes(trial: Trial) -> None:
    trained = _on_planted(trial)
    _require_accuracy(trained.task, trained.run, "each class has its own words and edges")


def predicts_the_same_once_loaded(trial: Trial) -> None:
    trained = _on_planted(trial)
    task, before_saving = trained.task, Scores.read(trained.run.child(VALIDATION)).logits
    logits = trained.model.predict(task.all_items.take(task.rows.validation))
    _require_close(logits, before_saving, 1e-4, "Saving and loading changed the logits")


def gives_finite_logits(trial: Trial) -> None:
    """Also for an empty text, an unknown word and an isolated node."""
    trained = _on_planted(trial)
    _require_finite(trained.model.predict(trained.task.all_items), len(trained.task.all_items))


def answers_a_new_text_alone_as_in_a_batch(trial: Trial) -> None:
    trained = _on_planted(trial)
    task, model = trained.task, trained.model
    to_items = task.new_items(task.config, setup_of(task).parts)
    known = task.all_items.take(task.rows.validation[:3]).texts
    texts = [*known, *problems.STRANGE_TEXTS]
    together = model.predict(to_items(texts))
    _require_finite(together, len(texts))
    alone = np.vstack([model.predict(to_items([text])) for text in texts])
    _require_close(alone, together, 1e-3, "A text's logits depend on the others in its batch")
    as_rows = Scores.read(trained.run.child(VALIDATION)).logits[:3]
    # Encodings are kept in half precision, and a last digit may round the other way.
    _require_close(alone[:3], as_rows, 1e-2, "A new text's logits differ from its row's")


def trains_without_edges_or_validation_rows(trial: Trial) -> None:
    """The last step of `gainer fit` has no validation rows."""
    task = trial.on(problems.unlinked(), "train.epochs=2", "split=all")
    _require_finite(loaded_model(task, train(task)).predict(task.all_items), len(task.all_items))


def never_sees_a_test_label(trial: Trial) -> None:
    # A stratified split would move with the labels.
    needed = (problems.planted(trial.subject.task), "train.epochs=2", "split.stratified=false")
    task = trial.on(*needed)
    relabelled = trial.on(*needed, mislabel=task.rows.test.tolist())
    changed = np.flatnonzero(relabelled.dataset.labels != task.dataset.labels)
    assert changed.tolist() == task.rows.test.tolist() == relabelled.rows.test.tolist()
    if learnt(relabelled) != learnt(task):
        raise AssertionError(
            "Other test labels gave another model. It reads them, or draws random numbers that "
            "do not follow `setup.config.seed`."
        )


def learns_from_the_graph_alone(trial: Trial) -> None:
    task = trial.on(problems.ONLY_THE_GRAPH_TELLS[trial.subject.declared.graph]())
    _require_accuracy(task, train(task), "only the graph tells the class")


CONDITIONS = {
    condition.__name__: condition
    for condition in (
        learns_separate_classes,
        predicts_the_same_once_loaded,
        gives_finite_logits,
        answers_a_new_text_alone_as_in_a_batch,
        trains_without_edges_or_validation_rows,
        never_sees_a_test_label,
        learns_from_the_graph_alone,
    )
}


def applies(name: str, subject: Subject) -> bool:
    model = subject.declared
    only_where = {
        answers_a_new_text_alone_as_in_a_batch: not model.transductive,
        learns_from_the_graph_alone: model.graph in problems.ONLY_THE_GRAPH_TELLS,
    }
    return only_where.get(CONDITIONS[name], True)


def learnt(task: Task) -> tuple[str, list[list[float]]]:
    """The checksum of all that training wrote, and the logits of every row."""
    run = train(task)
    return run.digest, loaded_model(task, run).predict(task.all_items).tolist()


@dataclass(frozen=True)
class _Trained:
    task: Task
    run: Artifact
    model: Model


@lru_cache(maxsize=1)
def _on_planted(trial: Trial) -> _Trained:
    task = trial.on(problems.planted(trial.subject.task))
    run = train(task)
    return _Trained(task, run, loaded_model(task, run))


def _require_accuracy(task: Task, run: Artifact, where: str) -> None:
    if (accuracy := evaluate(task, run).summary["test"]["accuracy"]) <= FLOOR:
        raise AssertionError(f"Accuracy is {accuracy:.0%}, not over {FLOOR:.0%}, where {where}.")


def _require_finite(logits: np.ndarray, rows: int) -> None:
    if logits.shape != (shape := (rows, problems.CLASSES)):
        raise AssertionError(f"The logits have the shape {logits.shape}, not {shape}.")
    if not np.isfinite(logits).all():
        raise AssertionError("Some logits are not finite.")


def _require_close(found: np.ndarray, expected: np.ndarray, tolerance: float, message: str) -> None:
    np.testing.assert_allclose(found, expected, atol=tolerance, equal_nan=False, err_msg=message)
