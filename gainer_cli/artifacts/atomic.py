"""Writing a folder so that it appears whole or not at all, and reading one meanwhile.

Each writer has a scratch folder of its own, which holds its `lock`, the `new` contents and, for a
moment, the `old` ones.
"""

import errno
import glob
import os
import re
import shutil
import stat
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path
from tempfile import gettempdir
from typing import TypeVar
from uuid import uuid4

from gainer_cli.artifacts.manifest import MANIFEST
from gainer_cli.artifacts.swapping import swap_contents, swap_folders
from gainer_cli.errors import FREE_SPACE, OUT_OF_SPACE, GainerError
from gainer_cli.progress import note

T = TypeVar("T")
Listing = Callable[[Path], Iterable[str]]

INSIDE = "gainer"
SCRATCH = r"[0-9a-f]{12}\.partial"
# A scratch folder is empty for an instant, before its writer has the lock.
STARTING_SECONDS = 60
SWAP_SECONDS, POLL_SECONDS = 10, 0.02
# Windows and some network file systems cannot open or flush a folder.
CANNOT_FLUSH = (errno.EACCES, errno.EINVAL, errno.ENOTSUP)

_KEPT_INSIDE = re.compile(rf"\.{INSIDE}\.(?:{SCRATCH}|lock)|lost\+found")


def sibling(target: Path, purpose: str) -> Path:
    return target.with_name(f".{target.name}.{purpose}")


def is_scratch(name: str) -> bool:
    """Whether a path inside a replaced folder is the writer's or the file system's own."""
    return bool(_KEPT_INSIDE.fullmatch(name.partition("/")[0]))


@contextmanager
def locked(target: Path) -> Iterator[None]:
    from filelock import FileLock, Timeout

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
def scratch_for(target: Path) -> Iterator[Path]:
    """Yield a private folder beside `target`, which holds an empty folder `new`.

    It is removed at the end. If this process is killed, the next one that asks removes it.
    """
    from filelock import FileLock

    scratch = sibling(target, f"{uuid4().hex[:12]}.partial")
    _remove_abandoned(target, keep_old=True)
    try:
        scratch.mkdir(stat.S_IRWXU, parents=True)
        with FileLock(scratch / "lock"):
            (scratch / "new").mkdir()
            yield scratch
    finally:
        shutil.rmtree(scratch, ignore_errors=True)


@contextmanager
def temporary_folder(parent: Path | None = None) -> Iterator[Path]:
    """Yield an empty folder, by default among the system's temporary files."""
    with scratch_for((parent or Path(gettempdir())) / INSIDE) as scratch:
        yield scratch / "new"


def replacing(target: Path, added: Listing = lambda _: ()) -> AbstractContextManager[Path]:
    """Yield an empty folder that takes the place of `target` if the block succeeds.

    Of two writers at once, the later one's folder stays. An existing folder keeps its mode, and
    the files that `added` lists in it at the moment of the swap.
    """
    # A mount point cannot be renamed, and nor can a folder whose parent is read-only.
    fixed = target.is_dir() and (os.path.ismount(target) or not os.access(target.parent, os.W_OK))
    return _replacing(target, fixed, added)


@contextmanager
def _replacing(target: Path, fixed: bool, added: Listing) -> Iterator[Path]:
    from safetensors import SafetensorError

    try:
        with scratch_for(target / INSIDE if fixed else target) as scratch:
            _copy_mode(target, scratch / "new")
            yield scratch / "new"
            if replaces := target.exists():
                flush(*(scratch / "new").rglob("*"), scratch / "new")
            if not fixed and swap_folders(scratch, target):
                _move_back(scratch, target, added)
            else:
                _replace_contents(scratch, target, added)
            if replaces:  # the swap must be on the disk before the old contents leave it
                flush(target.parent)
                with suppress(FileNotFoundError):  # another writer is between its two renames
                    flush(target)
        _remove_abandoned(target, keep_old=False)
    except SafetensorError as error:  # how safetensors reports a failed write
        raise GainerError(f"Cannot write {target}: {error}. {FREE_SPACE}") from None
    except shutil.Error as error:
        raise _first_failure(error, target) from None
    except OSError as error:
        if error.errno in OUT_OF_SPACE:
            raise GainerError(f"Cannot write {target}: {error.strerror}. {FREE_SPACE}") from None
        raise


