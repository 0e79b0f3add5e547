"""The one way to fit: five stages assess the model, and four more train it on all the labels."""

import time
from dataclasses import replace

import numpy as np

from gainer_cli.config.schema import SplitConfig
from gainer_cli.datasets.dataset import Dataset
from gainer_cli.datasets.source import Source
from gainer_cli.errors import InputError
from gainer_cli.fitting import cautions, time_budget
from gainer_cli.fitting.assessment import FEWEST_FOLDS, Assessment, assess, assessment_split
from gainer_cli.fitting.calibrating import baseline_of, calibrated, sample_of
from gainer_cli.fitting.config import FitConfig
from gainer_cli.fitting.graph_facts import graph_facts
from gainer_cli.fitting.overview import overview_of
from gainer_cli.fitting.packing import packed
from gainer_cli.fitting.result import FitResult
from gainer_cli.progress import countdown, warn
from gainer_cli.runtime.answering import Answering, Request, TagAnswering
from gainer_cli.runtime.rows import DEFAULT_SEPARATOR
from gainer_cli.stages.train import loaded_model, predictor_of, train
from gainer_cli.tasks.stc import ShortTextTask
from gainer_cli.tasks.task import Task
from gainer_cli.training.score_types import ScoreReport

BASELINE = "tfidf-svm"


def fit(dataset: Dataset, config: FitConfig) -> FitResult:
    """Fit a classifier to the rows, and return it in memory with its assessment."""
    started, labelled = time.perf_counter(), dataset.labelled.any()
    config = config.suited_to(dataset)
    with config.task_on(dataset) as task, countdown(60 * config.run.tuning.minutes):
        copies, split = cautions.near_copies(dataset), _split_for(dataset, config)
        cautions.check_against_encoder(task, dataset.texts or [])
        assessed = split and time_budget.for_assessment(config.run, split)
        assessment = assess(task.with_config(assessed), config) if assessed else None

        config.announce(
            "Training on all labelled rows" if labelled else "Finding the classes in the texts"
        )
        final = time_budget.for_saving(task, assessment)
        task = final.task
        if assessment and assessment.layers and isinstance(task, ShortTextTask):
            task = task.keeping(assessment.layers)
        run = train(task, assessment.choices if assessment else {})
        model, overview = loaded_model(task, run), None
        predictor = predictor_of(task, model)
        saw_held_back = time_budget.saw_held_back_rows(final, assessment)
        answering = calibrated(task, predictor, assessment, saw_held_back)
        if not labelled:
            items = task.all_items.take(sample_of(task.rows.unlabelled))
            overview = overview_of(predictor.answer(items), items.texts, dataset.classes)
            answering = replace(answering, prior=[each.share for each in overview.classes])
        answering = _in_the_form_given(answering, dataset.source or Source())
        baseline = baseline_of(dataset, answering, assessment.held_back) if assessment else None
        answering = replace(answering, policy=config.policy)
        answering.column_names(Request())  # refuses a promise that the held-back rows cannot keep
        return FitResult(
            dataset,
            config.run,
            packed(dataset, task, run, model, answering, baseline, config.overrides),
            answering,
            assessment,
            overview,
            graph_facts(task, None if dataset.is_judged_by_a_model else assessment),
            final.verdict,
            copies,
            _baseline(task, assessment, config) if config.baseline and assessment else None,
            time.perf_counter() - started,
        )


def _split_for(dataset: Dataset, config: FitConfig) -> SplitConfig | None:
    """Return the split of the assessment, or None if there is to be none."""
    run, split = config.run, None
    if dataset.cells and not dataset.labelled.any():
        raise InputError(
            "What --features mean is learnt from labels, and there are none. Leave them out."
        )
    if config.baseline and dataset.is_judged_by_a_model:
        raise InputError(
            "--report shows accuracy, which a language model's labels cannot measure. Add at least "
            "20 rows that a person has labelled, or leave it out."
        )
    if dataset.labelled.any():
        is_named = "split" in config.split_keys
        split = run.split if is_named else assessment_split(dataset, bool(run.tuning.minutes))
        if split is None:
            _warn_that_no_row_is_held_back(dataset)
    if split is None or split.name == "all":
        if dataset.traffic is not None:
            raise InputError(
                "--traffic is held back in turns, which split=all forbids. Leave it out."
            )
        if config.baseline:
            raise InputError("--report shows held-back rows, and this fit has none. Leave it out.")
        return None
    names = [key.removeprefix("split.") for key in config.split_keys if key != "split"]
    return replace(split, **{name: getattr(run.split, name) for name in names})


def _warn_that_no_row_is_held_back(dataset: Dataset) -> None:
    cause = f"No class has {FEWEST_FOLDS} distinct labelled rows, so none can be held back."
    if dataset.picked is not None:
        cause = (
            "The rows that `suggest` picked would misjudge the model, so label some rows of "
            "`suggest --random` too."
        )
    warn(f"{cause} The model is not assessed, and its confidence is not calibrated.")


def _in_the_form_given(answering: Answering, source: Source) -> Answering:
    """Make the answers look like the labels: of the same type, or joined by the same separator."""
    answering = replace(
        answering, values=source.values and np.array(source.values).tolist(), trims_mail=True
    )
    if not isinstance(answering, TagAnswering):
        return answering
    separator = source.separator or DEFAULT_SEPARATOR
    return replace(answering, separator=separator, columns=source.tag_columns)


def _baseline(task: Task, assessment: Assessment, config: FitConfig) -> ScoreReport | str:
    """Return the baseline's scores on the rows of the assessment, or the reason for having none."""
    if task.config.task == "tag" or task.stored.has("cells"):
        return "is left out, as it cannot read edges or other columns"
    svm = FitConfig.of([f"model={BASELINE}", f"seed={task.config.seed}"], config.workspace).run
    return assess(task.with_config(replace(svm, split=assessment.split)), config).scores
