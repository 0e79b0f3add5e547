"""SHA-256 of settings and of file contents."""

import hashlib
import json
from dataclasses import asdict
from pathlib import Path
from typing import Any


def hash_value(value: Any) -> str:
    """Hash of JSON values and dataclasses, whatever the order of their keys."""
    return hashlib.sha256(json.dumps(value, sort_keys=True, default=asdict).encode()).hexdigest()


def hash_path(path: Path) -> str:
    if path.is_dir():
        return hash_value({name: hash_path(file) for name, file in files_under(path).items()})
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def files_under(folder: Path) -> dict[str, Path]:
    paths = sorted(path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path for path in paths}
