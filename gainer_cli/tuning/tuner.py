"""Trains an encoder's upper layers in place."""

import math
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from gainer_cli.config.schema import TrainConfig
from gainer_cli.text.encoder import Encoder
from gainer_cli.training.checkpoint import Progress
from gainer_cli.training.loop import Objective, ParameterGroup, train
from gainer_cli.tuning.labelled import Labelled
from gainer_cli.tuning.objectives import CRITERIA

BATCH = 32
HEAD_RATE = 1e-3
RATE_AT_WIDTH_768 = 4e-5
CHECKPOINT_SECONDS = 60
FROZEN_SHARE = 1 / 3
LEAST_STEPS, EPOCHS = 300, (4, 20)


@dataclass(frozen=True)
class Effort:
    """Training ends with the epochs or with the seconds."""

    epochs: int
    seconds: float = math.inf


def ample_epochs(rows: int) -> int:
    """More than these no longer helped on validation rows."""
    return int(np.clip(math.ceil(LEAST_STEPS * BATCH / rows), *EPOCHS))


def tune(
    encoder: Encoder,
    objective: str,
    examples: Labelled,
    effort: Effort,
    seed: int,
    checkpoint: Path | None = None,
) -> Progress:
    torch.manual_seed(seed)
    criterion = CRITERIA[objective](examples, encoder).to(encoder.device)
    texts, network = criterion.texts, nn.ModuleList([encoder.network, criterion])
    _freeze_lower_layers(encoder.network)

    def loss(rows: np.ndarray | None) -> Tensor:
        rows = np.arange(len(texts)) if rows is None else rows
        vectors = encoder.embed([texts[row] for row in rows])
        return criterion.forward(vectors, torch.from_numpy(rows).to(encoder.device))

    config = TrainConfig(
        epochs=effort.epochs,
        lr=RATE_AT_WIDTH_768 * 768 / encoder.size,
        weight_decay=0.01,
        batch_size=BATCH,
        patience=0,
        validate_every=1,
        monitor="loss",
        optimizer="adamw",
        schedule="linear",
        checkpoint_seconds=CHECKPOINT_SECONDS,
        warmup=0.1,
    )
    groups: list[ParameterGroup] = [
        {"params": [p for p in encoder.network.parameters() if p.requires_grad]},
        {"params": list(criterion.parameters()), "lr": HEAD_RATE},
    ]
    training = Objective(network, groups, len(texts), loss, None, np.array(encoder.lengths(texts)))
    return train(training, config, checkpoint, seconds=effort.seconds)


def _freeze_lower_layers(network: nn.Module) -> None:
    """No gradient then flows through them, which saves time and steadies a tuning on few rows."""
    stacks = [each for each in network.modules() if isinstance(each, nn.ModuleList)]
    layers = max(stacks, key=len, default=nn.ModuleList())
    lowest_tuned = next(layers[int(FROZEN_SHARE * len(layers)) :].parameters(), None)
    tables = {id(m.weight) for m in network.modules() if isinstance(m, nn.Embedding)}
    reached = False
    for weight in network.parameters():
        reached = reached or weight is lowest_tuned
        weight.requires_grad_(not layers or (reached and id(weight) not in tables))
