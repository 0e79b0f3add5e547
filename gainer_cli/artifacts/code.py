"""The code that builds an artifact, found by reading imports and without running any of it."""

import ast
import hashlib
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from importlib.util import resolve_name
from pathlib import Path

from gainer_cli.artifacts.hashing import hash_value
from gainer_cli.artifacts.packages import versions_behind

PACKAGE = "gainer_cli"
ROOT = Path(__file__).parents[2]
ONLY_MESSAGES = (f"{PACKAGE}.errors", f"{PACKAGE}.progress")


@dataclass(frozen=True)
class Code:
    """Some of gainer's modules, the hash of their source, and the packages that they import."""

    modules: frozenset[str]
    digest: str
    packages: dict[str, str | None]


@dataclass(frozen=True)
class _Source:
    digest: str
    imports: frozenset[str]


def code_of(modules: Iterable[str]) -> Code:
    """The modules with all that they import, at any depth and also inside functions."""
    return _closure(frozenset(modules))


@cache
def _closure(roots: frozenset[str]) -> Code:
    digests, outside, waiting = {}, set(), list(roots)
    while waiting:
        name = waiting.pop()
        if (top := name.partition(".")[0]) != PACKAGE:
            outside.add(top)
            continue
        if name != PACKAGE:
            waiting.append(name.rpartition(".")[0])
        if name not in digests and name not in ONLY_MESSAGES and (source := _source(name)):
            digests[name] = source.digest
            waiting.extend(source.imports)
    packages = versions_behind(outside - sys.stdlib_module_names)
    return Code(frozenset(digests), hash_value(digests), packages)


@cache
def _source(module: str) -> _Source | None:
    """None for a name such as `errors.InputError`, which lies inside a module."""
    stem = ROOT.joinpath(*module.split("."))
    for folder, name in ((stem, "__init__.py"), (stem.parent, f"{stem.name}.py")):
        if name in _files_in(folder):
            text = (folder / name).read_bytes()
            package = ".".join(folder.relative_to(ROOT).parts)
            imports = _imports(ast.parse(text, folder / name), package)
            return _Source(hashlib.sha256(text).hexdigest(), frozenset(imports))
    return None


@cache
def _files_in(folder: Path) -> frozenset[str]:
    """Listed, because on macOS and Windows the class `Graph` would open the file graph.py."""
    return frozenset(path.name for path in folder.glob("*.py"))


def _imports(node: ast.AST, package: str) -> Iterator[str]:
    match node:
        case ast.Import():
            yield from (alias.name for alias in node.names)
        case ast.ImportFrom():
            module = resolve_name("." * node.level + (node.module or ""), package)
            yield from (f"{module}.{alias.name}" for alias in node.names)
        case ast.If(test=ast.Name("TYPE_CHECKING")):
            for statement in node.orelse:
                yield from _imports(statement, package)
        case _:
            for block in ("body", "orelse", "finalbody", "handlers", "cases"):
                for statement in getattr(node, block, ()):
                    yield from _imports(statement, package)
