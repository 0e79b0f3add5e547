"""`fit`: the five stages to assess a model, the first four again on all labels, and an export."""

import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from gainer_cli.artifacts.outputs import in_use
from gainer_cli.classifier import cautions, tuning
from gainer_cli.classifier.assessment import FEWEST_FOLDS, Assessment, assess, assessment_split
from gainer_cli.classifier.calibrating import calibrated, sample_of, shares_answered
from gainer_cli.classifier.graph_facts import graph_facts
from gainer_cli.classifier.model_folder import check_destination, manifest_at, writing
from gainer_cli.classifier.output_files import checked_output
from gainer_cli.classifier.overview import overview
from gainer_cli.classifier.saved_settings import warn_if_it_would_not_open
from gainer_cli.classifier.saving import save_run
from gainer_cli.config.compose import compose
from gainer_cli.config.layers import asked_for
from gainer_cli.config.overrides import parse
from gainer_cli.config.schema import RunConfig, SplitConfig
from gainer_cli.config.workspace import Workspace
from gainer_cli.datasets.dataset import Dataset
from gainer_cli.datasets.spellings import spelling
from gainer_cli.datasets.tables import Output
from gainer_cli.datasets.tags import DEFAULT_SEPARATOR
from gainer_cli.errors import InputError
from gainer_cli.progress import countdown, note, warn
from gainer_cli.runtime.answering import TagAnswering
from gainer_cli.runtime.cores import has_quota, usable_cores
from gainer_cli.stages.pipeline import check, open_task
from gainer_cli.stages.train import loaded_model, predictor_of, train
from gainer_cli.tasks.task import Task

DEFAULT_MODEL = "gainer-plus"


@dataclass(frozen=True)
class FitOptions:
    """`values` are the labels as Python was given them, by their text, and `columns` the tags of
    its 0/1 matrix. `assessed` is handed the assessment, if there is one."""

    say: Callable[[str], None] = note
    values: Mapping[str, Any] | None = None
    report: Output = field(default_factory=Output)
    columns: list[str] | None = None
    assessed: Callable[[Assessment], None] | None = None


def fit(
    overrides: Sequence[str],
    workspace: Workspace,
    destination: Path,
    options: FitOptions | None = None,
) -> dict[str, Any]:
    options = options or FitOptions()
    check_destination(destination, workspace.outputs)
    if data := workspace.user_data:
        options = replace(options, report=checked_output(options.report, data.inputs, destination))
    config = composed(overrides, workspace)
    if has_quota():  # for the libraries that a program loaded before gainer
        threadpool_limits(usable_cores())
    with in_use(workspace.outputs):
        return _fit(config, overrides, workspace, destination, options)


