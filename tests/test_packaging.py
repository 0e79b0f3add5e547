import ast
import re
import sys
import tomllib
from importlib import metadata
from pathlib import Path

from gainer_cli.artifacts import code

PROJECT = tomllib.loads((Path(__file__).parents[1] / "pyproject.toml").read_text())["project"]
SOURCES = sorted((code.ROOT / "gainer_cli").rglob("*.py"))


def name_of(requirement):
    return re.match(r"[\w-]+", requirement)[0].lower().replace("_", "-")


def test_every_imported_package_is_declared():
    extras = [
        each
        for name, each in PROJECT["optional-dependencies"].items()
        if name not in ("dev", "bench")
    ]
    declared = set(map(name_of, sum(extras, PROJECT["dependencies"])))
    imported = {
        name.partition(".")[0]
        for path in SOURCES
        for name in code._imports(ast.parse(path.read_bytes()), "gainer_cli.a.b")
    }
    providers = metadata.packages_distributions() | {"fasttext": ["fasttext-numpy2"]}
    outside = imported - sys.stdlib_module_names - {"gainer_cli"}
    assert {"yaml", "transformers"} <= outside
    assert not {
        name for name in outside if declared.isdisjoint(map(name_of, providers.get(name, [name])))
    }


def test_no_message_advises_installing_a_package_named_gainer():
    """That name on PyPI is not this project's."""
    advice = re.compile(r"pip install ['\"]?gainer\b")
    pages = [*SOURCES, *code.ROOT.glob("docs/*.md"), code.ROOT / "README.md"]
    assert not [path for path in pages if advice.search(path.read_text(encoding="utf-8"))]
