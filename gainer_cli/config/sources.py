"""The code that a config file names as `module:name`: gainer's own, or any that is importable."""

import re
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any

from gainer_cli.config.plugins import plugin_of, spec_of
from gainer_cli.errors import InputError, MissingCodeError

ROOT = Path(__file__).parents[2]
MODELS = "gainer_cli.models"
READERS = "gainer_cli.datasets.readers"
# No leading `__`, as importing a package's `__main__` would run its program.
NAME = r"(?!__)[^\W\d]\w*"
FORM = re.compile(rf"({NAME}(?:\.{NAME})*):({NAME})")


@dataclass(frozen=True)
class NamedCode:
    module: str
    name: str
    is_own: bool

    def __str__(self) -> str:
        return f"{self.module}:{self.name}"

    @property
    def top(self) -> str:
        return self.module.partition(".")[0]

    @property
    def is_registered(self) -> bool:
        return self.is_own or plugin_of(self.module) is not None

    @property
    def is_installed(self) -> bool:
        return self.is_own or spec_of(self.top) is not None

    @property
    def package(self) -> str | None:
        """A plugin's name, or else the name to import. None for gainer's own code."""
        if self.is_own:
            return None
        plugin = plugin_of(self.module)
        return plugin.distribution if plugin else self.top

    def load(self) -> Any:
        """None if the module holds nothing of that name."""
        try:
            return getattr(import_module(self.module), self.name, None)
        except ImportError as error:
            if self.is_own:
                raise
            raise MissingCodeError(
                f"Cannot import {self.module}: {error}. Check the name in the config file, and "
                "install what is missing or add its folder to PYTHONPATH."
            ) from None


@cache
def find_source(text: str, home: str) -> NamedCode:
    """A module of gainer's is written relative to the package `home`. Nothing is imported."""
    if not (match := FORM.fullmatch(text)):
        raise InputError(f"'{text}' names no code. Write package.module:Name in the config file.")
    module, name = match.groups()
    for own in (f"{home}.{module}", module):
        if own.startswith(f"{home}.") and (ROOT / f"{own.replace('.', '/')}.py").is_file():
            return NamedCode(own, name, is_own=True)
    return NamedCode(module, name, is_own=False)
