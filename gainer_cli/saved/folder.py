"""A saved model: one folder that needs neither the training file nor `outputs/`.

manifest.json   the format version, the assessment, and every file's checksum
about.json      the settings and the input columns
*.npy, *.json   what it remembers of the table: see remembered.py
answering/      the classes, their prior and the calibration
baseline/       the held-back rows' shares, with which `drift` compares new texts
scorer/         gainer-plus or gainer-fast on texts, as the runtime reads it
model/, parts/  any other model: what it learnt, and what the earlier stages built for it
"""

import hashlib
import json
import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import fields
from pathlib import Path, PurePosixPath
from typing import Any

from gainer_cli.artifacts.atomic import is_scratch, read_steadily, replacing
from gainer_cli.artifacts.manifest import (
    MANIFEST,
    MODEL_FORMAT,
    DamagedError,
    SealedBundle,
    manifest_of,
)
from gainer_cli.errors import InputError
from gainer_cli.progress import note
from gainer_cli.runtime.bundle import Bundle, HeldBundle
from gainer_cli.saved.remembered import Remembered

KIND = "model"
REMEDY = "Copy the model again, or run `gainer fit` again."
FILE_BROWSERS_OWN = (".DS_Store", "Thumbs.db", "desktop.ini")
OWN_FILE = re.compile(
    rf"(manifest|about|{'|'.join(field.name for field in fields(Remembered))})\.(json|npy)"
    r"|(answering|baseline|scorer|model|parts)/.+\.(json|npy|npz|onnx|safetensors)"
)

Files = dict[str, bytes]


def read_files(folder: Path) -> Files:
    """Read the whole model at once, so that a `fit` into its folder cannot mix two models."""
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


def sealed(files: Files, summary: dict[str, Any]) -> Files:
    """Return the files with a manifest of today's format version."""
    names = sorted(files.keys() - {MANIFEST})
    listed = {name: (len(files[name]), hashlib.sha256(files[name]).hexdigest()) for name in names}
    return files | {MANIFEST: manifest_of(listed, KIND, summary, MODEL_FORMAT)}


def write_files(files: Files, destination: Path) -> None:
    """Call `check_destination` first. A file that is put into the folder after that stays there."""
    with replacing(destination.resolve(), _added_files) as folder:
        HeldBundle(files).copy_to(Bundle(folder))
    if spells_words(files):
        note(
            "This model's vocabulary is readable in its folder: every word of the training "
            "texts, names included. Today's gainer-plus and preset=fast save only hashes."
        )


def check_destination(destination: Path, outputs: Path | None = None) -> None:
    """Refuse all but a new or empty folder, or one that holds a gainer model and nothing else."""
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
    added = _added_files(destination)
    if destination.is_file() or (added and not _model_files(destination)):
        raise InputError(f"{destination} exists and is not a gainer model. Choose another with -o.")
    if added:
        raise InputError(
            f"{destination} holds {added[0]}, which is not part of the model. Move it, or choose "
            "another folder with -o."
        )


def _added_files(folder: Path) -> list[str]:
    return sorted(set(_all_files(folder)) - _model_files(folder))


def _model_files(folder: Path) -> set[str]:
    """Return the files of the model in that folder. If its manifest is damaged, go by the names."""
    if manifest := manifest_at(folder):
        return {MANIFEST, *manifest["files"]}
    own = set(filter(OWN_FILE.fullmatch, _all_files(folder)))
    return own if "about.json" in own and any("/" in name for name in own) else set()


def _all_files(folder: Path) -> Iterator[str]:
    """Leave out what a writer at work or a file browser puts there. A link counts as a file."""
    for parent, folders, names in os.walk(folder):
        place = Path(parent).relative_to(folder)
        folders[:] = [name for name in folders if not is_scratch((place / name).as_posix())]
        for name in (*names, *(name for name in folders if Path(parent, name).is_symlink())):
            path = (place / name).as_posix()
            if not (name in FILE_BROWSERS_OWN or name.startswith("._") or is_scratch(path)):
                yield path


def spells_words(files: Iterable[str]) -> bool:
    """Say whether these files spell out a vocabulary. The .bin file is fastText's."""
    return any(name.endswith(("/words.json", ".bin")) for name in files)


def manifest_at(folder: Path) -> dict[str, Any] | None:
    """Return the manifest of the model in that folder, if there is one, without checking it."""
    with suppress(OSError, ValueError, KeyError, TypeError):
        manifest: dict[str, Any] = json.loads((folder / MANIFEST).read_bytes())
        if manifest["kind"] == KIND and isinstance(manifest["files"], dict):
            return manifest
    return None
