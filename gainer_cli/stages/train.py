"""train. The model is handed the training and validation labels, and no others."""

import csv
import time
from collections.abc import Mapping
from contextlib import nullcontext
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import numpy as np

from gainer_cli.artifacts.code import code_of
from gainer_cli.artifacts.store import Artifact, Draft, Summary
from gainer_cli.config.schema import RunConfig
from gainer_cli.config.withheld import only
from gainer_cli.errors import InputError
from gainer_cli.graphs.stored import GraphRows, Links
from gainer_cli.models import registry
from gainer_cli.models.base import Fitted, Items, Levels, Model, Setup, TrainingData
from gainer_cli.models.parts import Parts
from gainer_cli.runtime.answering import Answering, LevelAnswering
from gainer_cli.runtime.hierarchy import Hierarchy
from gainer_cli.runtime.predictor import Predictor
from gainer_cli.runtime.scores import Scorer
from gainer_cli.stages.radius import radii
from gainer_cli.stages.smoothing import smoothed_texts
from gainer_cli.stages.validation import OwnOutput, validate
from gainer_cli.tasks.builder import Artifacts
from gainer_cli.tasks.task import Task
from gainer_cli.threads import one_at_a_time

GRAPHS_OF_TRAINING_ROWS = ("document-word", "subgraph")
# What these make reaches a run only as its inputs, which its key covers by their content.
INPUT_BUILDERS = [
    f"gainer_cli.{name}"
    for name in (
        *("datasets.loading", "datasets.stop_words", "stages.radius", "stages.smoothing"),
        *("tasks.encodings", "tasks.tag_sources", "tasks.stored_text", "tasks.tag_answers"),
    )
]
LEAST_TRUST = 0.5  # under this, a model that takes no weights leaves a language model's label out
CONFIG = "config"  # all the settings with which a run was first made, for `list runs` and --track
CURVE_COLUMNS = ["epoch", "loss", "validation_loss", "validation_accuracy"]


def model_parts(task: Task) -> Artifacts:
    parts = task.text_tools() | task.graph_parts() | task.recipe(task)
    if task.needs.radius:
        parts["radii"] = radii(task)
    if task.config.model.graph == "text":
        parts["smoothed"] = smoothed_texts(task, parts["radii"])
    return parts


def keyed_settings(task: Task) -> dict[str, object]:
    """The settings in a run's key, which are the only ones that its model can read."""
    config = task.config
    names = ["task", "seed", "device", "engine", "refit", "measure"]
    if task.needs.radius:
        names += ["radius"] if config.radius.name == "fixed" else ["radius", "tau", "max_radius"]
    return {
        "model": replace(config.model, about=""),
        "train": replace(config.train, checkpoint_seconds=0),
        **{name: getattr(config, name) for name in names},
        **task.model_settings(),
    }


def setup_of(task: Task) -> Setup:
    return _setup(task, model_parts(task))


def _setup(task: Task, parts: Artifacts) -> Setup:
    """`inference` is in the key of `eval`, which alone hands the model another than `attach`."""
    config = replace(task.config, model=replace(task.config.model, about=""))
    readable = only(config, [*keyed_settings(task), "inference"])
    return Setup(readable, task.stored.classes, Parts(parts))


def loaded_model(task: Task, run: Artifact) -> Model:
    setup = setup_of(task)
    with one_at_a_time():
        model = registry.create(setup)
        model.load(run.child("model"))
    return model


def predictor_of(task: Task, model: Model, run: Artifact | None = None) -> Predictor[Items]:
    """Return the model's predictor, calibrated on the validation rows of `run` if it had any."""
    scorer: Scorer[Items] = model if task.own or model.is_scored_as_shipped else OwnOutput(model)
    if run and run.has("answering"):
        return Predictor(scorer, Answering.read(run.child("answering")))
    return Predictor(scorer, replace(answering_of(task), offsets=_class_offsets(task, model)))


def answering_of(task: Task) -> Answering:
    from gainer_cli.training.targets import target_of

    labels, weights = task.dataset.labels[task.rows.train], task.dataset.weights
    target, classes = target_of(labels), task.dataset.classes
    answering = target.answering(classes, labels)
    if levels := task.dataset.levels:
        answering = LevelAnswering(classes, answering.prior, 1.0, levels=levels)
    if weights is None or not target.exclusive or not weights[task.rows.train].any():
        return answering
    totals = np.bincount(labels, weights[task.rows.train], len(classes))
    return replace(answering, prior=(totals / totals.sum()).round(6).tolist())


def _class_offsets(task: Task, model: Model) -> list[float] | None:
    """Weighing a class multiplies its odds, which can be done to any model's answers."""
    weights, labels = task.dataset.weights, task.dataset.labels
    if weights is None or model.takes_weights:
        return None
    of_class, labelled = np.ones(task.stored.classes), labels >= 0
    if labels.ndim == 1:
        of_class[labels[labelled]] = weights[labelled]
    if labels.ndim == 2 or not np.allclose(of_class[labels[labelled]], weights[labelled]):
        raise InputError(
            f"{task.config.model.name} on task={task.config.task} can weigh classes, but not "
            "single rows. Use --balance, or the default model of `fit` on texts."
        )
    return list(map(float, np.log(of_class.clip(min=1e-9))))


