"""`--report`: gathers a model's answers and a baseline's, and has the page written."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from gainer_cli.classifier.assessment import Assessment, assess
from gainer_cli.classifier.fitting import composed
from gainer_cli.classifier.saved_model import SavedModel
from gainer_cli.datasets.dataset import Dataset
from gainer_cli.datasets.tables import Output
from gainer_cli.datasets.tables.destination import destination
from gainer_cli.reports.model_page import AnsweredRows, model_page
from gainer_cli.runtime.answering import Answering, Request
from gainer_cli.tasks.task import Task

BASELINE = "tfidf-svm"


def report_on_fit(
    path: Output,
    task: Task,
    assessment: Assessment,
    answering: Answering,
    say: Callable[[str], None],
) -> None:
    dataset, tested, data = task.dataset, assessment.tested, task.workspace.user_data
    assert data, "a model is fitted on the user's own table"
    answers, texts = answering(tested.scores, Request()), dataset.texts or dataset.ids or []
    baseline: dict[str, Any] | str = "is left out, as it cannot read edges or other columns"
    if not (data.edges or data.features):
        config = composed([f"model={BASELINE}", f"seed={task.config.seed}"], task.workspace)
        baseline = assess(replace(config, split=assessment.split), task.workspace, say).scores
    files = ", ".join(file.name for file in data.files)
    judged = AnsweredRows(
        f"{task.config.model.name} on {files}",
        f"Each row was scored by a model that did not train on it ({assessment.scores['method']}). "
        "The saved model then learnt from all the labels.",
        answering.classes,
        [texts[row] for row in tested.rows],
        dataset.labels[tested.rows],
        answers.given,
        answers.claims(),
    )
    write_page(path, judged, baseline)


def baseline_for(saved: SavedModel, judged: AnsweredRows) -> dict[str, Any] | str:
    """TF-IDF + SVM learns from the texts that the model holds, with the labels that they had."""
    from gainer_cli.classifier.estimator import GainerClassifier

    texts, labels = saved.texts() or [], np.asarray(saved.remembered.labels)
    kept = texts and saved.remembered.labels is not None
    rows = np.flatnonzero(Dataset(labels, saved.classes).labelled if kept else [])
    if len(rows) < 2 or not np.ptp(labels[rows], axis=0).any():
        return "cannot be trained here, as the model holds no labelled texts (see keep_texts)"
    svm = GainerClassifier(BASELINE).fit([texts[row] for row in rows], labels[rows])
    given = svm.predict(judged.texts)
    if given.ndim == 2:
        given = np.pad(given, ((0, 0), (0, len(judged.classes) - given.shape[1])))
    return judged.report(given)


def write_page(output: Output, judged: AnsweredRows, baseline: dict[str, Any] | str) -> None:
    assert output.file, "a page is written to a file"
    page = model_page(judged, baseline)
    with destination(output.file, output.stamp) as stream:
        stream.write(page.encode(errors="replace"))
