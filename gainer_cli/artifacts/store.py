"""Builds each artifact once, under a key made of its code, settings and inputs' content."""

import json
import shutil
import stat
import sys
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import asdict
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import psutil

from gainer_cli.artifacts.atomic import locked, replacing, sibling
from gainer_cli.artifacts.code import Code
from gainer_cli.artifacts.engines import joined, watching_engines
from gainer_cli.artifacts.hashing import files_under, hash_value
from gainer_cli.artifacts.manifest import ARTIFACT_FORMAT, MANIFEST, SealedBundle, seal
from gainer_cli.artifacts.outputs import make_private
from gainer_cli.runtime.bundle import Bundle

STAGES = ("preprocess", "build-graph", "compute-radius", "train", "eval")
KEY_LENGTH = 16
ARTIFACT_PATTERN = "*-" + "[0-9a-f]" * KEY_LENGTH

Summary = dict[str, Any]


class NotBuiltError(Exception):
    """A read-only store was asked for an artifact that does not exist yet."""


class Artifact(SealedBundle):
    def __init__(self, path: Path, cached: bool = True) -> None:
        remedy = "Delete it or run `gainer clean --damaged`, then try again."
        super().__init__(path, remedy, ARTIFACT_FORMAT)
        self.cached = cached


class Draft(Bundle):
    """An artifact being written. `checkpoint` is a folder that outlives a killed attempt."""

    def __init__(self, path: Path, checkpoint: Path, private: bool = False) -> None:
        super().__init__(path)
        self._checkpoint, self._private = checkpoint, private

    @property
    def checkpoint(self) -> Path:
        if self._private:
            self._checkpoint.mkdir(stat.S_IRWXU, exist_ok=True)
        return self._checkpoint


class Store:
    def __init__(self, root: Path, force: str | None = None, read_only: bool = False) -> None:
        self.root = root
        self.force = force
        self.read_only = read_only
        self._built: set[Path] = set()

    def get(
        self,
        stage: str,
        name: str,
        build: Callable[[Draft], Summary | None],
        *,
        code: Code,
        settings: Mapping[str, Any],
        inputs: Mapping[str, Artifact],
        private: bool = False,
    ) -> Artifact:
        """Find the artifact, or build it. Only its owner can read one that is `private`."""
        digests = {role: artifact.digest for role, artifact in inputs.items()}
        built_by = {"source": code.digest, "packages": code.packages}
        key = hash_value([built_by, settings, digests])[:KEY_LENGTH]
        path = self.root / stage / f"{name}-{key}"
        forced = stage == self.force and path not in self._built
        if path.exists() and not forced:
            if private:
                with suppress(OSError):  # it may be another user's
                    make_private(path)
            return Artifact(path, cached=path not in self._built)
        if self.read_only:
            raise NotBuiltError(path)
        with locked(path):
            if path.exists() and not forced:
                return Artifact(path)
            started, checkpoint = time.perf_counter(), sibling(path, "checkpoint")
            with replacing(path, _added_to_artifact) as folder:
                with watching_engines() as used:
                    summary = build(Draft(folder, checkpoint, private)) or {}
                seal(
                    folder,
                    "artifact",
                    summary,
                    ARTIFACT_FORMAT,
                    stage=stage,
                    code=built_by,
                    settings=json.loads(json.dumps(settings, default=asdict)),
                    inputs={
                        role: f"{artifact.path.parent.name}/{artifact.path.name}"
                        for role, artifact in inputs.items()
                    },
                    engine=joined([*used, *(each.manifest["engine"] for each in inputs.values())]),
                    created=datetime.now(UTC).isoformat(timespec="seconds"),
                    seconds=round(time.perf_counter() - started, 3),
                    peak_memory_bytes=peak_memory_bytes(),
                )
                if private:
                    make_private(folder)
            shutil.rmtree(checkpoint, ignore_errors=True)
        self._built.add(path)
        return Artifact(path, cached=False)

    def folders(self, stage: str) -> Iterator[Path]:
        """The finished artifacts of a stage."""
        for manifest in sorted((self.root / stage).glob(f"{ARTIFACT_PATTERN}/{MANIFEST}")):
            yield manifest.parent


def _added_to_artifact(folder: Path) -> set[str]:
    """Return the files that someone put into a finished artifact, such as a plot of their own."""
    with suppress(OSError, ValueError, KeyError, TypeError):
        listed = json.loads((folder / MANIFEST).read_bytes())["files"]
        return files_under(folder).keys() - {MANIFEST, *listed}
    return set()


def peak_memory_bytes() -> int:
    """The most memory that this process has held so far."""
    if sys.platform == "win32":
        return psutil.Process().memory_info().peak_wset
    if (status := Path("/proc/self/status")).exists():
        # Linux starts a new process's ru_maxrss at its parent's.
        for line in status.read_text().splitlines():
            if line.startswith("VmHWM:"):
                return int(line.split()[1]) * 1024
    import resource

    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return peak if sys.platform == "darwin" else peak * 1024
