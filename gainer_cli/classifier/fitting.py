"""`fit`: the five stages to assess a model, the first four again on all labels, and an export."""

import time
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from statistics import median_low
from typing import Any

import numpy as np

from gainer_cli.classifier.model_folder import check_destination, export
from gainer_cli.config.compose import compose
from gainer_cli.config.overrides import parse
from gainer_cli.config.schema import RunConfig, SplitConfig
from gainer_cli.config.workspace import Workspace
from gainer_cli.datasets.dataset import UNLABELLED, Dataset
from gainer_cli.datasets.splits import groups_of
from gainer_cli.errors import InputError
from gainer_cli.progress import note, track, warn
from gainer_cli.stages.evaluate import evaluate
from gainer_cli.stages.pipeline import check, folds_of, open_task
from gainer_cli.stages.train import train
from gainer_cli.training.calibration import fit_temperature
from gainer_cli.training.metrics import report

DEFAULT_MODEL, DEFAULT_MODELS = "gainer-plus", {"coherence": "sgr"}
HOLDOUT_SHARE = 0.15
MIN_ROWS_FOR_HOLDOUT = 1000
FOLDS, FEWEST_FOLDS = 5, 3


def fit(overrides: Sequence[str], workspace: Workspace, destination: Path) -> dict[str, Any]:
    started = time.perf_counter()
    config = _compose(overrides, workspace)
    check_destination(destination, workspace)
    check(config)
    dataset = open_task(config, workspace).dataset
    typed = parse(overrides)
    split = config.split if "split" in typed else _assessment_split(dataset.get_fields(Dataset))
    if split and split.name != "all":
        split = replace(split, **_split_settings(typed, config.split))
        validation, choices, temperature = _assess(replace(config, split=split), workspace)
    else:
        warn("Too few labelled rows to hold any back, so the model is not assessed or calibrated.")
        validation, choices, temperature = None, {}, 1.0

    note("Training on all labelled rows")
    task = open_task(replace(config, split=SplitConfig("all")), workspace)
    result = {
        "path": str(destination),
        "task": config.task,
        "model": config.model.name,
        "rows": dataset.summary["rows"],
        "unlabelled": dataset.summary["rows"] - dataset.summary["labelled"],
        "labels": dataset.get("classes"),
        "validation": validation,
    }
    export(task, train(task, choices), temperature, validation, destination)
    return result | {"seconds": round(time.perf_counter() - started, 3)}


def _compose(overrides: Sequence[str], workspace: Workspace) -> RunConfig:
    default = DEFAULT_MODELS.get(parse(overrides).get("task", ""), DEFAULT_MODEL)
    config = compose([f"model={default}", *overrides], workspace)
    if config.model.transductive and config.task != "tag":
        raise InputError(
            f"Model '{config.model.name}' is transductive: it cannot label texts that it was not "
            "trained with. Choose another from `gainer list models`."
        )
    return config


def _split_settings(typed: dict[str, Any], composed: SplitConfig) -> dict[str, Any]:
    names = [key.removeprefix("split.") for key in typed if key.startswith("split.")]
    return {name: getattr(composed, name) for name in names}


def _assessment_split(dataset: Dataset) -> SplitConfig | None:
    """A holdout, or folds if a holdout would be too small to trust."""
    labelled = dataset.labels != UNLABELLED
    first_of_group = np.unique(groups_of(dataset)[labelled], return_index=True)[1]
    sizes = np.bincount(dataset.labels[labelled][first_of_group])
    if sizes[sizes > 1].sum() >= MIN_ROWS_FOR_HOLDOUT:
        return SplitConfig("random", validation=HOLDOUT_SHARE, test=HOLDOUT_SHARE)
    folds = min(FOLDS, int(sizes.max()))
    return SplitConfig("kfold", folds=folds) if folds >= FEWEST_FOLDS else None


def _assess(
    config: RunConfig, workspace: Workspace
) -> tuple[dict[str, Any], dict[str, Any], float]:
    """Scores on the test rows; settings and temperature from the validation rows."""
    folds, parts, choices = folds_of(config), [], []
    method = f"{len(folds)}-fold cross-validation" if folds[1:] else "holdout"
    note(f"Assessing {config.model.name} by {method}")
    for fold in track(folds, "Assessing"):
        task = open_task(fold, workspace)
        run = train(task)
        scored = evaluate(task, run)
        validation = run.get("validation_logits"), run.get("validation_labels")
        parts.append((scored.get("labels"), scored.get("predicted"), *validation))
        choices.append(run.summary["choices"])
    labels, predicted, logits, validation_labels = map(np.concatenate, zip(*parts, strict=True))
    return (
        report(labels, predicted, task.dataset.get("classes")) | {"method": method},
        {name: median_low(each[name] for each in choices) for name in choices[0]},
        fit_temperature(logits, validation_labels),
    )
