"""Where a run finds its files and puts its results."""

import os
from dataclasses import dataclass, field
from pathlib import Path


@dataclass(frozen=True)
class Workspace:
    outputs: Path = field(default_factory=lambda: Path(os.getenv("GAINER_OUTPUTS") or "outputs"))
    data_dir: Path = field(default_factory=lambda: Path(os.getenv("GAINER_DATA") or "data"))
    mirror: str | None = field(default_factory=lambda: os.getenv("GAINER_MIRROR") or None)
    config_dir: Path | None = None
    vectors_file: Path | None = None
