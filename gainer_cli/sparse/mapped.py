"""Large dense arrays live in files, and the system keeps in memory only what it has room for."""

import mmap
from tempfile import TemporaryFile
from typing import Any
from weakref import WeakSet

import numpy as np

from gainer_cli.artifacts.manifest import SealedBundle
from gainer_cli.runtime.bundle import Bundle

LARGE_BYTES = 2**28
_maps: WeakSet[mmap.mmap] = WeakSet()


def read(bundle: Bundle, name: str) -> Any:
    """`bundle.get(name)`, but a large array of an artifact is mapped. Do not write to it."""
    file = f"{name}.npy"
    files = bundle.manifest["files"] if isinstance(bundle, SealedBundle) else {}
    if file not in files or files[file]["bytes"] < LARGE_BYTES:
        return bundle.get(name)
    # Copy-on-write, since torch warns of read-only arrays.
    return _tracked(np.load(bundle.file(file), mmap_mode="c", allow_pickle=False))


def empty(rows: int, columns: int) -> np.ndarray:
    """Of float32. A large one is in a temporary file, which goes when the array does."""
    if 4 * rows * columns < LARGE_BYTES:
        return np.empty((rows, columns), np.float32)
    with TemporaryFile() as file:
        # Written out now, a full disk is an error. Found through the map, it would be a crash.
        zeros = bytes(2**20)
        file.writelines(zeros for _ in range(4 * rows * columns // len(zeros) + 1))
        file.flush()
        return _tracked(np.memmap(file, np.float32, "r+", shape=(rows, columns)))


def release() -> None:
    """Let go of the pages that were touched. They are read again if they are needed."""
    for each in list(_maps) if hasattr(mmap, "MADV_DONTNEED") else ():
        each.madvise(mmap.MADV_DONTNEED)


def column_blocks(rows: int, columns: int, widest: int) -> list[slice]:
    """Blocks of at most `widest` columns, and narrower ones where those would be large."""
    width = min(widest, max(LARGE_BYTES // (4 * max(rows, 1)) // 8 * 8, 8))
    return [slice(start, start + width) for start in range(0, columns, width)]


def _tracked(array: np.memmap) -> np.ndarray:
    _maps.add(array.base)  # type: ignore[arg-type]
    return np.asarray(array)
