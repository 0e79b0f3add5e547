"""Trains TF-IDF + SVM on the texts that a saved model holds, to compare the two on new rows."""

import numpy as np

from gainer_cli.artifacts.atomic import temporary_folder
from gainer_cli.config.workspace import Workspace
from gainer_cli.datasets.copies import near_copy_groups
from gainer_cli.datasets.dataset import Dataset
from gainer_cli.fitting.config import FitConfig
from gainer_cli.fitting.fit import BASELINE, fit
from gainer_cli.reports.answered_rows import AnsweredRows
from gainer_cli.saved.model import SavedModel
from gainer_cli.training.score_types import ScoreReport


def baseline_for(saved: SavedModel, judged: AnsweredRows) -> ScoreReport | str:
    """Return the baseline's scores on the judged rows, or the reason for having none."""
    texts, labels = saved.texts(), saved.remembered.labels
    held = Dataset(labels, saved.classes) if texts and labels is not None else None
    if not (texts and held) or np.count_nonzero(held.class_sizes) < 2:
        return "cannot be trained here, as the model holds no labelled texts (see keep_texts)"
    rows, used = np.flatnonzero(held.labelled), np.flatnonzero(held.class_sizes)
    texts, labels = [texts[row] for row in rows], held.labels[rows].astype(np.int64)
    labels = labels[:, used] if labels.ndim == 2 else np.searchsorted(used, labels)
    dataset = Dataset(
        labels, [saved.classes[c] for c in used], texts, None, near_copy_groups(texts)
    )
    with temporary_folder() as outputs:
        svm = fit(
            dataset, FitConfig.of([f"model={BASELINE}"], Workspace(outputs), quiet=True)
        ).model
    given, renumbered = svm.predictor.answer(judged.texts).given, np.zeros_like(judged.given)
    if given.ndim == 2:
        renumbered[:, used] = given
    return judged.report(renumbered if given.ndim == 2 else used[given], 0)
