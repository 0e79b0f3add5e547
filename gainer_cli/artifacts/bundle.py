"""A folder of named values: arrays as .npy, sparse matrices as .npz, the rest as JSON."""

import json
from collections.abc import Callable
from dataclasses import fields
from pathlib import Path
from types import SimpleNamespace
from typing import Any, TypeVar

import numpy as np
from scipy import sparse

T = TypeVar("T")

_READERS: dict[str, Callable[[Path], Any]] = {
    ".npy": lambda path: np.load(path, allow_pickle=False),
    ".npz": lambda path: sparse.csr_array(sparse.load_npz(path)),
    ".json": lambda path: json.loads(path.read_bytes()),
}


class Bundle:
    """`verify` is called on each file before it is read, or is taken to be absent."""

    def __init__(self, path: Path, verify: Callable[[Path], None] = lambda path: None) -> None:
        self.path = path
        self._verify = verify

    def put(self, name: str, value: Any) -> None:
        self.path.mkdir(parents=True, exist_ok=True)
        if isinstance(value, np.ndarray):
            # Given a real file, NumPy writes in C, and a full disk is reported without its cause.
            with (self.path / f"{name}.npy").open("wb") as file:
                np.save(SimpleNamespace(write=file.write), value, allow_pickle=False)
        elif sparse.issparse(value):
            sparse.save_npz(self.path / f"{name}.npz", value, compressed=False)
        else:
            (self.path / f"{name}.json").write_text(json.dumps(value, allow_nan=False))

    def get(self, name: str) -> Any:
        """The value, or None if there is none of that name."""
        for suffix, read in _READERS.items():
            if (path := self.file(f"{name}{suffix}")).exists():
                return read(path)
        return None

    def put_fields(self, record: Any) -> None:
        for field in fields(record):
            if (value := getattr(record, field.name)) is not None:
                self.put(field.name, value)

    def get_fields(self, record_type: type[T]) -> T:
        names = [field.name for field in fields(record_type)]  # type: ignore[arg-type]
        return record_type(**{name: self.get(name) for name in names})

    def names(self) -> list[str]:
        return sorted(path.stem for path in self.path.glob("*") if path.suffix in _READERS)

    def file(self, name: str) -> Path:
        self._verify(self.path / name)
        return self.path / name

    def child(self, name: str) -> "Bundle":
        return Bundle(self.path / name, self._verify)
