"""The one training loop. It keeps the weights of the best epoch on validation data."""

import math
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from gainer_cli.config.schema import TrainConfig
from gainer_cli.errors import GainerError
from gainer_cli.progress import bar
from gainer_cli.training import checkpoint
from gainer_cli.training.checkpoint import Progress
from gainer_cli.training.targets import label_loss, target_of

# Sorting within this many batches removes nearly all padding, and still mixes the epochs.
BATCHES_SORTED_TOGETHER = 50


@dataclass(frozen=True)
class Objective:
    """`loss` takes the rows of one batch, or None for all. `validate` gives logits and labels.

    Given the examples' `lengths`, each batch holds examples of like length.
    """

    network: nn.Module
    parameter_groups: list[dict[str, Any]]
    examples: int
    loss: Callable[[np.ndarray | None], Tensor]
    validate: Callable[[], tuple[Tensor, Tensor]] | None
    lengths: np.ndarray | None = None


def train(
    objective: Objective,
    config: TrainConfig,
    checkpoint_file: Path | None = None,
    stop_after: int | None = None,
) -> Progress:
    network, last = objective.network, stop_after or config.epochs
    kind = torch.optim.AdamW if config.optimizer == "adamw" else torch.optim.Adam
    optimizer = kind(
        objective.parameter_groups, config.lr, weight_decay=config.weight_decay, fused=True
    )
    progress = checkpoint.resume(checkpoint_file, network, optimizer)
    saved = time.monotonic()
    with bar("Training", last) as advance:
        advance(progress.epoch)
        while progress.epoch < last and not _out_of_patience(progress, config):
            point = {"loss": _run_epoch(objective, optimizer, config, progress.epoch, advance)}
            progress.epoch += 1
            due = progress.epoch % config.validate_every == 0 or progress.epoch == last
            if objective.validate and due:
                network.eval()
                with torch.no_grad():
                    point |= _keep_if_best(progress, network, *objective.validate(), config)
            progress.curve.append({"epoch": progress.epoch, **point})
            advance(1, f"loss {point['loss']:.3f}")
            if checkpoint_file and time.monotonic() - saved >= config.checkpoint_seconds:
                checkpoint.save(checkpoint_file, progress, network, optimizer)
                saved = time.monotonic()
    if progress.best_weights:
        network.load_state_dict(progress.best_weights)
    network.eval()
    return progress


def _batches(objective: Objective, size: int) -> list[Any]:
    if not 0 < size < objective.examples:
        return [None]
    order, count = torch.randperm(objective.examples).numpy(), math.ceil(objective.examples / size)
    if objective.lengths is None:
        return np.array_split(order, count)
    pools = np.arange(len(order)) // (size * BATCHES_SORTED_TOGETHER)
    batches = np.array_split(order[np.lexsort((objective.lengths[order], pools))], count)
    return [batches[i] for i in torch.randperm(count).tolist()]


def _rate_factor(config: TrainConfig, step: int, steps: int) -> float:
    risen = min((step + 1) / (config.warmup * steps), 1) if config.warmup else 1
    return risen * (1 - step / steps if config.schedule == "linear" else 1)


def _run_epoch(
    objective: Objective,
    optimizer: torch.optim.Optimizer,
    config: TrainConfig,
    epoch: int,
    advance: Callable[[int, str], None],
) -> float:
    objective.network.train()
    batches, total = _batches(objective, config.batch_size), 0.0
    for step, rows in enumerate(batches):
        factor = _rate_factor(config, epoch * len(batches) + step, config.epochs * len(batches))
        for group in optimizer.param_groups:
            group["lr"] = factor * group.setdefault("initial_lr", group["lr"])
        optimizer.zero_grad()
        loss = objective.loss(rows)
        total += loss.item()
        if not math.isfinite(total):
            raise GainerError(
                f"Training diverged: the loss became {total} in epoch {epoch + 1}. "
                f"Lower train.lr (now {config.lr}), or check the features for huge values."
            )
        loss.backward()
        optimizer.step()
        if rows is not None:
            advance(0, f"batch {step + 1}/{len(batches)}, loss {total / (step + 1):.3f}")
    return total / len(batches)


def _keep_if_best(
    progress: Progress, network: nn.Module, logits: Tensor, labels: Tensor, config: TrainConfig
) -> dict[str, float]:
    loss = label_loss(logits, labels).item()
    accuracy = target_of(labels).quality(logits.float().cpu().numpy(), labels.cpu().numpy())
    if not math.isfinite(loss):
        raise GainerError(
            f"Training diverged: the validation loss became {loss} in epoch {progress.epoch}. "
            f"Lower train.lr (now {config.lr})."
        )
    rank = [accuracy, -loss] if config.monitor == "accuracy" else [-loss]
    if progress.best_rank is None or rank > progress.best_rank:
        progress.best_rank, progress.best_epoch = rank, progress.epoch
        progress.best_weights = checkpoint.copy_weights(network)
    return {"validation_loss": loss, "validation_accuracy": accuracy}


def _out_of_patience(progress: Progress, config: TrainConfig) -> bool:
    """Stop when neither the kept score nor the validation loss has improved for a while."""
    if not (config.patience and progress.best_epoch):
        return False
    recent = progress.curve[::-1]
    lowest = min(recent, key=lambda point: point.get("validation_loss", math.inf))["epoch"]
    return progress.epoch - max(progress.best_epoch, lowest) >= config.patience
