"""A saved model: one folder that needs neither the training file nor `outputs/`.

manifest.json   the format version, the assessment, and every file's checksum
about.json      the settings and the input columns
*.npy, *.json   what it remembers of the table: see remembered.py
answering/      the classes, their prior and the calibration
scorer/         gainer-plus or gainer-fast on texts, as the runtime reads it
model/, parts/  any other model: what it learnt, and what the earlier stages built for it
"""

import hashlib
import json
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path, PurePosixPath
from typing import Any

from gainer_cli.artifacts.atomic import is_scratch, read_steadily, replacing
from gainer_cli.artifacts.hashing import files_under
from gainer_cli.artifacts.manifest import MANIFEST, MODEL_FORMAT, DamagedError, SealedBundle, seal
from gainer_cli.errors import InputError
from gainer_cli.runtime.bundle import Bundle
from gainer_cli.runtime.classifier import ANSWERING, TABLE

KIND = "model"
REMEDY = "Copy the model again, or run `gainer fit` again."
FILE_BROWSERS_OWN = (".DS_Store", "Thumbs.db", "desktop.ini")

Files = dict[str, bytes]


def read_files(folder: Path) -> Files:
    """The whole model at once, so that a `fit` into its folder cannot mix two models."""
    return read_steadily(folder, lambda: _read_files(folder))


def _read_files(folder: Path) -> Files:
    if not (folder / MANIFEST).exists() and not (folder / "about.json").exists():
        raise InputError(f"{folder} is not a gainer model. Name a folder that `gainer fit` wrote.")
    manifest = SealedBundle(folder, REMEDY, MODEL_FORMAT).manifest
    if manifest.get("kind") != KIND:
        raise InputError(
            f"{folder} is a stage's artifact, not a model. Make one with `gainer fit`."
        )
    files = {MANIFEST: json.dumps(manifest, indent=1).encode()}
    for name, listed in manifest["files"].items():
        inside = not PurePosixPath(name).is_absolute() and ".." not in PurePosixPath(name).parts
        files[name] = (folder / name).read_bytes() if inside else b""
        if not inside or hashlib.sha256(files[name]).hexdigest() != listed.get("sha256"):
            raise DamagedError(f"{folder} is damaged: {name} is missing or changed. {REMEDY}")
    return files


@contextmanager
def writing(destination: Path, summary: dict[str, Any] | None = None) -> Iterator[Bundle]:
    """Yield the folder to fill. With a `summary` it is then sealed; without, it brings its own."""
    check_destination(destination)
    with replacing(destination.resolve()) as folder:
        yield Bundle(folder)
        if summary is not None:
            seal(folder, KIND, summary, format_of(Bundle(folder)))
        # safetensors writes files that only their owner can read.
        for file in files_under(folder).values():
            shutil.copymode(folder / MANIFEST, file)


def format_of(model: Bundle) -> int:
    """The oldest version that can hold it, so that an older gainer opens whatever it can run."""
    return 3 if model.has(TABLE) or model.child(ANSWERING).has("rivalry.json") else 2


def check_destination(destination: Path, outputs: Path | None = None) -> None:
    """Only a new or empty folder, or one that holds a gainer model and nothing else, is written."""
    target = destination.resolve()
    if Path.cwd().is_relative_to(target):
        raise InputError(f"{destination} is or holds the working folder. Name a new one with -o.")
    nearest = target if target.is_dir() else next(f for f in target.parents if f.exists())
    if not (nearest.is_dir() and os.access(nearest, os.W_OK)):
        raise InputError(f"{nearest} is not a folder that can be written. Choose another with -o.")
    if outputs and outputs.resolve().is_relative_to(target):
        raise InputError(f"{destination} would hold the outputs folder. Choose another with -o.")
    read_steadily(destination, lambda: _check_contents(destination))


def _check_contents(destination: Path) -> None:
    if not destination.exists():
        return
    held = set(_users_files(destination))
    if destination.is_dir() and not held:
        return
    manifest = manifest_at(destination)
    if manifest is None:
        raise InputError(f"{destination} exists and is not a gainer model. Choose another with -o.")
    for name in sorted(held - {MANIFEST, *manifest["files"]})[:1]:
        raise InputError(
            f"{destination} holds {name}, which is not part of the model and would be lost. "
            "Move it, or choose another folder with -o."
        )


def _users_files(folder: Path) -> Iterator[str]:
    """Without what a writer at work or a file browser leaves there."""
    for parent, folders, names in os.walk(folder):
        place = Path(parent).relative_to(folder)
        folders[:] = [name for name in folders if not is_scratch((place / name).as_posix())]
        for name in names:
            path = (place / name).as_posix()
            if not (name in FILE_BROWSERS_OWN or name.startswith("._") or is_scratch(path)):
                yield path


def manifest_at(folder: Path) -> dict[str, Any] | None:
    """Of the model in that folder, if there is one, unchecked."""
    with suppress(OSError, ValueError, KeyError, TypeError):
        manifest: dict[str, Any] = json.loads((folder / MANIFEST).read_bytes())
        if manifest["kind"] == KIND and isinstance(manifest["files"], dict):
            return manifest
    return None
