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
from gainer_cli.artifacts.packages import version_of, versions_behind
from gainer_cli.config.plugins import installed, spec_of

PACKAGE = "gainer_cli"
ROOT = Path(__file__).parents[2]
# These print, refuse, lock, fetch or store. They compute nothing, so no key covers them.
BYSTANDERS = frozenset(
    f"{PACKAGE}.{name}"
    for name in (
        *("errors", "progress", "limits", "retrying", "threads", "datasets.download"),
        *("artifacts.atomic", "artifacts.code", "artifacts.engines"),
        *("artifacts.outputs", "artifacts.store", "artifacts.user_cache"),
        *("config.plugins", "config.withheld", "config.workspace"),
    )
)


@dataclass(frozen=True)
class Code:
    """Modules of gainer or a plugin, the hash of their source, and the packages they import."""

    modules: frozenset[str]
    digest: str
    packages: dict[str, str | None]


@dataclass(frozen=True)
class _Source:
    digest: str
    imports: frozenset[str]


def code_of(modules: Iterable[str], apart_from: Iterable[str] = ()) -> Code:
    """Return the modules with all that they import, at any depth and also inside functions.

    An import of one of the modules in `apart_from` is not followed.
    """
    roots = frozenset(modules)
    return _closure(roots, BYSTANDERS | (frozenset(apart_from) - roots))


@cache
def _closure(roots: frozenset[str], skipped: frozenset[str]) -> Code:
    """Other packages count by their version. A root's own package counts by its source too."""
    digests: dict[str, str] = {}
    outside, waiting = set(), list(roots)
    own = {PACKAGE, *(root.partition(".")[0] for root in roots)}
    while waiting:
        if (name := waiting.pop()) in skipped:
            continue
        if (top := name.partition(".")[0]) != PACKAGE:
            outside.add(top)
            if top not in own and not (len(own) > 1 and _may_change_unseen(top)):
                continue
        if name != top:
            waiting.append(name.rpartition(".")[0])
        if name not in digests and (source := _source(name)):
            digests[name] = source.digest
            waiting.extend(source.imports)
    packages = versions_behind(outside - sys.stdlib_module_names)
    return Code(frozenset(digests), hash_value(digests), packages)


def _may_change_unseen(top: str) -> bool:
    """A plugin may be edited in place, and a loose module has no version to go by."""
    if top in sys.stdlib_module_names:
        return False
    return any(p.package.partition(".")[0] == top for p in installed()) or version_of(top) == ""


@cache
def _source(module: str) -> _Source | None:
    """None for a name such as `errors.InputError`, which lies inside a module."""
    top, *inner = module.split(".")
    for stem in (place.joinpath(*inner) for place in _places_of(top)):
        for folder, name in ((stem, "__init__.py"), (stem.parent, f"{stem.name}.py")):
            if name in _files_in(folder):
                text = (folder / name).read_bytes()
                package = module if folder == stem else module.rpartition(".")[0]
                imports = _imports(ast.parse(text, folder / name), package)
                return _Source(hashlib.sha256(text).hexdigest(), frozenset(imports))
    return None


def _places_of(top: str) -> list[Path]:
    """A package's folders, or a single module's file without its suffix."""
    if top == PACKAGE:
        return [ROOT / PACKAGE]
    if (spec := spec_of(top)) is None:
        return []
    folders = spec.submodule_search_locations
    return [*map(Path, folders)] if folders else [Path(spec.origin or top).with_suffix("")]


@cache
def _files_in(folder: Path) -> frozenset[str]:
    """Listed, because on macOS and Windows the class `Graph` would open the file graph.py."""
    return frozenset(path.name for path in folder.glob("*.py"))


def _imports(node: ast.AST, package: str) -> Iterator[str]:
    match node:
        case ast.Import():
            yield from (alias.name for alias in node.names)
        case ast.ImportFrom() if package or not node.level:
            module = resolve_name("." * node.level + (node.module or ""), package)
            yield from (f"{module}.{alias.name}" for alias in node.names)
        case ast.If(test=ast.Name("TYPE_CHECKING")):
            for statement in node.orelse:
                yield from _imports(statement, package)
        case _:
            for block in ("body", "orelse", "finalbody", "handlers", "cases"):
                for statement in getattr(node, block, ()):
                    yield from _imports(statement, package)
