"""Measures how good a model is on rows that it did not train on."""

from dataclasses import dataclass, replace
from statistics import median_low
from typing import Any

import numpy as np

from gainer_cli.artifacts.store import Artifact
from gainer_cli.config.schema import SplitConfig
from gainer_cli.datasets.dataset import Dataset
from gainer_cli.datasets.spellings import some_of
from gainer_cli.datasets.splits import groups_of, representative
from gainer_cli.fitting.config import FitConfig
from gainer_cli.models.base import Choices
from gainer_cli.pipeline import folds_of, open_task
from gainer_cli.progress import note, track, warn
from gainer_cli.recipes.tuning import Tuned, as_most_choose, tuned
from gainer_cli.runtime.answering import Answering, OtherClass, Request
from gainer_cli.runtime.hierarchy import Hierarchy
from gainer_cli.runtime.rows import Rows
from gainer_cli.runtime.scores import Scores
from gainer_cli.stages.evaluate import Evaluation, evaluate
from gainer_cli.stages.train import answering_of, train
from gainer_cli.stages.validation import VALIDATION, calibrating_rows
from gainer_cli.tasks.task import Task
from gainer_cli.text.kept import CHOICE
from gainer_cli.training.calibration import fit_other_class
from gainer_cli.training.metrics import level_scores
from gainer_cli.training.score_types import ScoreReport
from gainer_cli.training.targets import target_of

# The sizes of the held-back parts are conventions, and were not tuned. docs/details.md has
# them as a table.
HOLDOUT_SHARE, FOLDS, FEWEST_FOLDS, INNER_VALIDATION = 0.15, 5, 3, 0.1
# Under the first, a holdout would test too few rows. Over the second, folds would take too long.
MIN_ROWS_FOR_HOLDOUT, MAX_ROWS_FOR_FOLDS = 1000, 100_000
# A class's score means little on fewer rows than the first. The second gives ±0.6 points overall.
FEWEST_TESTED, MAX_ROWS_TESTED = 10, 30_000
MAX_SCORES_HELD = 20_000_000  # rows × classes, which calibration holds several times over
# A tuned encoder never learns from the held-back rows, so they are fewer.
TUNING_SHARE, TUNING_ROWS = 0.1, 2000


@dataclass(frozen=True)
class HeldBack:
    """Rows of the data set, each scored by a model that did not train on it."""

    rows: np.ndarray
    scores: Scores

    def take(self, places: np.ndarray) -> "HeldBack":
        return HeldBack(self.rows[places], self.scores.take(places))

    @classmethod
    def joined(cls, parts: list["HeldBack"]) -> "HeldBack":
        rows = np.concatenate([part.rows for part in parts])
        return cls(rows, Scores.joined([part.scores for part in parts]))


@dataclass(frozen=True)
class Assessment:
    """The `scores` are those of the `tested` rows. `held_back` adds the rows that validated.

    `layers` is what most folds kept of gainer-plus's encoders.
    """

    split: SplitConfig
    scores: ScoreReport
    choices: Choices
    answering: Answering
    tested: HeldBack
    held_back: HeldBack
    tunings: list[Tuned]
    layers: Artifact | None


def distinct_rows(dataset: Dataset) -> np.ndarray:
    """Count the rows of each class, or of each rarest tag, with copies counted once."""
    labelled = dataset.labelled
    first_of_group = np.unique(groups_of(dataset)[labelled], return_index=True)[1]
    return np.bincount(dataset.strata[labelled][first_of_group], minlength=1)


