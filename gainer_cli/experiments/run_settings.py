"""A finished run's settings, under the keys by which they are set."""

from collections.abc import Iterator, Mapping
from typing import Any

from gainer_cli.artifacts.store import Artifact
from gainer_cli.stages.train import CONFIG

# These describe a file or a model's code, and are not what a user sets.
DESCRIPTIONS = ("about", "source", "needs", "files", "how_to_get", "stop_list", "shards", "reader")


def settings_of(run: Artifact) -> dict[str, Any]:
    """A run of an earlier release knows only the settings in its key."""
    return dict(_flattened(run.get(CONFIG) or run.manifest["settings"]))


def _flattened(tree: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for name, value in tree.items():
        if name in DESCRIPTIONS:
            continue
        if isinstance(value, Mapping):
            yield from _flattened(value, prefix if name == "settings" else f"{prefix}{name}.")
        else:
            yield f"{prefix}{name}".removesuffix(".name"), value
