"""Predicts with a saved model."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np

from gainer_cli.artifacts.bundle import Bundle
from gainer_cli.classifier.model_folder import open_folder
from gainer_cli.models import registry
from gainer_cli.models.base import Items, Model, Setup
from gainer_cli.tasks.registry import task_type
from gainer_cli.training.calibration import probabilities


@dataclass(frozen=True)
class Prediction:
    """Where an item is not `recognised`, its probabilities are the class prior."""

    probabilities: np.ndarray
    recognised: np.ndarray
    items: Items
    model: Model


class SavedModel:
    """Runs on the CPU, whatever device and engine it was trained with."""

    def __init__(self, folder: Path) -> None:
        self.bundle, self.about = open_folder(folder)
        self.config = replace(self.about.config, device="cpu", engine="torch")
        self.classes = self.about.classes
        self.parts = {name: self.bundle.child(f"parts/{name}") for name in self.about.parts}

    @property
    def on_nodes(self) -> bool:
        return self.config.task == "tag"

    def model_on(self, parts: Mapping[str, Bundle]) -> Model:
        model = registry.create(Setup(self.config, len(self.classes), parts))
        model.load(self.bundle.child("model"))
        return model

    @cached_property
    def model(self) -> Model:
        return self.model_on(self.parts)

    @cached_property
    def _to_items(self) -> Callable[[list[str]], Items]:
        return task_type(self.config.task).new_items(self.config, self.parts)

    def predict_texts(self, texts: list[str]) -> Prediction:
        return self.predict(self._to_items(texts), self.model)

    def predict(self, items: Items, model: Model) -> Prediction:
        recognised = model.recognises(items)
        chances = probabilities(model.predict(items), self.about.temperature)
        chances[~recognised] = self.about.prior
        return Prediction(chances, recognised, items, model)
