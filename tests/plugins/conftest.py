import shutil
import sys
import tomllib
from importlib import invalidate_caches
from pathlib import Path
from types import SimpleNamespace

import pytest

from gainer_cli.artifacts import code
from gainer_cli.config import catalog, own_hydra, plugins, sources
from gainer_cli.models import registry

EXAMPLE = Path(__file__).parent / "example"
ABOUT_WHAT_IS_INSTALLED = (
    *(plugins.installed, catalog.options, sources.find_source, registry._schema),
    *(own_hydra._composition, own_hydra._listed, own_hydra._repository),
)


def restart():
    """Forgets what a new process would not know of the plugin."""
    for cached in ABOUT_WHAT_IS_INSTALLED:
        cached.cache_clear()
    for name in [name for name in sys.modules if name.startswith(("gainer_example", "loose"))]:
        del sys.modules[name]
    invalidate_caches()


@pytest.fixture
def plugin(tmp_path, monkeypatch):
    """The example, laid out as pip would install it."""
    site = tmp_path / "site"
    package = shutil.copytree(EXAMPLE / "gainer_example", site / "gainer_example")
    project = tomllib.loads((EXAMPLE / "pyproject.toml").read_text())["project"]
    info = site / f"gainer_example-{project['version']}.dist-info"
    info.mkdir()
    (info / "METADATA").write_text(f"Name: {project['name']}\nVersion: {project['version']}\n")
    with (info / "entry_points.txt").open("w") as file:
        for group, entries in project["entry-points"].items():
            print(f"[{group}]", *(f"{k} = {v}" for k, v in entries.items()), sep="\n", file=file)
    monkeypatch.syspath_prepend(site)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    monkeypatch.chdir(tmp_path)
    restart()
    yield SimpleNamespace(package=package, info=info, restart=restart)
    restart()


@pytest.fixture
def append(plugin):
    """append(file, line) edits the installed plugin."""

    def forget_the_code():
        restart()
        for cached in (code._closure, code._source, code._files_in):
            cached.cache_clear()

    def append(name, line):
        with (plugin.package / name).open("a") as source:
            print(line, file=source)
        forget_the_code()

    yield append
    forget_the_code()
