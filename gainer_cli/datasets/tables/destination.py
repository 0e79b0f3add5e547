"""The stream behind `-o FILE`. A file appears whole or not at all; a device is written to."""

import errno
import os
import re
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryFile
from typing import BinaryIO
from uuid import uuid4

from gainer_cli.errors import InputError

DESCRIPTOR = re.compile(r"/(?:dev|proc/self)/fd/(\d+)")
TEMPORARY = ".gainer-{}.tmp"
ABANDONED_SECONDS = 3600


@contextmanager
def destination(path: Path) -> Iterator[BinaryIO]:
    """The rows go to a file that has no name until the end, so a killed process leaves none."""
    target, is_file = path.resolve(), False
    try:
        if (descriptor := _inherited(path)) is not None:
            stream: BinaryIO = os.fdopen(os.dup(descriptor), "wb")
        elif path.exists() and not path.is_file():
            stream = path.open("wb")
        else:
            if not target.parent.exists():
                target.parent.mkdir(parents=True)
            stream, is_file = TemporaryFile(dir=target.parent), True  # noqa: SIM115
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}. Name another file.") from error
    with stream:
        yield stream
        if is_file:
            _put_in_place(stream, target)


def _inherited(path: Path) -> int | None:
    """The descriptor that the shell opened, perhaps to append, if the path leads to one."""
    if named := DESCRIPTOR.fullmatch(path.as_posix()):
        return int(named[1])
    for descriptor in (1, 2):
        with suppress(OSError):
            if os.path.samestat(path.stat(), os.fstat(descriptor)):
                return descriptor
    return None


def _put_in_place(stream: BinaryIO, target: Path) -> None:
    for old in target.parent.glob(TEMPORARY.format("[0-9a-f]" * 32)):
        with suppress(OSError):
            if time.time() - old.stat().st_mtime > ABANDONED_SECONDS:
                old.unlink()
    temporary = target.with_name(TEMPORARY.format(uuid4().hex))
    try:
        with temporary.open("wb") as copy:
            if target.exists():
                shutil.copymode(target, temporary)
            stream.seek(0)
            shutil.copyfileobj(stream, copy, 2**20)
        try:
            temporary.replace(target)
        except OSError as error:
            if error.errno != errno.EBUSY:
                raise
            shutil.copyfile(temporary, target)  # a file mounted by itself, as with docker -v
    finally:
        temporary.unlink(missing_ok=True)
