"""The one training loop. It keeps the weights of the best epoch on validation data."""

import math
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean
from typing import Any, NotRequired, TypedDict, cast

import numpy as np
import torch
from torch import Tensor, nn

from gainer_cli.config.schema import TrainConfig
from gainer_cli.errors import GainerError
from gainer_cli.progress import bar
from gainer_cli.training import checkpoint
from gainer_cli.training.checkpoint import Progress
from gainer_cli.training.metrics import roc_auc
from gainer_cli.training.targets import label_loss, target_of

# Sorting within this many batches removes nearly all padding, and still mixes the epochs.
BATCHES_SORTED_TOGETHER = 50
LEAST_SECONDS_BETWEEN_CHECKPOINTS_IN_AN_EPOCH = 90


class ParameterGroup(TypedDict):
    """Parameters with the settings in which they differ from the run's, as torch takes them."""

    params: Iterable[torch.Tensor]
    lr: NotRequired[float]
    weight_decay: NotRequired[float]


@dataclass(frozen=True)
class Objective:
    """`loss` takes the rows of one batch, or None for all. `validate` gives logits and labels.

    Given the examples' `lengths`, each batch holds examples of like length.
    """

    network: nn.Module
    parameter_groups: list[ParameterGroup]
    examples: int
    loss: Callable[[np.ndarray | None], Tensor]
    validate: Callable[[], tuple[Tensor, Tensor]] | None
    lengths: np.ndarray | None = None


def train(
    objective: Objective,
    config: TrainConfig,
    checkpoint_file: Path | None = None,
    stop_after: int | None = None,
    seconds: float = math.inf,
) -> Progress:
    """If the epochs would take over `seconds`, the clock drives the learning rate and ends them."""
    network, last = objective.network, stop_after or config.epochs
    run = _Run(objective, config, checkpoint_file, seconds)
    progress = run.progress
    with bar("Training", last) as advance:
        advance(progress.epoch)
        while progress.epoch < last and not _out_of_patience(progress, config) and run.has_time:
            point = {"loss": run.epoch(advance)}
            progress.epoch += 1
            due = progress.epoch % config.validate_every == 0 or progress.epoch == last
            if objective.validate and (due or not run.has_time):
                network.eval()
                with torch.no_grad():
                    point |= _keep_if_best(progress, network, *objective.validate(), config)
            progress.curve.append({"epoch": progress.epoch, **point})
            advance(1, f"loss {point['loss']:.3f}")
            run.save_after(config.checkpoint_seconds)
    if progress.best_weights:
        network.load_state_dict(progress.best_weights)
    network.eval()
    return progress


