"""The device and the engine that a run computes on."""

from dataclasses import dataclass, replace

import torch

from gainer_cli.config.schema import Engine
from gainer_cli.errors import InputError
from gainer_cli.sparse import dgl_engine


@dataclass(frozen=True)
class Backend:
    """`auto` computes on torch, except where `preferring_dgl` is asked for."""

    engine: Engine = "auto"
    device: str = "cpu"

    def __post_init__(self) -> None:
        device = torch.device(self.device)
        if device.type == "cuda" and (device.index or 0) >= torch.cuda.device_count():
            raise InputError(f"device={self.device}: torch finds no such GPU. Use device=cpu.")
        if self.engine == "dgl" and not dgl_engine.installed():
            raise InputError(
                "engine=dgl: DGL is not installed here, or does not load. Use engine=torch."
            )
        if self.engine == "dgl" and device.type != "cpu":
            raise InputError("engine=dgl runs on the CPU only. Use engine=torch with a GPU.")

    def preferring_dgl(self) -> "Backend":
        possible = self.engine == "auto" and self.device == "cpu" and dgl_engine.installed()
        return replace(self, engine="dgl") if possible else self
