"""The config groups and their options: the user's own, gainer's, and those of plugins."""

from functools import cache
from pathlib import Path
from typing import Any

import yaml

from gainer_cli.config.plugins import installed
from gainer_cli.errors import InputError, unknown
from gainer_cli.progress import warn

Tree = dict[str, Any]

_PACKAGE = Path(__file__).parents[1]
# A wheel carries conf/ inside the package; a checkout has it alongside.
CONF = _PACKAGE / "conf" if (_PACKAGE / "conf").is_dir() else _PACKAGE.parent / "conf"


def search_path(config_dir: Path | None = None) -> tuple[Path, ...]:
    """The first folder that has a file wins, so installing a plugin changes none of gainer's."""
    if config_dir and not config_dir.is_dir():
        raise InputError(f"--config-dir {config_dir} is not a folder.")
    folders = (config_dir, CONF, *(plugin.conf for plugin in installed()))
    return tuple(folder for folder in folders if folder)


@cache
def groups() -> tuple[str, ...]:
    """Those of the defaults list in config.yaml."""
    entries = read_yaml(CONF / "config.yaml")["defaults"]
    return tuple(group for entry in entries if isinstance(entry, dict) for group in entry)


def is_group(key: str) -> bool:
    """An option's own defaults list may add a group under it, such as `model/kernel`."""
    return key.partition("/")[0] in groups()


@cache
def options(group: str, config_dir: Path | None = None) -> dict[str, Path]:
    found: dict[str, Path] = {}
    for folder in search_path(config_dir):
        for path in (folder / group).glob("*.yaml"):
            first = found.setdefault(path.stem, path)
            replaced_by_user = config_dir and first.parent == config_dir / group
            if first != path and not replaced_by_user:
                warn(f"{path} is left out, because {first} has its name.")
    return dict(sorted(found.items(), key=lambda option: option[1].name))


def option_path(group: str, name: str, config_dir: Path | None = None) -> Path:
    paths = options(group, config_dir)
    if not paths:
        raise unknown("config group", group, groups())
    if name not in paths:
        raise unknown("data set" if group == "dataset" else group, name, paths)
    return paths[name]


@cache
def pinned_revisions() -> dict[str | None, str]:
    """Return the commit of each encoder that gainer's own config files pin, by its name."""
    files = map(read_yaml, (CONF / "encoder").glob("*.yaml"))
    return {file["name"]: file["revision"] for file in files if "revision" in file}


@cache
def read_yaml(path: Path) -> Tree:
    """One file as written, without what its defaults list adds."""
    try:
        content = yaml.safe_load(path.read_text(encoding="utf-8")) or {}
    except (yaml.YAMLError, UnicodeError) as error:
        raise InputError(f"{path} is not valid YAML: {error}") from None
    if not isinstance(content, dict):
        raise InputError(f"{path} holds no settings. Write one `key: value` on each line.")
    blocks = {key: content.get(key, {}) for key in ("settings", "runs", "tuned")}
    for key in ("runs", "tuned"):
        if isinstance(blocks[key], dict):
            blocks |= {f"{key}.{name}": block for name, block in blocks[key].items()}
    for key, block in blocks.items():
        if not isinstance(block, dict):
            raise InputError(f"`{key}` in {path} must hold lines of the form `key: value`.")
    return content