def flush(*paths: Path) -> None:
    """Wait until the files and folders are on the disk, so that a power cut cannot empty them."""
    for path in paths:
        try:
            descriptor = os.open(path, os.O_RDWR if os.name == "nt" else os.O_RDONLY)
            try:
                os.fsync(descriptor)
            finally:
                os.close(descriptor)
        except OSError as error:
            if error.errno not in CANNOT_FLUSH:
                raise


def _move_back(scratch: Path, target: Path, added: Listing) -> None:
    """Return to `target` the files that its owner had put among the old contents."""
    old = scratch / ("old" if (scratch / "old").exists() else "new")
    for name in list(added(old)):
        place = target / name
        while os.path.lexists(place):
            place = place.with_name(f"{place.name}.kept")
        place.parent.mkdir(parents=True, exist_ok=True)
        (old / name).rename(place)


def read_steadily(folder: Path, read: Callable[[], T]) -> T:
    """What `read` makes of one version of the folder. It is called again if that was replaced."""
    deadline, failures = time.monotonic() + SWAP_SECONDS, 0
    while True:
        before = _version(folder)
        try:
            value = read()
            if _version(folder) == before:
                return value
        except Exception:
            swapping = any(os.path.lexists(each / "old") for each in scratches_of(folder.resolve()))
            steady = _version(folder) == before and (not swapping or time.monotonic() > deadline)
            # With no manifest before or after, two swaps in a row look like none.
            failures = failures + 1 if steady else 0
            if failures > (before is None):
                raise
        time.sleep(POLL_SECONDS)


def scratches_of(target: Path) -> list[Path]:
    """Return the scratch folders of its writers, beside it and inside it."""
    found = []
    for base in (target, target / INSIDE):
        own = re.compile(rf"\.{re.escape(base.name)}\.{SCRATCH}")
        candidates = base.parent.glob(f".{glob.escape(base.name)}.*")
        found += [path for path in candidates if own.fullmatch(path.name) and not path.is_symlink()]
    return sorted(found)


def _copy_mode(target: Path, new: Path) -> None:
    with suppress(FileNotFoundError):
        status = target.stat()
        if hasattr(os, "chown"):
            with suppress(PermissionError):
                os.chown(new, -1, status.st_gid)
        new.chmod(stat.S_IMODE(status.st_mode) | stat.S_IRWXU)


def _replace_contents(scratch: Path, target: Path, added: Listing) -> None:
    if scratch.parent != target:  # a bind mount shows itself only when it is to be renamed
        with _replacing(target, True, added) as inside:
            shutil.copytree(scratch / "new", inside, dirs_exist_ok=True)
        return
    with locked(target / INSIDE):
        swap_contents(scratch, target, keep=is_scratch, last=MANIFEST)
        _move_back(scratch, target, added)


def _remove_abandoned(target: Path, keep_old: bool) -> None:
    """A writer that was killed while swapping may hold the only copy of the old contents."""
    from filelock import FileLock

    for scratch in scratches_of(target):
        with suppress(OSError):  # a lock that is held times out with one
            has_old = (scratch / "old").exists()
            started = has_old or (scratch / "new").exists()
            if has_old and keep_old:
                continue
            if started or time.time() - scratch.stat().st_mtime > STARTING_SECONDS:
                with FileLock(scratch / "lock", timeout=0):
                    pass
                shutil.rmtree(scratch, ignore_errors=True)  # its writer may be removing it too


def _version(folder: Path) -> tuple[int, int] | None:
    with suppress(OSError):
        status = (folder / MANIFEST).stat()
        return status.st_ino, status.st_ctime_ns
    return None


def _first_failure(error: shutil.Error, target: Path) -> GainerError:
    """copytree lists every file that it failed to copy, each with its error as a text."""
    cause = error.args[0][0][2] if isinstance(error.args[0], list) else str(error)
    number = int(found[1]) if (found := re.match(r"\[Errno (\d+)\]", cause)) else None
    remedy = FREE_SPACE if number in OUT_OF_SPACE else "Check the disk, or write elsewhere."
    return GainerError(
        f"Cannot write {target}: {os.strerror(number) if number else cause}. {remedy}"
    )
