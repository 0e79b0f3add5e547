"""Hydra's defaults lists, which say what files make up a config, and in what order.

Hydra's global instance is left alone, as it may belong to the application that calls gainer.
A table composes thousands of configs, and `hydra.compose` takes 0.1 s for each. So the files are
merged as plain dictionaries, and configs whose defaults lists have the same shape share one.
"""

import copy
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from hydra import version
from hydra._internal.config_repository import ConfigRepository
from hydra._internal.core_plugins.file_config_source import FileConfigSource
from hydra._internal.defaults_list import create_defaults_list
from hydra.core.object_type import ObjectType
from hydra.core.override_parser.types import Override, OverrideType, ValueType
from hydra.errors import HydraException
from hydra.plugins.config_source import ConfigResult, ConfigSource
from omegaconf import OmegaConf
from omegaconf.errors import OmegaConfBaseException
from yaml import YAMLError

from gainer_cli.config.catalog import CONF, Tree, groups, option_path, read_yaml, search_path
from gainer_cli.errors import InputError

Choices = tuple[tuple[str, str], ...]

PRIMARY = "config"
# Hydra's parser and its version setting keep state between calls.
ONE_AT_A_TIME = threading.RLock()


@dataclass(frozen=True)
class ConfigFile:
    """`tree` holds the file's settings at their place in the whole config."""

    path: Path
    tree: Tree

    @cached_property
    def is_own(self) -> bool:
        return self.path.is_relative_to(CONF)

    @cached_property
    def name(self) -> str:
        return self.path.relative_to(CONF.parent).as_posix() if self.is_own else str(self.path)


@dataclass(frozen=True)
class Composition:
    """The option of every group, and the files, of which later ones win."""

    choices: Mapping[str, str | None]
    files: tuple[ConfigFile, ...]

    def tree(self) -> Tree:
        return _merged([file.tree for file in self.files])

    def section(self, group: str) -> Tree:
        return _merged([file.tree[group] for file in self.files if group in file.tree])


def composition(choices: Mapping[str, Any], config_dir: Path | None = None) -> Composition:
    return _composition(tuple(sorted((g, str(name)) for g, name in choices.items())), config_dir)


def read_option(group: str, name: str, config_dir: Path | None = None) -> Tree:
    """One option's settings, with those that it inherits through its defaults list."""
    return composition({group: name}, config_dir).section(group)


@cache
def _composition(choices: Choices, config_dir: Path | None) -> Composition:
    """An option that names no other file just takes the place of its group's default.

    That holds among gainer's own files, as none of their defaults lists depends on a choice.
    """
    with ONE_AT_A_TIME, _version_base("1.3"), _one_message():
        repository = _repository(config_dir)
        for group, name in choices:
            option_path(group, name, config_dir)
        plain = {g: name for g, name in choices if g in groups() and repository.is_plain(g, name)}
        shape = _listed(tuple(each for each in choices if each[0] not in plain), config_dir)
        if not all(file.is_own for file in shape.files):
            return _listed(choices, config_dir)
        in_place_of = {
            option_path(group, str(shape.choices[group])): repository.file(f"{group}/{name}", group)
            for group, name in plain.items()
        }
    files = tuple(in_place_of.get(file.path, file) for file in shape.files)
    return Composition({**shape.choices, **plain}, files)


@cache
def _listed(choices: Choices, config_dir: Path | None) -> Composition:
    repository = _repository(config_dir)
    overrides = [
        Override(OverrideType.CHANGE, group, ValueType.ELEMENT, name) for group, name in choices
    ]
    listed = create_defaults_list(repository, PRIMARY, overrides, False, False)
    files = (repository.file(str(each.config_path), each.package or "") for each in listed.defaults)
    return Composition(listed.overrides.known_choices, tuple(files))


class _Repository(ConfigRepository):
    """Reads each file once. The primary config is always gainer's own."""

    def __init__(self, folders: tuple[Path, ...]) -> None:
        self.sources = [_source(folder) for folder in folders]
        self.load_config = cache(self._checked)  # type: ignore[method-assign]
        self.file = cache(self._file)
        self._find_object_source = cache(self._source_of)  # type: ignore[method-assign]

    def is_plain(self, group: str, name: str) -> bool:
        loaded = self.load_config(f"{group}/{name}")
        return loaded is not None and not loaded.defaults_list and not loaded.header["package"]

    def _source_of(self, config_path: str, object_type: ObjectType | None) -> ConfigSource | None:
        if config_path == PRIMARY:
            return _source(CONF)
        return super()._find_object_source(config_path, object_type)

    def _path(self, config_path: str) -> Path | None:
        source = self._source_of(config_path, ObjectType.CONFIG)
        return Path(source.path, f"{config_path.removesuffix('.yaml')}.yaml") if source else None

    def _checked(self, config_path: str) -> ConfigResult | None:
        if path := self._path(config_path):
            read_yaml(path)  # for its messages, which name the file
        return super().load_config(config_path)

    def _file(self, config_path: str, package: str) -> ConfigFile:
        path, loaded = self._path(config_path), self.load_config(config_path)
        assert path and loaded, "the defaults list holds only files that exist"
        tree: Any = OmegaConf.to_container(loaded.config)
        for name in reversed(package.split(".")) if package else ():
            tree = {name: tree}
        return ConfigFile(path, tree)


@cache
def _repository(config_dir: Path | None) -> _Repository:
    return _Repository(search_path(config_dir))


def _source(folder: Path) -> ConfigSource:
    return FileConfigSource("gainer", f"file://{folder}")


def _merged(trees: list[Tree]) -> Tree:
    """Shares nothing with `trees`. Sections are joined key by key, and other values replaced."""
    whole: Tree = {}
    for tree in trees:
        for key, value in tree.items():
            if isinstance(value, dict):
                earlier = whole.get(key)
                whole[key] = _merged([earlier, value] if isinstance(earlier, dict) else [value])
            else:
                whole[key] = copy.deepcopy(value) if isinstance(value, list) else value
    return whole


@contextmanager
def _one_message() -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except (HydraException, OmegaConfBaseException, ValueError, YAMLError) as error:
        reason = " ".join(str(error).partition("\n\n")[0].split())
        raise InputError(f"Cannot compose the config: {reason}") from None


@contextmanager
def _version_base(base: str) -> Iterator[None]:
    holder = version.VersionBase.instance()
    callers = holder.version_base
    version.setbase(base)
    try:
        yield
    finally:
        holder.version_base = callers
