"""train. The model is handed the training and validation labels, and no others."""

import time
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from gainer_cli.artifacts.store import Artifact, Draft, Summary
from gainer_cli.datasets.tables import write_table
from gainer_cli.models import registry
from gainer_cli.models.base import Setup, TrainingData
from gainer_cli.stages.radius import radii
from gainer_cli.tasks.task import Parts, Task

CURVE_COLUMNS = ["epoch", "loss", "validation_loss", "validation_accuracy"]


def model_parts(task: Task) -> Parts:
    parts = task.text_tools() | task.graph_parts()
    return parts | {"radii": radii(task)} if task.needs.radius else parts


def setup_of(task: Task) -> Setup:
    return Setup(task.config, task.dataset.summary["classes"], model_parts(task))


def train(task: Task, choices: Mapping[str, Any] | None = None) -> Artifact:
    """`choices` come from an earlier run, for a split that has no validation rows."""
    config, parts = task.config, model_parts(task)

    def build(draft: Draft) -> Summary:
        from gainer_cli.training.calibration import fit_temperature
        from gainer_cli.training.metrics import scores

        rows, labels, items = task.rows, task.dataset.get("labels"), task.all_items
        data = TrainingData(
            items.take(rows.train),
            labels[rows.train],
            items.take(rows.validation),
            labels[rows.validation],
            items.take(rows.unlabelled),
            choices or {},
            draft.checkpoint / "training.safetensors",
        )
        # `inference` is not in the run's key, so validation must not depend on it.
        attaching = replace(config, inference="attach")
        model = registry.create(Setup(attaching, task.dataset.summary["classes"], parts))
        started = time.perf_counter()
        fitted = model.fit(data)
        summary = {"choices": fitted.choices, "fit_seconds": time.perf_counter() - started}
        model.save(draft.child("model"))
        with write_table(draft.path / "curve.csv", CURVE_COLUMNS) as write:
            write([[str(point.get(name, "")) for name in CURVE_COLUMNS] for point in fitted.curve])
        if not len(data.validation):
            return summary
        logits = model.predict(data.validation)
        draft.put("validation_logits", logits)
        return summary | {
            "validation": scores(data.validation_labels, logits.argmax(1)),
            "temperature": fit_temperature(logits, data.validation_labels),
        }

    settings = {
        "source": registry.source_hash(config.model),
        "model": config.model.settings,
        "train": vars(config.train) | {"checkpoint_seconds": None},
        "choices": choices,
        **{key: getattr(config, key) for key in ("seed", "device", "engine")},
        **task.model_settings(),
    }
    if task.needs.radius and config.radius.name != "fixed":
        settings["radius"] = [config.radius.name, config.tau, config.max_radius]
    inputs = task.item_parts() | parts | {"split": task.split}
    return task.artifact("train", task.named(config.model.name), build, settings, inputs)
