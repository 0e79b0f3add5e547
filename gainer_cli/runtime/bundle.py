"""A folder of named values: arrays as .npy, sparse matrices as .npz, the rest as JSON."""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from types import SimpleNamespace
from typing import Any, BinaryIO

import numpy as np
from scipy import sparse

from .errors import RequestError

_READERS: dict[str, Callable[[BinaryIO], Any]] = {
    ".npy": lambda file: np.load(file, allow_pickle=False),
    ".npz": lambda file: sparse.csr_array(sparse.load_npz(file)),
    ".json": json.load,
}


class Bundle:
    """`verify` is called on each file before it is read, or is taken to be absent."""

    def __init__(self, path: Path, verify: Callable[[Path], None] = lambda path: None) -> None:
        self.path = path
        self._verify = verify

    def put(self, name: str, value: Any) -> None:
        if isinstance(value, np.ndarray):
            # Given a real file, NumPy writes in C, and a full disk is reported without its cause.
            with self._create(f"{name}.npy") as file:
                np.save(SimpleNamespace(write=file.write), value, allow_pickle=False)
        elif sparse.issparse(value):
            with self._create(f"{name}.npz") as file:
                sparse.save_npz(file, value, compressed=False)
        else:
            self.put_bytes(f"{name}.json", json.dumps(value, allow_nan=False).encode())

    def get(self, name: str) -> Any:
        """The value, or None if there is none of that name."""
        for suffix, read in _READERS.items():
            if self.has(f"{name}{suffix}"):
                with self._open(f"{name}{suffix}") as file:
                    return read(file)
        return None

    def put_bytes(self, name: str, content: bytes) -> None:
        with self._create(name) as file:
            file.write(content)

    def get_bytes(self, name: str) -> bytes:
        with self._open(name) as file:
            return file.read()

    def has(self, name: str) -> bool:
        """Whether there is a file or a folder of that name."""
        if not (self.path / name).exists():
            self._verify(self.path / name)
            return False
        return True

    def file(self, name: str) -> Path:
        self._verify(self.path / name)
        return self.path / name

    def child(self, name: str) -> "Bundle":
        return Bundle(self.path / name, self._verify)

    @contextmanager
    def on_disk(self) -> Iterator[Path]:
        """The folder, for a library that reads nothing else."""
        yield self.path

    def _open(self, name: str) -> BinaryIO:
        return self.file(name).open("rb")

    @contextmanager
    def _create(self, name: str) -> Iterator[BinaryIO]:
        (self.path / name).parent.mkdir(parents=True, exist_ok=True)
        with (self.path / name).open("wb") as file:
            yield file


class HeldBundle(Bundle):
    """A bundle in memory. `files` are by their paths from the root, and its children share them.

    `origin` is the folder that they were read from, if any.
    """

    def __init__(
        self, files: dict[str, bytes], prefix: str = "", origin: Path | None = None
    ) -> None:
        self.files, self._prefix, self.origin = files, prefix, origin

    def contents(self) -> dict[str, bytes]:
        """The files under this bundle, by their paths from it."""
        own = (name for name in self.files if name.startswith(self._prefix))
        return {name.removeprefix(self._prefix): self.files[name] for name in own}

    def copy_to(self, other: Bundle) -> None:
        for name, content in self.contents().items():
            other.put_bytes(name, content)

    def put_bytes(self, name: str, content: bytes) -> None:
        self.files[self._prefix + name] = content

    def get_bytes(self, name: str) -> bytes:
        return self.files[self._prefix + name]

    def has(self, name: str) -> bool:
        return self._prefix + name in self.files or bool(self.child(name).contents())

    def child(self, name: str) -> "HeldBundle":
        return HeldBundle(self.files, f"{self._prefix}{name}/", self.origin)

    @contextmanager
    def on_disk(self) -> Iterator[Path]:
        """Yield the folder of origin while it holds these files, and else a temporary copy."""
        if self.origin and self._lies_in(place := self.origin / self._prefix):
            yield place
            if not self._lies_in(place):
                raise RequestError(f"{self.origin} was replaced while it was opened. Try again.")
            return
        with TemporaryDirectory(prefix="gainer-", ignore_cleanup_errors=True) as folder:
            self.copy_to(Bundle(Path(folder)))
            yield Path(folder)

    def _lies_in(self, folder: Path) -> bool:
        with suppress(OSError):
            return all((folder / n).read_bytes() == file for n, file in self.contents().items())
        return False

    def _open(self, name: str) -> BinaryIO:
        return BytesIO(self.get_bytes(name))

    @contextmanager
    def _create(self, name: str) -> Iterator[BinaryIO]:
        yield (file := BytesIO())
        self.put_bytes(name, file.getvalue())
