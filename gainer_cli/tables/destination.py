"""The stream behind `-o FILE`. A file appears whole or not at all; a device is written to."""

import errno
import os
import re
import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryFile
from typing import BinaryIO

from gainer_cli.artifacts.atomic import flush, temporary_folder
from gainer_cli.errors import InputError
from gainer_cli.tables.stamps import Stamp

DESCRIPTOR = re.compile(r"/(?:dev|proc/self)/fd/(\d+)")
OPEN_FILES = Path("/proc/self/fd")


@contextmanager
def destination(path: Path, stamp: Stamp | None = None) -> Iterator[BinaryIO]:
    """Yield a file that gets its name only at the end, so a killed process leaves none.

    With a `stamp`, an existing file is replaced only if that allows it.
    """
    target, is_file = path.resolve(), False
    try:
        if (descriptor := _inherited(path)) is not None:
            stream: BinaryIO = os.fdopen(os.dup(descriptor), "wb")
        elif path.exists() and not path.is_file():
            stream = path.open("wb")
        else:
            if not target.parent.exists():
                target.parent.mkdir(parents=True)
            stream, is_file = _nameless_file(target.parent), True
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}. Name another file.") from error
    with stream:
        yield stream
        if is_file:
            _put_in_place(stream, target, stamp)


def is_stream(path: Path) -> bool:
    """Whether the path leads to something that the shell opened, and is not replaced."""
    return _inherited(path) is not None


def _inherited(path: Path) -> int | None:
    """Return the descriptor that the shell opened, perhaps to append, if the path leads to one."""
    if named := DESCRIPTOR.fullmatch(path.as_posix()):
        return int(named[1])
    for descriptor in (1, 2):
        with suppress(OSError):
            if os.path.samestat(path.stat(), os.fstat(descriptor)):
                return descriptor
    return None


def _nameless_file(folder: Path) -> BinaryIO:
    """Open a file without a name. Unlike a `TemporaryFile`, it can be given one later on Linux."""
    with suppress(AttributeError, OSError):
        return os.fdopen(os.open(folder, os.O_TMPFILE | os.O_RDWR, 0o666), "w+b")
    return TemporaryFile(dir=folder)


def _put_in_place(stream: BinaryIO, target: Path, stamp: Stamp | None) -> None:
    stream.flush()
    if replaces := target.exists():
        os.fsync(stream.fileno())  # the slow step comes while the file still has no name
        if stamp:  # someone may have typed into the old file while the new one was being made
            stamp.require_replaceable(target)
    with temporary_folder(target.parent) as folder:
        _give_a_name(stream, temporary := folder / "file")
        if replaces:
            shutil.copymode(target, temporary)
            flush(temporary)
        try:
            temporary.replace(target)
        except OSError as error:
            if error.errno != errno.EBUSY:
                raise
            shutil.copyfile(temporary, target)  # a file mounted by itself, as with docker -v
    if stamp:
        stamp.apply(target)


def _give_a_name(stream: BinaryIO, path: Path) -> None:
    with suppress(OSError, NotImplementedError), ExitStack() as stack:
        # Python follows the link in /proc only if it is named from a folder's descriptor.
        stack.callback(os.close, open_files := os.open(OPEN_FILES, os.O_RDONLY))
        return os.link(str(stream.fileno()), path, src_dir_fd=open_files, follow_symlinks=True)
    stream.seek(0)
    with path.open("wb") as copy:
        return shutil.copyfileobj(stream, copy, 2**20)
