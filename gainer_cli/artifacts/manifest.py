"""The manifest that marks a folder as finished and lets damage be noticed."""

import json
import platform
from functools import cache
from importlib import metadata
from pathlib import Path
from typing import Any

from gainer_cli import __version__
from gainer_cli.artifacts.hashing import files_under, hash_path, hash_value
from gainer_cli.errors import InputError
from gainer_cli.runtime.bundle import Bundle

ARTIFACT_FORMAT = 1
MODEL_FORMAT = 6
MANIFEST = "manifest.json"
RECORDED_PACKAGES = ("torch", "dgl", "numpy", "scipy", "scikit-learn", "sentence-transformers")

_UNREADABLE = (
    *(FileNotFoundError, IsADirectoryError, NotADirectoryError),
    *(json.JSONDecodeError, UnicodeError, AttributeError, KeyError, TypeError),
)


class DamagedError(InputError):
    """A finished folder no longer matches its manifest."""


class SealedBundle(Bundle):
    """A finished folder. Sizes are checked on opening, and a file's checksum when it is read.

    `newest_format` is the highest format version that the caller can read.
    """

    def __init__(self, path: Path, remedy: str, newest_format: int) -> None:
        super().__init__(path, self._check_content)
        self._remedy = remedy
        try:
            self.manifest: dict[str, Any] = json.loads((path / MANIFEST).read_bytes())
            self.format_version: int = self.manifest["format_version"]
            if self.format_version > newest_format:
                raise InputError(
                    f"{path} has format version {self.format_version}, and this gainer reads up "
                    f"to {newest_format}. Upgrade gainer to open it."
                )
            sizes = {name: file["bytes"] for name, file in self.manifest["files"].items()}
            self.digest = hash_value(self.manifest["files"])
            self.summary: dict[str, Any] = self.manifest["summary"]
        except _UNREADABLE:
            raise self._damaged(MANIFEST) from None
        for name, size in sizes.items():
            if not (path / name).is_file() or (path / name).stat().st_size != size:
                raise self._damaged(name)

    def check_all(self) -> None:
        for name in self.manifest["files"]:
            self._check_content(self.path / name)

    def _check_content(self, file: Path) -> None:
        name = file.relative_to(self.path).as_posix()
        found = hash_path(file) if file.exists() else None
        if found != self.manifest["files"].get(name, {}).get("sha256"):
            raise self._damaged(name)

    def _damaged(self, name: str) -> DamagedError:
        return DamagedError(f"{self.path} is damaged: {name} is missing or changed. {self._remedy}")


def seal(
    folder: Path, kind: str, summary: dict[str, Any], format_version: int, **details: Any
) -> None:
    listed = {
        name: (path.stat().st_size, hash_path(path)) for name, path in files_under(folder).items()
    }
    (folder / MANIFEST).write_bytes(manifest_of(listed, kind, summary, format_version, **details))


def manifest_of(
    files: dict[str, tuple[int, str]],
    kind: str,
    summary: dict[str, Any],
    format_version: int,
    **details: Any,
) -> bytes:
    """`files` has each one's size and SHA-256."""
    manifest = {
        "format_version": format_version,
        "kind": kind,
        **details,
        "summary": summary,
        "packages": _package_versions(),
        "files": {name: {"bytes": size, "sha256": sha} for name, (size, sha) in files.items()},
    }
    return json.dumps(manifest, indent=1, allow_nan=False).encode()


@cache
def _package_versions() -> dict[str, str]:
    versions = {"gainer": __version__, "python": platform.python_version()}
    for name in RECORDED_PACKAGES:
        for distribution in metadata.distributions(name=name):
            versions[name] = distribution.version
    return versions
