"""`audit`: the rows whose label is probably wrong, by what a model that never saw them says."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from scipy.special import expit

from gainer_cli.classifier import cautions
from gainer_cli.classifier.assessment import FEWEST_FOLDS, FOLDS, assess, distinct_rows
from gainer_cli.classifier.fitting import composed, on_all_labels
from gainer_cli.classifier.listing_rows import write_rows
from gainer_cli.classifier.nearby import Nearby
from gainer_cli.classifier.predicting import checked_output
from gainer_cli.config.schema import SplitConfig
from gainer_cli.config.workspace import Workspace
from gainer_cli.datasets.dataset import UNLABELLED, Dataset
from gainer_cli.errors import InputError
from gainer_cli.progress import note
from gainer_cli.runtime.answering import DECIMALS, probabilities
from gainer_cli.runtime.text_scorer import shortened
from gainer_cli.training.metrics import confusion

INNER_VALIDATION, ROWS_FOR_INNER_VALIDATION = 0.1, 1000
BELIEVED_WRONG = 0.9
LOG_ODDS_PER_COSINE = 12
TINY = 1e-30
MIXED_SHARE, FEWEST_MIXED = 0.25, 4


def audit(
    overrides: Sequence[str], workspace: Workspace, count: int | None, output: Path | None
) -> dict[str, Any]:
    data = workspace.user_data
    assert data, "the user's own table is audited"
    output = checked_output(output, [*data.files, *filter(None, [data.classes, data.edges])])
    config = composed(overrides, workspace)
    task = on_all_labels(config, workspace)
    dataset = cautions.checked_data(task)
    cautions.require_learnable(task, dataset)
    assessment = assess(replace(config, split=_folds_for(dataset)), workspace, note)
    rows, scores = assessment.tested.rows, assessment.tested.scores
    chances, given = probabilities(scores.logits, assessment.temperature), dataset.labels[rows]
    predicted, of_given = chances.argmax(axis=1), chances[np.arange(len(rows)), given]
    chances[np.arange(len(rows)), given] = 0
    log_odds = np.log(chances.max(axis=1) + TINY) - np.log(of_given + TINY)
    nearby = Nearby.of(task, dataset)
    if nearby:
        log_odds = (log_odds + LOG_ODDS_PER_COSINE * nearby.gaps[rows]) / 2
    doubt = expit(log_odds) * scores.recognised
    believed = int((doubt >= BELIEVED_WRONG).sum())
    listed = np.lexsort((-log_odds, -doubt))[: believed if count is None else count]

    assert dataset.origins is not None
    labelled, names = dataset.labels != UNLABELLED, np.array(dataset.classes, object)
    added = {
        "suggested": names[chances[listed].argmax(axis=1)].tolist(),
        "doubt": doubt[listed].round(DECIMALS).tolist(),
        "evidence": nearby.quoted(rows[listed]) if nearby else [""] * len(listed),
    }
    write_rows(data, dataset.origins[rows[listed]], dataset.origins[labelled], added, output)
    return {
        "path": str(output) if output else None,
        "checked": len(rows),
        "unchecked": int(labelled.sum()) - len(rows),
        "believed_wrong": believed,
        "listed": len(listed),
        "conflicts": [
            _conflict(dataset, group, data.files) for group in cautions.conflicts(dataset)
        ],
        "mixed_classes": _mixed_classes(given, predicted, dataset.classes),
    }


def _folds_for(dataset: Dataset) -> SplitConfig:
    sizes = distinct_rows(dataset)
    if sizes.max() < FEWEST_FOLDS:
        raise InputError(
            f"No class has {FEWEST_FOLDS} distinct labelled rows, so no label can be checked "
            "against the others. Label more rows first."
        )
    inner = INNER_VALIDATION if sizes.sum() >= ROWS_FOR_INNER_VALIDATION else 0
    return SplitConfig("kfold", folds=min(FOLDS, int(sizes.max())), inner_validation=inner)


def _conflict(dataset: Dataset, rows: list[int], files: Sequence[Path]) -> dict[str, Any]:
    assert dataset.texts and dataset.origins is not None
    copies = [
        {"file": str(files[file]), "row": place + 1, "label": dataset.classes[dataset.labels[row]]}
        for row, (file, place) in zip(rows, dataset.origins[rows].tolist(), strict=True)
    ]
    return {"text": shortened(dataset.texts[rows[0]]), "copies": copies}


def _mixed_classes(
    given: np.ndarray, predicted: np.ndarray, classes: list[str]
) -> list[dict[str, Any]]:
    """If two classes are one, the model guesses, and errs on about as many as the smaller has."""
    counts, sizes = (
        confusion(given, predicted, len(classes)),
        np.bincount(given, minlength=len(classes)),
    )
    both = (counts + counts.T).tocoo()
    shares = both.data / np.minimum(sizes[both.row], sizes[both.col]).clip(min=1) / 2
    mixed = np.flatnonzero(
        (both.row < both.col) & (shares >= MIXED_SHARE) & (both.data >= FEWEST_MIXED)
    )
    return [
        {"labels": [classes[both.row[i]], classes[both.col[i]]], "confused": int(both.data[i])}
        for i in mixed[np.argsort(-shares[mixed], kind="stable")]
    ]