def assessment_split(dataset: Dataset, tuning: bool = False) -> SplitConfig | None:
    """Choose a holdout, or folds if that would test too few rows, in all or of some class.

    An encoder is tuned once and never sees the holdout, which is therefore smaller.
    """
    if dataset.published is not None:
        return SplitConfig("given", validation=INNER_VALIDATION, columns=len(dataset.published))
    sizes = distinct_rows(dataset)
    if dataset.is_partly_assessed:
        groups = groups_of(dataset)
        sizes = np.array([len(np.unique(groups[representative(dataset, groups)]))])
        if sizes[0] < FOLDS:
            return None
    if dataset.traffic is not None:
        is_large = (dataset.labelled & ~dataset.traffic).sum() >= MIN_ROWS_FOR_HOLDOUT
        return SplitConfig("kfold", folds=FOLDS, inner_validation=INNER_VALIDATION * is_large)
    testable = sizes[sizes > 1]
    if testable.sum() < MIN_ROWS_FOR_HOLDOUT:
        folds = min(FOLDS, int(sizes.max()))
        return SplitConfig("kfold", folds=folds) if folds >= FEWEST_FOLDS else None
    if tuning:
        share = min(TUNING_SHARE, TUNING_ROWS / int(testable.sum()))
        return SplitConfig("random", validation=share, test=share)
    most = MAX_SCORES_HELD // len(dataset.classes)
    is_large = testable.sum() > min(MAX_ROWS_FOR_FOLDS, most)
    if HOLDOUT_SHARE * testable.min() >= FEWEST_TESTED or is_large:
        share = min(HOLDOUT_SHARE, min(MAX_ROWS_TESTED, most // 2) / int(testable.sum()))
        return SplitConfig("random", validation=share, test=share)
    return SplitConfig("kfold", folds=FEWEST_FOLDS, inner_validation=INNER_VALIDATION)


def assess(task: Task, fitting: FitConfig) -> Assessment:
    """Score the task's test rows. Its validation rows choose the settings and the calibration."""
    config, workspace, own = task.config, task.workspace, task.own
    folds, parts, choices = folds_of(config), [], []
    tested, validated = list[HeldBack](), list[HeldBack]()
    method = _method(config.split, len(folds))
    fitting.announce(f"Assessing {config.model.name} by {method}")
    tasks, tunings = (open_task(f, workspace, own=own) for f in track(folds, "Assessing")), []
    if config.tuning.minutes:
        tunings = list(map(tuned, tasks))
    layers: list[Artifact] = []
    calibrating: list[HeldBack] = []
    is_live = task.dataset.traffic is not None and not config.split.test_picked
    for task in as_most_choose(tunings) or tasks:
        run = train(task)
        scored = Evaluation.read(evaluate(task, run))
        # Several given splits may test one row, which then counts once.
        filled = _filled(task, task.rows.test)
        filled = filled[~np.isin(task.rows.test[filled], [r for each in tested for r in each.rows])]
        tested.append(HeldBack(task.rows.test, scored.scores).take(filled))
        choices.append(run.summary["choices"])
        layers += filter(None, [task.text_tools().get(CHOICE)])
        parts.append((scored.labels[filled], scored.predicted[filled]))
        if len(rows := task.rows.validation):
            scores_of_run = Scores.read(run.child(VALIDATION))
            validated.append(HeldBack(rows, scores_of_run).take(_filled(task, rows)))
        calibrating += [
            _usable(task, each) for each in (tested[-1:] if is_live else validated[-1:])
        ]
    labels, given = map(np.concatenate, zip(*parts, strict=True))
    answering = _calibrated(task, calibrating)
    if is_live or task.dataset.other is not None:
        # This calibration changes answers, so it must not know the labels that judge them.
        given = np.concatenate(
            [
                _calibrated(task, calibrating, apart_from=each.rows)(each.scores, Request()).given
                for each in tested
            ]
        )
    target, classes = target_of(labels), task.dataset.classes
    scores = target.report(labels, given, classes)
    if levels := task.dataset.levels:
        named = ([classes[c] for c in each.tolist()] for each in (labels, given))
        scores["levels"] = level_scores(Hierarchy(classes, levels), *named)
    if not (config.split.test_picked or is_live):
        _note_rows_that_only_train(task.dataset)
    pairs = zip(scores["per_class"], task.dataset.class_sizes, strict=True)
    _warn_of_untested([r["label"] for r, n in pairs if n and not r["n"] and not is_live])

    # A choice of blend suits only the layers that it was made for.
    digests = [each.digest for each in layers]
    kept = max(layers, key=lambda each: digests.count(each.digest), default=None)
    choices = [each for i, each in enumerate(choices) if not kept or digests[i] == kept.digest]
    return Assessment(
        config.split,
        {**scores, "method": f"{method} on the traffic" if is_live else method},
        _median_choices(choices),
        answering,
        HeldBack.joined(tested),
        HeldBack.joined(tested if folds[1:] or is_live else [*tested, *validated]),
        tunings,
        kept,
    )


def _method(split: SplitConfig, folds: int) -> str:
    if split.name == "given":
        return f"your {folds} splits" if folds > 1 else "your split"
    return f"{folds}-fold cross-validation" if folds > 1 else "holdout"


def _note_rows_that_only_train(dataset: Dataset) -> None:
    if dataset.picked is None:
        return
    how = "were picked as typical or unsure"
    if dataset.taught is None:
        how = "`suggest` picked as typical or unsure"
    elif not dataset.is_judged_by_a_model:
        how += ", or that a language model labelled,"
    note(
        f"The {dataset.picked.sum():,} row(s) that {how} only train. The scores and the "
        "calibration come from the other rows."
    )


def _usable(task: Task, held: HeldBack) -> HeldBack:
    labels, weights = task.dataset.labels, task.dataset.weights
    counts = None if weights is None else weights[held.rows]
    return held.take(calibrating_rows(labels[held.rows], labels[task.rows.train], counts))


def _calibrated(
    task: Task, parts: list[HeldBack], apart_from: np.ndarray | None = None
) -> Answering:
    answering, dataset = answering_of(task), task.dataset
    if dataset.other is not None:
        answering = replace(answering, other=OtherClass(dataset.other))
    if not parts:
        return answering
    held = HeldBack.joined(parts)
    labels = dataset.labels[held.rows]
    places = np.flatnonzero(~np.isin(held.rows, [] if apart_from is None else apart_from))
    if dataset.other is not None:
        places = places[held.scores.recognised[places]]
        temperature, other = fit_other_class(
            held.scores.take(places), labels[places], dataset.other
        )
        return replace(answering, temperature=temperature, other=other)
    if not len(places):
        return answering
    return target_of(labels).calibrated(answering, held.scores.logits[places], labels[places])


def _filled(task: Task, rows: np.ndarray) -> np.ndarray:
    """Return the places of the rows that get an answer, which an empty text does not."""
    texts, cells = task.dataset.texts, (task.dataset.cells or {}).values()
    if texts is None or task.dataset.ids:
        return np.arange(len(rows))
    texts, *others = ([column[row] for row in rows] for column in (texts, *cells))
    return np.flatnonzero(~Rows(texts, others).empty)


def _warn_of_untested(names: list[str]) -> None:
    if names:
        warn(
            f"{len(names):,} class(es) have too few distinct rows to test on. The model learns "
            f"them, but the scores leave them out: {some_of(names)}."
        )


def _median_choices(folds: list[Choices]) -> Choices:
    """Return the median of each choice, among the folds that trained the commonest set of parts."""
    shapes = [{k: len(v) if isinstance(v, list) else 0 for k, v in each.items()} for each in folds]
    usual = max(shapes, key=shapes.count)
    alike = [each for each, shape in zip(folds, shapes, strict=True) if shape == usual]
    return {name: _median([each[name] for each in alike]) for name in usual}


def _median(choices: list[Any]) -> Any:
    """Return the median of the folds' choices. Lists are taken place by place."""
    if isinstance(choices[0], list):
        return [median_low(values) for values in zip(*choices, strict=True)]
    return median_low(choices)
