"""Writing a folder so that it appears whole or not at all."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout
from safetensors import SafetensorError

from gainer_cli.errors import FREE_SPACE, OUT_OF_SPACE, GainerError
from gainer_cli.progress import note


def sibling(target: Path, purpose: str) -> Path:
    return target.with_name(f".{target.name}.{purpose}")


@contextmanager
def locked(target: Path) -> Iterator[None]:
    target.parent.mkdir(parents=True, exist_ok=True)
    lock = FileLock(sibling(target, "lock"))
    try:
        lock.acquire(timeout=2)
    except Timeout:
        note(f"Waiting for another process to finish {target}")
        lock.acquire()
    try:
        yield
    finally:
        lock.release()


@contextmanager
def replacing(target: Path) -> Iterator[Path]:
    """Yield an empty folder that takes the place of `target` if the block succeeds."""
    partial, previous = sibling(target, "partial"), sibling(target, "previous")
    shutil.rmtree(partial, ignore_errors=True)
    partial.mkdir(parents=True)
    try:
        yield partial
        if target.exists():
            shutil.rmtree(previous, ignore_errors=True)
            target.rename(previous)
        partial.rename(target)
        shutil.rmtree(previous, ignore_errors=True)
    except SafetensorError as error:  # how safetensors reports a failed write
        raise GainerError(f"Cannot write {target}: {error}. {FREE_SPACE}") from None
    except OSError as error:
        if error.errno in OUT_OF_SPACE:
            raise GainerError(f"Cannot write {target}: {error.strerror}. {FREE_SPACE}") from None
        raise
    finally:
        shutil.rmtree(partial, ignore_errors=True)
