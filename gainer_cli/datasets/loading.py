"""Calls the reader that a data set's config names."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from gainer_cli.artifacts.hashing import hash_path
from gainer_cli.config.schema import DatasetConfig
from gainer_cli.config.sources import READERS, NamedCode, find_source
from gainer_cli.config.workspace import Workspace
from gainer_cli.datasets.dataset import Dataset
from gainer_cli.datasets.download import fingerprint, locate
from gainer_cli.errors import GainerError, InputError, unknown

OWN_READERS = Path(__file__).parent / "readers"
EXAMPLES = Path(__file__).parent / "examples"


def reader_module(config: DatasetConfig) -> str:
    return _reader(config).module


def _reader(config: DatasetConfig) -> NamedCode:
    if config.reader is None:
        raise InputError(f"Data set '{config.name}' names no `reader`. Add one to its file.")
    source = find_source(config.reader, READERS)
    if not source.is_installed:
        own = (path.stem for path in OWN_READERS.glob("[!_]*.py"))
        raise InputError(
            f"{unknown('reader', source.module, own)} Your own must be on Python's path."
        )
    return source


def identify(config: DatasetConfig, workspace: Workspace) -> dict[str, Any]:
    """Everything but code that decides what `load` returns, found without reading the data."""
    identity: dict[str, Any] = {
        "reader": config.reader,
        "options": config.options,
        "files": {
            role: fingerprint(file, workspace, config.how_to_get)
            for role, file in config.files.items()
        },
    }
    if reader_module(config) == f"{READERS}.example":
        identity["files"] = hash_path(EXAMPLES)
    return identity


def load(config: DatasetConfig, workspace: Workspace) -> Dataset:
    """A reader takes each of its files, and each option, as a keyword argument."""
    reader: Callable[..., Dataset] | None = _reader(config).load()
    if not callable(reader):
        raise InputError(f"There is no function {config.reader}. Check `reader` in the config.")
    paths = {role: locate(f, workspace, config.how_to_get) for role, f in config.files.items()}
    try:
        return reader(**paths, **config.options)
    except (ValueError, KeyError, IndexError) as error:
        own = [str(paths[role]) for role, f in config.files.items() if f.path and paths[role]]
        if isinstance(error, GainerError) or not own:
            raise
        raise InputError(
            f"{', '.join(own)}: not in the expected layout ({error}). {config.how_to_get}"
        ) from None