class _Run:
    """The optimizer's steps, from where the checkpoint left off."""

    def __init__(
        self, objective: Objective, config: TrainConfig, file: Path | None, seconds: float
    ) -> None:
        self.objective, self.config, self.file = objective, config, file
        kind = torch.optim.AdamW if config.optimizer == "adamw" else torch.optim.Adam
        self.optimizer = kind(
            cast(Any, objective.parameter_groups),
            config.lr,
            weight_decay=config.weight_decay,
            fused=True,
        )
        self.progress = checkpoint.resume(file, objective.network, self.optimizer)
        self.seconds, self.saved = seconds, time.monotonic()

    @property
    def has_time(self) -> bool:
        return self.progress.seconds < self.seconds

    def epoch(self, advance: Callable[[int, str], None]) -> float:
        """The mean loss."""
        self.objective.network.train()
        progress, config = self.progress, self.config
        batches = progress.batches = progress.batches or _batches(self.objective, config.batch_size)
        losses, steps = progress.losses, config.epochs * len(batches)
        while len(losses) < len(batches) and (self.has_time or not losses):
            started, rows = time.monotonic(), batches[len(losses)]
            step = max(
                progress.epoch * len(batches) + len(losses), steps * progress.seconds / self.seconds
            )
            losses.append(self._step(rows, _rate_factor(config, step, steps)))
            progress.seconds += time.monotonic() - started
            if rows is not None:
                advance(0, f"batch {len(losses)}/{len(batches)}, loss {fmean(losses[-50:]):.3f}")
            if len(losses) < len(batches):
                least = LEAST_SECONDS_BETWEEN_CHECKPOINTS_IN_AN_EPOCH
                self.save_after(max(config.checkpoint_seconds, least))
        progress.batches, progress.losses = [], []
        return fmean(losses)

    def save_after(self, seconds: float) -> None:
        if self.file and time.monotonic() - self.saved >= seconds:
            checkpoint.save(self.file, self.progress, self.objective.network, self.optimizer)
            self.saved = time.monotonic()

    def _step(self, rows: np.ndarray | None, rate_factor: float) -> float:
        for group in self.optimizer.param_groups:
            group["lr"] = rate_factor * group.setdefault("initial_lr", group["lr"])
        self.optimizer.zero_grad()
        loss = self.objective.loss(rows)
        if not math.isfinite(value := loss.item()):
            raise GainerError(
                f"Training diverged: the loss became {value} in epoch {self.progress.epoch + 1}. "
                f"Lower train.lr (now {self.config.lr}), or check the features for huge values."
            )
        loss.backward()
        self.optimizer.step()
        return value


def _batches(objective: Objective, size: int) -> list[Any]:
    if not 0 < size < objective.examples:
        return [None]
    order, count = torch.randperm(objective.examples).numpy(), math.ceil(objective.examples / size)
    if objective.lengths is None:
        return np.array_split(order, count)
    pools = np.arange(len(order)) // (size * BATCHES_SORTED_TOGETHER)
    batches = np.array_split(order[np.lexsort((objective.lengths[order], pools))], count)
    return [batches[i] for i in torch.randperm(count).tolist()]


def _rate_factor(config: TrainConfig, step: float, steps: int) -> float:
    risen = min((step + 1) / (config.warmup * steps), 1) if config.warmup else 1
    return risen * (1 - step / steps if config.schedule == "linear" else 1)


def _keep_if_best(
    progress: Progress, network: nn.Module, logits: Tensor, labels: Tensor, config: TrainConfig
) -> dict[str, float]:
    loss = label_loss(logits, labels).item()
    scores, true = logits.float().cpu().numpy(), labels.cpu().numpy()
    accuracy = target_of(labels).quality(scores, true)
    if not math.isfinite(loss):
        raise GainerError(
            f"Training diverged: the validation loss became {loss} in epoch {progress.epoch}. "
            f"Lower train.lr (now {config.lr})."
        )
    rank = [-loss]
    if config.monitor != "loss":
        rank.insert(
            0, accuracy if config.monitor == "accuracy" else _score(config.monitor, scores, true)
        )
    if progress.best_rank is None or rank > progress.best_rank:
        progress.best_rank, progress.best_epoch = rank, progress.epoch
        progress.best_weights = checkpoint.copy_weights(network)
    return {"validation_loss": loss, "validation_accuracy": accuracy}


def _score(measure: str, logits: np.ndarray, labels: np.ndarray) -> float:
    target = target_of(labels)
    if measure == "roc_auc":
        return roc_auc(labels, target.probabilities(logits.astype(np.float64)))
    given = logits.argmax(axis=1) if target.exclusive else (logits > 0).astype(labels.dtype)
    return target.scores(labels, given)["macro_f1"]


def _out_of_patience(progress: Progress, config: TrainConfig) -> bool:
    """Stop when neither the kept score nor the validation loss has improved for a while."""
    if not (config.patience and progress.best_epoch):
        return False
    recent = progress.curve[::-1]
    lowest = min(recent, key=lambda point: point.get("validation_loss", math.inf))["epoch"]
    return progress.epoch - max(progress.best_epoch, lowest) >= config.patience
