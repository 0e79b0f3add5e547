"""What the outputs folder holds, and removing the parts of it that gainer wrote."""

import json
import os
import re
import shutil
from collections import defaultdict
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from gainer_cli.artifacts.atomic import SCRATCH, sibling
from gainer_cli.artifacts.manifest import MANIFEST, DamagedError
from gainer_cli.artifacts.outputs import RUNNING, exclusive_use
from gainer_cli.artifacts.store import KEY_LENGTH, STAGES, Artifact
from gainer_cli.errors import GainerError, InputError, unknown

OWN_SUFFIXES = (".npy", ".npz", ".json", ".csv", ".safetensors")

_NAME = rf"[\w-]+-[0-9a-f]{{{KEY_LENGTH}}}"
_ENTRY = re.compile(rf"({_NAME})|\.({_NAME})\.(?:lock|checkpoint|{SCRATCH})")


@dataclass(frozen=True)
class ArtifactPlace:
    """The place of one artifact: its folder, its lock, and what killed runs left beside it."""

    path: Path
    scratches: tuple[Path, ...]

    @property
    def lock(self) -> Path:
        return sibling(self.path, "lock")

    def leftovers(self) -> list[Path]:
        paths = [*self.scratches, sibling(self.path, "checkpoint")]
        return [path for path in paths if _is_folder(path)]

    def holds_artifact(self) -> bool:
        """Where the manifest is lost, the lock file shows that gainer built the folder."""
        return _is_folder(self.path) and (self._listed() is not None or self.lock.is_file())

    def is_damaged(self) -> bool:
        try:
            Artifact(self.path).check_all()
        except InputError as error:
            return isinstance(error, DamagedError)  # a newer format is no damage
        return False

    def foreign_file(self) -> str | None:
        """A file in the artifact's folder that gainer did not put there, if there is one."""
        listed = self._listed()
        for path in self.path.rglob("*"):
            name = path.relative_to(self.path).as_posix()
            own = path.suffix in OWN_SUFFIXES if listed is None else name in {*listed, MANIFEST}
            if path.is_symlink() or not (own or path.is_dir()):
                return name
        return None

    def _listed(self) -> list[str] | None:
        try:
            manifest = json.loads((self.path / MANIFEST).read_bytes())
            return list(manifest["files"]) if manifest["kind"] == "artifact" else None
        except (OSError, ValueError, KeyError, TypeError):
            return None


def survey(root: Path) -> dict[str, Any]:
    """Each stage's artifacts and unfinished folders, and the size of everything else."""
    stages = {}
    for stage in STAGES:
        slots = list(_slots(root / stage))
        artifacts = [slot.path for slot in slots if slot.holds_artifact()]
        unfinished = [path for slot in slots for path in slot.leftovers()]
        stages[stage] = {
            "artifacts": len(artifacts),
            "unfinished": len(unfinished),
            "bytes": sum(map(_size, artifacts + unfinished)),
        }
    other = _size(root) - sum(held["bytes"] for held in stages.values())
    return {"stages": stages, "other_bytes": max(other, 0)}


def clean(root: Path, stages: Collection[str], only_damaged: bool) -> dict[str, Any]:
    for stage in stages:
        if stage not in STAGES:
            raise unknown("stage", stage, STAGES)
    if only_damaged or not sibling(root / RUNNING, "lock").exists():  # no run has ever used it
        return _remove(root, stages, only_damaged)
    with exclusive_use(root) as is_free:
        if not is_free:
            raise GainerError(
                f"A running command is using {root}, so nothing was removed. Clean it once that "
                "command has ended."
            )
        return _remove(root, stages, only_damaged)


def _remove(root: Path, stages: Collection[str], only_damaged: bool) -> dict[str, Any]:
    removed: dict[str, int] = {}
    kept: dict[str, str] = {}
    for slot in [slot for stage in stages for slot in _slots(root / stage)]:
        is_artifact = slot.holds_artifact()
        if slot.lock.is_symlink() or not (is_artifact or slot.leftovers() or slot.lock.is_file()):
            continue
        had_lock = slot.lock.exists()
        try:
            with FileLock(slot.lock, timeout=0):
                doomed = slot.leftovers()
                if is_artifact and (not only_damaged or slot.is_damaged()):
                    if foreign := slot.foreign_file():
                        kept[str(slot.path)] = f"it holds {foreign}, which gainer did not write"
                    else:
                        doomed.append(slot.path)
                for path in doomed:
                    removed[str(path)] = _size(path)
                    shutil.rmtree(path)
            # Windows cannot remove a file that is open. Two writers that now lock different
            # files would only repeat each other's work, since each has its own scratch folder.
            if not (had_lock and slot.path.exists()):
                with suppress(OSError):
                    slot.lock.unlink()
        except Timeout:
            kept[str(slot.path)] = "another process is writing it"
    return {"removed": list(removed), "freed_bytes": sum(removed.values()), "kept": kept}


def _slots(folder: Path) -> Iterator[ArtifactPlace]:
    entries = folder.iterdir() if _is_folder(folder) else ()
    scratches: dict[str, list[Path]] = defaultdict(list)
    for entry in entries:
        if match := _ENTRY.fullmatch(entry.name):
            is_scratch = entry.suffix == ".partial"
            scratches[match[1] or match[2]] += [entry] if is_scratch else []
    for name in sorted(scratches):
        yield ArtifactPlace(folder / name, tuple(sorted(scratches[name])))


def _is_folder(path: Path) -> bool:
    return path.is_dir() and not path.is_symlink()


def _size(folder: Path) -> int:
    """Another process may rename or remove files meanwhile."""
    size = 0
    for parent, _, names in os.walk(folder):
        for name in names:
            with suppress(FileNotFoundError):
                size += Path(parent, name).lstat().st_size
    return size
