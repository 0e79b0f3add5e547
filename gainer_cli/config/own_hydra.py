"""Hydra without its global instance, which may belong to the application that calls gainer."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from hydra import version
from hydra._internal.config_loader_impl import ConfigLoaderImpl
from hydra._internal.utils import create_config_search_path
from hydra.types import RunMode
from omegaconf import OmegaConf

# Hydra's parser and plugins keep state between calls.
ONE_AT_A_TIME = threading.RLock()


def load_config(folder: Path, name: str, overrides: list[str]) -> Any:
    with ONE_AT_A_TIME, _version_base("1.3"):
        loader = ConfigLoaderImpl(create_config_search_path(str(folder)))
        named = [*overrides, "hydra.job.name=gainer"]
        config = loader.load_configuration(name, named, RunMode.RUN, from_shell=False)
    tree: Any = OmegaConf.to_container(config)
    del tree["hydra"]
    return tree


@contextmanager
def _version_base(base: str) -> Iterator[None]:
    holder = version.VersionBase.instance()
    callers = holder.version_base
    version.setbase(base)
    try:
        yield
    finally:
        holder.version_base = callers
