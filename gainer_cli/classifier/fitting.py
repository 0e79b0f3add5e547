"""`fit`: the five stages to assess a model, the first four again on all labels, and an export."""

import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from statistics import median_low
from typing import Any

import numpy as np

from gainer_cli.classifier.model_folder import check_destination, writing
from gainer_cli.classifier.saving import save_run
from gainer_cli.config.compose import compose
from gainer_cli.config.overrides import parse
from gainer_cli.config.schema import RunConfig, SplitConfig
from gainer_cli.config.workspace import Workspace
from gainer_cli.datasets.dataset import UNLABELLED, Dataset
from gainer_cli.datasets.readers.user_table import some_of, warn_of_similar_labels
from gainer_cli.datasets.splits import groups_of
from gainer_cli.errors import InputError
from gainer_cli.progress import note, track, warn
from gainer_cli.runtime.answering import Answering
from gainer_cli.stages.evaluate import evaluate
from gainer_cli.stages.pipeline import check, folds_of, open_task
from gainer_cli.stages.train import train
from gainer_cli.training.calibration import class_shares, fit_temperature
from gainer_cli.training.metrics import report

DEFAULT_MODEL = "gainer-plus"
HOLDOUT_SHARE = 0.15
MIN_ROWS_FOR_HOLDOUT = 1000
FOLDS, FEWEST_FOLDS = 5, 3


@dataclass(frozen=True)
class Assessment:
    scores: dict[str, Any] | None = None
    choices: dict[str, Any] = field(default_factory=dict)
    temperature: float = 1.0


def fit(
    overrides: Sequence[str],
    workspace: Workspace,
    destination: Path,
    say: Callable[[str], None] = note,
    values: Mapping[str, Any] | None = None,
) -> dict[str, Any]:
    """`values` are the labels as Python was given them, by their text."""
    started = time.perf_counter()
    config = _compose(overrides, workspace)
    check_destination(destination, workspace.outputs)
    check(config)
    dataset = open_task(config, workspace).dataset
    if dataset.cached:  # or else the reader has just warned
        warn_of_similar_labels(dataset.get("classes"))
    typed = parse(overrides)
    split = config.split if "split" in typed else _assessment_split(dataset.get_fields(Dataset))
    assessment = Assessment()
    if split is None:
        warn(
            f"No class has {FEWEST_FOLDS} distinct labelled rows, so none can be held back. "
            "The model is not assessed, and its confidence is not calibrated."
        )
    elif split.name != "all":
        split = replace(split, **_split_settings(typed, config.split))
        assessment = _assess(replace(config, split=split), workspace, say)

    say("Training on all labelled rows")
    task = open_task(replace(config, split=SplitConfig("all")), workspace)
    result = {
        "path": str(destination),
        "task": config.task,
        "model": config.model.name,
        "rows": dataset.summary["rows"],
        "unlabelled": dataset.summary["rows"] - dataset.summary["labelled"],
        "labels": dataset.get("classes"),
        "validation": assessment.scores,
    }
    run = train(task, assessment.choices)
    classes, labels = dataset.get("classes"), dataset.get("labels")
    typed_classes = np.array([values[name] for name in classes]).tolist() if values else None
    prior = class_shares(labels[labels != UNLABELLED], len(classes))
    answering = Answering(classes, prior, assessment.temperature, typed_classes)
    summary = {"model": config.model.name, "validation": assessment.scores}
    with writing(destination, summary) as folder:
        save_run(task, run, answering, overrides, folder)
    return result | {"seconds": round(time.perf_counter() - started, 3)}


def _compose(overrides: Sequence[str], workspace: Workspace) -> RunConfig:
    config = compose([f"model={DEFAULT_MODEL}", *overrides], workspace)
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


def _assess(config: RunConfig, workspace: Workspace, say: Callable[[str], None]) -> Assessment:
    """Scores on the test rows; settings and temperature from the validation rows."""
    folds, parts, choices = folds_of(config), [], []
    method = f"{len(folds)}-fold cross-validation" if folds[1:] else "holdout"
    say(f"Assessing {config.model.name} by {method}")
    for fold in track(folds, "Assessing"):
        task = open_task(fold, workspace)
        run = train(task)
        scored = evaluate(task, run)
        validation = run.get("validation_logits"), run.get("validation_labels")
        parts.append((scored.get("labels"), scored.get("predicted"), *validation))
        choices.append(run.summary["choices"])
    labels, predicted, logits, validation_labels = map(np.concatenate, zip(*parts, strict=True))
    scores = report(labels, predicted, task.dataset.get("classes"))
    if unscored := [row["label"] for row in scores["per_class"] if not row["n"]]:
        warn(
            f"{len(unscored):,} class(es) have too few distinct rows to test on. The model learns "
            f"them, but the scores leave them out: {some_of(unscored)}."
        )
    return Assessment(
        scores | {"method": method},
        {name: _median([each[name] for each in choices]) for name in choices[0]},
        fit_temperature(logits, validation_labels) if len(logits) else 1.0,
    )


def _median(choices: list[Any]) -> Any:
    """Of the folds' choices. Lists are taken place by place."""
    if isinstance(choices[0], list):
        return [median_low(values) for values in zip(*choices, strict=True)]
    return median_low(choices)
