"""What all networks share: the training loop, batched prediction, and saved weights."""

from abc import abstractmethod
from functools import cached_property
from typing import Any

import numpy as np
import torch
from safetensors.torch import load, save_file
from torch import Tensor, nn

from gainer_cli.models.base import Fitted, Items, Model, TrainingData
from gainer_cli.runtime.bundle import Bundle
from gainer_cli.sparse.backend import Backend
from gainer_cli.training.checkpoint import copy_weights
from gainer_cli.training.loop import Objective, ParameterGroup, train
from gainer_cli.training.targets import label_loss

WEIGHTS = "weights.safetensors"


class NeuralModel(Model):
    """A subclass says how to `build` its network and how to `collate` items into its input."""

    network: Any
    items_per_prediction = 8192

    @cached_property
    def backend(self) -> Backend:
        return Backend(self.setup.config.engine, self.setup.config.device)

    def remember(self, data: TrainingData) -> None:
        """Set the `Learnt` attributes that `build` and `collate` need."""

    @abstractmethod
    def build(self) -> nn.Module: ...

    @abstractmethod
    def collate(self, items: Items) -> Any: ...

    def collate_training(self, items: Items) -> Any:
        return self.collate(items)

    def lengths(self, items: Items) -> np.ndarray | None:
        """For a network that pads its input, so that training batches items of like length."""
        return None

    def logits(self, batch: Any) -> Tensor:
        return self.network(batch)

    def loss(self, batch: Any, labels: Tensor) -> Tensor:
        return label_loss(self.logits(batch), labels)

    def precompute(self) -> None:
        """Do once, for the present weights, the work that all predictions share."""

    def parameter_groups(self) -> list[ParameterGroup]:
        return [{"params": [p for p in self.network.parameters() if p.requires_grad]}]

    def tensor(self, array: np.ndarray) -> Tensor:
        return torch.from_numpy(array).to(self.backend.device)

    def fit(self, data: TrainingData) -> Fitted:
        torch.manual_seed(self.setup.config.seed)
        self.remember(data)
        self.network = self.build().to(self.backend.device)
        settings, labels = self.setup.config.train, self.tensor(data.labels)
        in_one_batch = not 0 < settings.batch_size < len(labels)
        whole = self.collate_training(data.train) if in_one_batch else None
        validation = [self.collate(chunk) for chunk in self._chunks(data.validation)]

        def loss(rows: np.ndarray | None) -> Tensor:
            if rows is None:
                return self.loss(whole, labels)
            return self.loss(self.collate_training(data.train.take(rows)), labels[rows])

        def validate() -> tuple[Tensor, Tensor]:
            self.precompute()
            logits = torch.cat([self.logits(batch) for batch in validation])
            return logits, self.tensor(data.validation_labels)

        objective = Objective(
            self.network,
            self.parameter_groups(),
            len(labels),
            loss,
            validate if validation else None,
            self.lengths(data.train),
        )
        progress = train(objective, settings, data.checkpoint, data.choices.get("epochs"))
        with torch.no_grad():
            self.precompute()
        return Fitted({"epochs": progress.best_epoch or progress.epoch}, progress.curve)

    @torch.no_grad()
    def predict(self, items: Items) -> np.ndarray:
        parts = [self.logits(self.collate(chunk)).cpu() for chunk in self._chunks(items)]
        return torch.cat([torch.empty(0, self.setup.classes), *parts]).numpy()

    def save(self, bundle: Bundle) -> None:
        super().save(bundle)
        bundle.path.mkdir(exist_ok=True)
        save_file(copy_weights(self.network), bundle.path / WEIGHTS)

    def load(self, bundle: Bundle) -> None:
        super().load(bundle)
        self.network = self.build()
        self.network.load_state_dict(load(bundle.get_bytes(WEIGHTS)))
        self.network.to(self.backend.device).eval()
        with torch.no_grad():
            self.precompute()

    def _chunks(self, items: Items) -> list[Items]:
        places, size = np.arange(len(items)), self.items_per_prediction
        return [items.take(places[start : start + size]) for start in range(0, len(items), size)]
