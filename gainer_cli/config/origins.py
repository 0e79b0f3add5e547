"""A config's settings as they would be typed, and where each changed one came from."""

from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

from gainer_cli.config.catalog import Tree
from gainer_cli.config.compose import Composed, Setting
from gainer_cli.config.own_hydra import composition


def settings_with_origins(composed: Composed) -> dict[str, Setting]:
    """The origin is None for what config.yaml and its default options say, or nothing does."""
    usual = {file.path for file in composition({}).files}
    origins: dict[str, str | None] = {}
    for file in composed.files.files:
        model = file.tree.get("model", {})
        for_task = model.get("runs", {}).get(composed.config.task, {}).get("settings", {})
        written = {**dict(_flat(file.tree)), **dict(_flat({"model": for_task}))}
        origins |= dict.fromkeys(written, None if file.path in usual else file.name)
    for key, setting in composed.laid_over.items():
        inner = setting.value if isinstance(setting.value, dict) else ()
        origins |= dict.fromkeys([key, *(f"{key}.{name}" for name in inner)], setting.origin)
    return {key: Setting(value, origins.get(key)) for key, value in _values(composed).items()}


def _values(composed: Composed) -> Tree:
    """Each group's option stands before its settings."""
    tree = asdict(composed.config)
    tree["model"] = tree["model"]["settings"]
    tree["dataset"] = {"options": tree["dataset"]["options"]}
    typed = {key: setting.value for key, setting in composed.laid_over.items()}
    choices = {group: typed.get(group, name) for group, name in composed.files.choices.items()}
    values: Tree = {}
    for name in ("preset", *tree):
        values |= {g: choice for g, choice in choices.items() if g.partition("/")[0] == name}
        values |= dict(_flat({name: tree[name]}))
    return values


def _flat(tree: Tree, prefix: str = "") -> Iterator[tuple[str, Any]]:
    """Down to the keys that an override may set."""
    for name, value in tree.items():
        is_section = not prefix or prefix == "model." or prefix + name == "dataset.options"
        if isinstance(value, dict) and is_section:
            yield from _flat(value, f"{prefix}{name}.")
        else:
            yield prefix + name, value
