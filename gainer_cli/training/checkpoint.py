"""The whole state of a training run in one safetensors file, so that a killed run resumes."""

import hashlib
import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import load_file, save_file
from torch import Tensor, nn

from gainer_cli.progress import note, warn

TENSORS = ("best_weights", "batches")


@dataclass
class Progress:
    """`batches` are those of an epoch under way, of which the first have their `losses`."""

    epoch: int = 0
    seconds: float = 0.0
    batches: list[Any] = field(default_factory=list)
    losses: list[float] = field(default_factory=list)
    best_epoch: int = 0
    best_rank: list[float] | None = None
    curve: list[dict[str, float]] = field(default_factory=list)
    best_weights: dict[str, Tensor] = field(default_factory=dict)


def copy_weights(network: nn.Module) -> dict[str, Tensor]:
    return {
        name: tensor.detach().to("cpu", copy=True).contiguous()
        for name, tensor in network.state_dict().items()
    }


def _random_states(network: nn.Module) -> dict[str, Tensor]:
    gpus = {str(parameter.device) for parameter in network.parameters() if parameter.is_cuda}
    return {"cpu": torch.get_rng_state()} | {gpu: torch.cuda.get_rng_state(gpu) for gpu in gpus}


def _checksum(tensors: dict[str, Tensor], counters: str) -> str:
    digest = hashlib.sha256(counters.encode())
    for name in sorted(tensors):
        digest.update(name.encode())
        digest.update(tensors[name].flatten().view(torch.uint8).numpy().data)
    return digest.hexdigest()


def save(
    path: Path, progress: Progress, network: nn.Module, optimizer: torch.optim.Optimizer
) -> None:
    sections = {
        "weights": copy_weights(network),
        "best": progress.best_weights,
        "random": _random_states(network),
        "batches": {
            str(i): torch.from_numpy(rows.copy()) for i, rows in enumerate(progress.batches)
        },
        **{f"optimizer{i}": state for i, state in optimizer.state_dict()["state"].items()},
    }
    tensors = {f"{s}/{name}": t.cpu() for s, part in sections.items() for name, t in part.items()}
    counters = json.dumps({k: v for k, v in vars(progress).items() if k not in TENSORS})
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_suffix(".partial")
    save_file(tensors, partial, {"progress": counters, "checksum": _checksum(tensors, counters)})
    partial.replace(path)


def resume(path: Path | None, network: nn.Module, optimizer: torch.optim.Optimizer) -> Progress:
    if path is None or not path.exists():
        return Progress()
    try:
        with safe_open(path, "pt") as file:
            metadata = file.metadata() or {}
        tensors = load_file(path)
        intact = metadata["checksum"] == _checksum(tensors, metadata["progress"])
    except (SafetensorError, KeyError):
        intact = False
    if not intact:
        warn(f"The checkpoint {path} is damaged. Training starts again from the first epoch.")
        return Progress()
    sections: dict[str, Any] = {"best": {}, "batches": {}}
    for key, tensor in tensors.items():
        section, name = key.split("/", 1)
        sections.setdefault(section, {})[name] = tensor.clone()
    network.load_state_dict(sections.pop("weights"))
    for device, random_state in sections.pop("random").items():
        if device == "cpu":
            torch.set_rng_state(random_state)
        else:
            torch.cuda.set_rng_state(random_state, device)
    progress = Progress(**json.loads(metadata["progress"]), best_weights=sections.pop("best"))
    batches = sections.pop("batches")
    progress.batches = [batches[str(i)].numpy() for i in range(len(batches))]
    state = {int(name.removeprefix("optimizer")): part for name, part in sections.items()}
    optimizer.load_state_dict({**optimizer.state_dict(), "state": state})
    more = f" and {len(progress.losses)} batches" if progress.losses else ""
    note(f"Resuming training after epoch {progress.epoch}{more}")
    return progress
