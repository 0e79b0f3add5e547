"""Calls the reader that a data set's config names."""

from importlib import import_module
from pathlib import Path
from typing import Any

from gainer_cli.artifacts.hashing import hash_path
from gainer_cli.config.schema import DatasetConfig
from gainer_cli.config.workspace import Workspace
from gainer_cli.datasets.dataset import Dataset
from gainer_cli.datasets.download import fingerprint, locate
from gainer_cli.errors import GainerError, InputError, unknown

READERS = Path(__file__).parent / "readers"
EXAMPLES = Path(__file__).parent / "examples"


def identify(config: DatasetConfig, workspace: Workspace) -> dict[str, Any]:
    """Everything that decides what `load` returns, found without reading the data."""
    module = config.reader.partition(":")[0]
    if not (READERS / f"{module}.py").is_file():
        raise unknown("reader", module, (path.stem for path in READERS.glob("[!_]*.py")))
    identity: dict[str, Any] = {
        "reader": [config.reader, hash_path(READERS / f"{module}.py")],
        "options": config.options,
        "files": {
            role: fingerprint(file, workspace, config.how_to_get)
            for role, file in config.files.items()
        },
    }
    if module == "example":
        identity["files"] = hash_path(EXAMPLES)
    if data := workspace.user_data:
        identity["files"] = [_hash_user_file(path) for path in (data.file, data.edges) if path]
        identity["columns"] = [data.text, data.label, data.id, data.features, data.group]
        identity["format"] = [data.file.suffix, data.format]
    return identity


def load(config: DatasetConfig, workspace: Workspace) -> Dataset:
    """A reader takes each of its files, and each option, as a keyword argument."""
    module, _, function = config.reader.partition(":")
    reader = getattr(import_module(f"gainer_cli.datasets.readers.{module}"), function)
    if workspace.user_data:
        return reader(workspace.user_data)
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


def _hash_user_file(path: Path) -> str:
    if not path.is_file():
        raise InputError(f"There is no file {path}. Check the path.")
    return hash_path(path)