def _fit(
    config: RunConfig,
    overrides: Sequence[str],
    workspace: Workspace,
    destination: Path,
    options: FitOptions,
) -> dict[str, Any]:
    started = time.perf_counter()
    task = on_all_labels(config, workspace)
    dataset = cautions.checked_data(task)
    cautions.require_learnable(task, dataset)
    labelled, copies = int(dataset.labelled.sum()), cautions.near_copies(dataset)
    if dataset.cells and not labelled:
        raise InputError(
            "What --features mean is learnt from labels, and there are none. Leave them out."
        )
    asked = asked_for(parse(overrides), workspace)
    split = _split_for(dataset, config, asked) if labelled else None
    if options.report.file and split is None:
        raise InputError("--report shows held-back rows, and this fit has none. Leave it out.")
    cautions.check_against_encoder(task, dataset.texts or [])
    with countdown(60 * config.tuning.minutes):
        assessed = tuning.for_assessment(config, split) if split else None
        assessment = assess(assessed, workspace, options.say) if assessed else None
        options.say(
            "Training on all labelled rows" if labelled else "Finding the classes in the texts"
        )
        final = tuning.for_saving(task, assessment)
        task, run = final.task, train(final.task, assessment.choices if assessment else {})
    model = loaded_model(task, run)
    predictor = predictor_of(task, model)
    answering = calibrated(
        task, predictor, assessment, tuning.saw_held_back_rows(final, assessment)
    )
    seen = None
    if not labelled:
        items = task.all_items.take(sample_of(task.rows.unlabelled))
        seen = overview(predictor.answer(items), items.texts, dataset.classes)
        answering = replace(answering, prior=[each["share"] for each in seen["classes"]])
    if isinstance(answering, TagAnswering):
        separator = workspace.user_data.tags if workspace.user_data else None
        order = [dataset.classes.index(name) for name in options.columns or ()] or None
        answering = replace(answering, separator=separator or DEFAULT_SEPARATOR, columns=order)
    if options.values:
        given = {spelling(name): value for name, value in options.values.items()}
        values = np.array(
            [options.values.get(name, given.get(spelling(name), name)) for name in dataset.classes]
        )
        answering = replace(answering, values=values.tolist())

    summary = {
        "model": config.model.name,
        "rows": len(dataset.labels),
        "unlabelled": len(dataset.labels) - labelled,
        "validation": assessment.scores if assessment else None,
        "answered": shares_answered(answering),
        **({"tuning": final.verdict.summary()} if final.verdict else {}),
        "graph": graph_facts(task, assessment),
    }
    if assessment and options.assessed:
        options.assessed(assessment)
    replaced = _earlier_model(destination)
    fitted_at = datetime.now(UTC).isoformat(timespec="milliseconds")
    with writing(destination, summary | {"fitted_at": fitted_at}) as folder:
        save_run(task, run, model, answering, overrides, folder)
    if options.report.file and assessment:
        from gainer_cli.classifier.reporting import report_on_fit

        report_on_fit(options.report, task, assessment, answering, options.say)
    return summary | {
        "path": str(destination),
        "task": config.task,
        "labels": dataset.classes,
        "near_copies": copies,
        "overview": seen,
        "replaced": replaced,
        "seconds": round(time.perf_counter() - started, 3),
    }


def composed(overrides: Sequence[str], workspace: Workspace) -> RunConfig:
    config = compose(overrides, workspace, DEFAULT_MODEL)
    if config.model.transductive and config.task != "tag":
        raise InputError(
            f"Model '{config.model.name}' is transductive: it cannot label texts that it was not "
            "trained with. Choose another from `gainer list models`."
        )
    check(config)
    warn_if_it_would_not_open(config.model)
    return config


def on_all_labels(config: RunConfig, workspace: Workspace) -> Task:
    return open_task(replace(config, split=SplitConfig("all")), workspace)


def _split_for(dataset: Dataset, config: RunConfig, asked: dict[str, Any]) -> SplitConfig | None:
    tunes = bool(config.tuning.minutes)
    split = config.split if "split" in asked else assessment_split(dataset, tunes)
    if split is None and dataset.picked is not None:
        warn(
            "The labelled rows were picked by `suggest`, and would misjudge the model. It is not "
            "assessed, and its confidence is not calibrated. Label some rows of `suggest --random`."
        )
    elif split is None:
        warn(
            f"No class has {FEWEST_FOLDS} distinct labelled rows, so none can be held back. "
            "The model is not assessed, and its confidence is not calibrated."
        )
    if split is None or split.name == "all":
        return None
    names = [key.removeprefix("split.") for key in asked if key.startswith("split.")]
    return replace(split, **{name: getattr(config.split, name) for name in names})


def _earlier_model(destination: Path) -> dict[str, Any] | None:
    """Format version 1 did not record its rows."""
    if (manifest := manifest_at(destination)) is None:
        return None
    summary = manifest.get("summary", {})
    scores = summary.get("validation") or {}
    return {
        "labelled": summary["rows"] - summary["unlabelled"] if "rows" in summary else None,
        "bytes": sum(file.get("bytes", 0) for file in manifest["files"].values()),
        "validation": {
            key: scores[key] for key in ("accuracy", "macro_f1", "micro_f1", "n") if key in scores
        }
        if scores
        else None,
    }
