"""The resources of a Slurm job: `conf/launcher/slurm.yaml` and the `launcher.*` overrides."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Literal

from gainer_cli.config.catalog import CONF, option_path, read_yaml
from gainer_cli.config.checking import validate
from gainer_cli.config.overrides import parse
from gainer_cli.config.schema import Count, CountOrZero, Positive, Section
from gainer_cli.errors import unknown

PREFIX = "launcher."


@dataclass(frozen=True)
class SlurmConfig(Section):
    partition: str | int | None
    account: str | int | None
    cpus: Count
    gpus: CountOrZero
    memory_gb: Positive
    minutes: Count
    at_once: Count
    array_size: Count
    setup: list[str]
    executor: Literal["slurm", "local"]


def slurm_config(overrides: Sequence[str], config_dir: Path | None = None) -> SlurmConfig:
    """The user's own `launcher/slurm.yaml` need only hold the keys that it changes."""
    own = option_path("launcher", "slurm", config_dir)
    values = read_yaml(CONF / "launcher" / "slurm.yaml") | read_yaml(own)
    known = [PREFIX + setting.name for setting in fields(SlurmConfig)]
    for key, value in parse(overrides).items():
        if key not in known:
            raise unknown("key", key, known)
        values[key.removeprefix(PREFIX)] = value
    return validate(SlurmConfig, values, PREFIX)
