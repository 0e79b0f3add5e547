"""SHA-256 of settings and of file contents."""

import hashlib
import json
from dataclasses import asdict
from pathlib import Path
from typing import Any


def hash_value(value: Any) -> str:
    """Hash JSON values, dataclasses, arrays and sparse matrices, whatever the order of keys."""
    return hashlib.sha256(json.dumps(value, sort_keys=True, default=_plain).encode()).hexdigest()


def _plain(value: Any) -> Any:
    if hasattr(value, "indptr"):
        return [value.shape, value.data, value.indices, value.indptr]
    if hasattr(value, "dtype"):
        return [value.shape, str(value.dtype), hashlib.sha256(value.ravel()).hexdigest()]
    return asdict(value)


def hash_path(path: Path) -> str:
    if path.is_dir():
        return hash_value({name: hash_path(file) for name, file in files_under(path).items()})
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def files_under(folder: Path) -> dict[str, Path]:
    paths = sorted(path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path for path in paths}