def train(task: Task, choices: Mapping[str, Any] | None = None) -> Artifact:
    """`choices` come from an earlier run, for a split that has no validation rows."""
    _require_support(task)
    if not task.stored.has_training_rows:
        require_names_to_learn_from(task.config)
    config, parts = task.config, model_parts(task)
    if config.refit and config.model.graph in GRAPHS_OF_TRAINING_ROWS:
        raise InputError(
            f"refit=true does not suit {config.model.name}, whose graph holds the training rows "
            "only. Set refit=false."
        )

    # `inference` is not in the run's key, so validation must not depend on it.
    setup = _setup(task, parts)
    setup = replace(setup, config=replace(setup.config, inference="attach"))

    def build(draft: Draft) -> Summary:
        model, rows = registry.create(setup), task.rows
        predictor = predictor_of(task, model)
        data = _data(
            task, model, rows.train, rows.validation, choices or {}, draft.checkpoint / "fit"
        )
        started = time.perf_counter()
        fitted = _fit(model, data)
        summary = {"choices": fitted.choices, "fit_seconds": time.perf_counter() - started}
        with (draft.path / "curve.csv").open("w", newline="") as file:
            curve = csv.DictWriter(file, CURVE_COLUMNS, extrasaction="ignore", lineterminator="\n")
            curve.writeheader()
            curve.writerows(fitted.curve)
        if len(data.validation):
            summary |= validate(predictor, data, draft, config.measure)
        if len(data.validation) and config.refit:
            model, both = registry.create(setup), np.append(rows.train, rows.validation)
            _fit(
                model,
                _data(task, model, both, both[:0], fitted.choices, draft.checkpoint / "refit"),
            )
        draft.put(CONFIG, asdict(config))
        model.save(draft.child("model"))
        return summary

    settings = keyed_settings(task) | {"choices": choices}
    inputs = task.item_parts() | parts | {"split": task.stored.split}
    name, modules = task.named(config.model.name), registry.modules_of(config.model)
    builders = set(INPUT_BUILDERS) - code_of(modules).modules
    return task.artifact("train", name, build, settings, inputs, modules, builders)


def _fit(model: Model, data: TrainingData) -> Fitted:
    with nullcontext() if model.is_thread_safe else one_at_a_time():
        return model.fit(data)


def _require_support(task: Task) -> None:
    model, data = task.config.model, task.stored
    if data.has_tags and not model.tags:
        raise InputError(
            f"{model.name} on task={task.config.task} learns one label a row, and these rows have "
            "tags. Use the default model of `fit`, or another whose config file has `tags: true`."
        )
    if data.has_tags and (task.config.radius.guided or task.config.features.finetune):
        raise InputError("Radius rules that read labels, and features.finetune, take no tags.")
    if data.has("cells") and model.graph != "text":
        raise InputError(
            f"{model.name} reads texts only. Without --edges, only the default model of `fit` "
            "reads --features. Use that, or leave --features out."
        )


def require_names_to_learn_from(config: RunConfig) -> None:
    model = config.model
    if not (model.graph == "text" or model.needs.teacher) or not model.settings["class_names"]:
        raise InputError(
            f"{model.name} on task={config.task} cannot learn a class without labelled rows. The "
            "default model of `fit` on texts can, from its name, and with class_names=true."
        )
    if not (model.needs.encodings or model.needs.words):
        raise InputError(
            "With encoder=none, a class without labelled rows cannot be learnt: only an encoder "
            "knows what its name means. Leave encoder=none out, or label a few rows of each class."
        )


def _data(
    task: Task,
    model: Model,
    train: np.ndarray,
    validation: np.ndarray,
    choices: Mapping[str, Any],
    folder: Path,
) -> TrainingData:
    labels, items, weights = task.dataset.labels, task.all_items, task.dataset.weights
    if task.dataset.taught is not None and (trust := _trust_in_labels(task, train)) is not None:
        if model.takes_weights:
            weights = np.ones(len(labels), np.float32) if weights is None else weights.copy()
            weights[train] *= trust
        else:
            train = train[trust >= LEAST_TRUST]
    return TrainingData(
        items.take(train),
        labels[train],
        items.take(validation),
        labels[validation],
        items.take(task.rows.unlabelled),
        choices,
        folder / "training.safetensors",
        None if weights is None else weights[train],
        None if weights is None else weights[validation],
        _levels(task),
    )


def _levels(task: Task) -> Levels | None:
    dataset = task.dataset
    if dataset.levels is None or (tree := Hierarchy(dataset.classes, dataset.levels)).depth < 2:
        return None
    partial = [dataset.partial[row] if dataset.partial else "" for row in task.rows.unlabelled]
    levels = (tree.level(depth, partial) for depth in range(1, tree.depth))
    return Levels(*(np.array(each, int) for each in zip(*levels, strict=True)))


def _trust_in_labels(task: Task, train: np.ndarray) -> np.ndarray | None:
    """Return how much each training row counts, where the rows are nodes of the model's graph."""
    from gainer_cli.training.contradictions import agreement_weights

    dataset, kind = task.dataset, task.config.model.graph
    if kind not in ("text", "node") or dataset.labels.ndim == 2:
        return None
    rows = GraphRows.open(task.graph).rows if kind == "text" else np.arange(len(dataset.labels))
    inside, nodes, places = np.intersect1d(rows, train, True, True)
    trust = np.ones(len(train), np.float32)
    if len(inside):
        agreement = agreement_weights(
            Links.read(task.graph).adjacency, nodes, dataset.labels[inside]
        )
        trust[places] = np.where(np.asarray(dataset.taught)[inside], agreement, 1)
    return trust
