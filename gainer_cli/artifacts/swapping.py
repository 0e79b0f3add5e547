"""Putting a scratch folder's `new` in a target's place, as nearly at once as the system allows."""

import errno
import os
import shutil
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

AT_FDCWD, RENAME_EXCHANGE = -100, 2
# A mount point, or a folder of a container's image.
IMMOVABLE = (errno.EBUSY, errno.EXDEV)


def swap_folders(scratch: Path, target: Path) -> bool:
    """False if the target cannot be moved. Another writer may come between any two steps."""
    new, old = scratch / "new", scratch / "old"
    while True:
        try:
            if target.exists():
                if _exchange(new, target):
                    return True
                shutil.rmtree(old, ignore_errors=True)
                with suppress(FileNotFoundError):
                    target.rename(old)
            new.rename(target)
            return True
        except BaseException as error:
            code = getattr(error, "errno", None)
            if code in (errno.ENOTEMPTY, errno.EEXIST):
                continue
            if old.exists() and not target.exists():
                old.rename(target)
            if code in IMMOVABLE:
                return False
            raise


def swap_contents(scratch: Path, target: Path, keep: Callable[[str], bool], last: str) -> None:
    """The file `last` leaves first and arrives last, so that a mixture never looks finished."""
    new, old = scratch / "new", scratch / "old"
    old.mkdir()
    leaving = sorted(
        (p for p in target.iterdir() if not keep(p.name)), key=lambda p: p.name != last
    )
    arriving = sorted(new.iterdir(), key=lambda path: path.name == last)
    moves = [(p, old / p.name) for p in leaving] + [(p, target / p.name) for p in arriving]
    done = []
    try:
        for source, destination in moves:
            done.append((source.rename(destination), source))
    except BaseException:
        for moved, source in reversed(done):
            moved.rename(source)
        raise


def _exchange(one: Path, other: Path) -> bool:
    """In one step, which Linux can do on local file systems."""
    import ctypes

    rename = getattr(ctypes.CDLL(None), "renameat2", None) if sys.platform == "linux" else None
    paths = (AT_FDCWD, os.fsencode(one), AT_FDCWD, os.fsencode(other))
    return rename is not None and rename(*paths, RENAME_EXCHANGE) == 0
