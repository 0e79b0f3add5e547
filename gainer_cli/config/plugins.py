"""The installed packages that register with gainer, found without running their code."""

from dataclasses import dataclass
from functools import cache
from importlib import metadata
from importlib.machinery import ModuleSpec
from importlib.util import find_spec
from pathlib import Path

from gainer_cli.progress import warn

ENTRY_POINT = "gainer.plugins"


@dataclass(frozen=True)
class Plugin:
    """`package` is the name to import, and `distribution` the name to install."""

    package: str
    distribution: str
    conf: Path | None


@cache
def installed() -> tuple[Plugin, ...]:
    """In the order of their names. A broken one must not stop the commands that do without it."""
    plugins = []
    for entry in sorted(metadata.entry_points(group=ENTRY_POINT), key=lambda entry: entry.name):
        distribution = entry.dist.name if entry.dist else entry.name
        if spec := spec_of(entry.value):
            folders = (Path(folder, "conf") for folder in spec.submodule_search_locations or ())
            plugins.append(
                Plugin(entry.value, distribution, next(filter(Path.is_dir, folders), None))
            )
        else:
            warn(
                f"The plugin {distribution} is left out: its entry point is '{entry.value}', "
                "which is not the name of an installed package."
            )
    return tuple(plugins)


def plugin_of(module: str) -> Plugin | None:
    return next((each for each in installed() if f"{module}.".startswith(f"{each.package}.")), None)


def spec_of(module: str) -> ModuleSpec | None:
    """Imports the packages above a dotted name, and never the module itself."""
    try:
        return find_spec(module)
    except (ImportError, ValueError):
        return None
