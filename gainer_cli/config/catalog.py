"""The config groups and their options, in gainer's `conf/` and in the user's own folder."""

from functools import cache
from pathlib import Path
from typing import Any

import yaml

from gainer_cli.errors import InputError, unknown

GROUPS = (
    "preset",
    "task",
    "dataset",
    "model",
    "split",
    "corpus",
    "vectors",
    "encoder",
    "radius",
    "features",
)

_PACKAGE = Path(__file__).parents[1]
# A wheel carries conf/ inside the package; a checkout has it alongside.
CONF = _PACKAGE / "conf" if (_PACKAGE / "conf").is_dir() else _PACKAGE.parent / "conf"


@cache
def options(group: str, config_dir: Path | None = None) -> dict[str, Path]:
    if config_dir and not config_dir.is_dir():
        raise InputError(f"--config-dir {config_dir} is not a folder.")
    roots = [CONF, config_dir] if config_dir else [CONF]
    return {path.stem: path for root in roots for path in sorted((root / group).glob("*.yaml"))}


def read_option(group: str, name: str, config_dir: Path | None = None) -> dict[str, Any]:
    """One option's file as written, without composition."""
    paths = options(group, config_dir)
    if name not in paths:
        raise unknown("data set" if group == "dataset" else group, name, paths)
    return read_yaml(paths[name])


@cache
def read_yaml(path: Path) -> dict[str, Any]:
    try:
        content = yaml.safe_load(path.read_text(encoding="utf-8")) or {}
    except (yaml.YAMLError, UnicodeError) as error:
        raise InputError(f"{path} is not valid YAML: {error}") from None
    if not isinstance(content, dict):
        raise InputError(f"{path} holds no settings. Write one `key: value` on each line.")
    for key in ("brings", "runs", "tuned"):
        if not isinstance(content.get(key, {}), dict):
            raise InputError(f"`{key}` in {path} must hold lines of the form `key: value`.")
    return content
