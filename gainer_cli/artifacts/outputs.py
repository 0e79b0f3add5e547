"""Looks after the outputs folder as a whole: who is using it, and who may see what it holds."""

import os
import stat
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from gainer_cli.artifacts.atomic import locked, scratch_for, scratches_of

RUNNING = "running"
# For a folder that also holds the user's files. An artifact's name ends in a key of 16 characters.
OWN_ENTRIES = ("/*/*-" + "[0-9a-f]" * 16 + "/", "/*/.*-" + "[0-9a-f]" * 16 + ".*", f"/.{RUNNING}.*")


@contextmanager
def in_use(root: Path) -> Iterator[None]:
    """Keep `gainer clean` from removing the artifacts that the block reads."""
    with ExitStack() as stack:
        with suppress(OSError):  # a read-only folder can still serve what it holds
            keep_out_of_git(root)
            with locked(root / RUNNING):
                stack.enter_context(scratch_for(root / RUNNING))
        yield


@contextmanager
def exclusive_use(root: Path) -> Iterator[bool]:
    """Yield whether no run is using the folder. None can start until the block ends."""
    from filelock import FileLock, Timeout

    def is_free(scratch: Path) -> bool:
        try:
            with FileLock(scratch / "lock", timeout=0):
                return True
        except (Timeout, PermissionError):
            return False

    with locked(root / RUNNING):
        yield all(map(is_free, scratches_of(root / RUNNING)))


def keep_out_of_git(root: Path) -> None:
    """Give the folder a .gitignore, which in a folder of the user's covers only the artifacts."""
    root.mkdir(parents=True, exist_ok=True)
    ignore = root / ".gitignore"
    lines = ignore.read_text(errors="replace").splitlines() if ignore.exists() else []
    wanted = OWN_ENTRIES if any(root.iterdir()) else ("*",)
    if "*" not in lines and (missing := [line for line in wanted if line not in lines]):
        with ignore.open("a") as file:
            file.write("\n".join([*[""] * bool(lines), *missing, ""]))


def is_public(paths: Iterable[Path]) -> bool:
    """Whether everyone on this machine can read all of these files and folders."""
    for path in map(Path.resolve, filter(Path.exists, paths)):
        if not all(folder.stat().st_mode & stat.S_IXOTH for folder in path.parents):
            return False
        for each in (path, *path.rglob("*")):
            needed = stat.S_IROTH | (stat.S_IXOTH if each.is_dir() else 0)
            if each.exists() and each.stat().st_mode & needed != needed:
                return False
    return True


def make_private(folder: Path) -> None:
    """Let only the owner read the folder and all that it holds."""
    if os.name == "posix" and folder.stat().st_mode & (stat.S_IRWXG | stat.S_IRWXO):
        for path in (*folder.rglob("*"), folder):
            path.chmod(path.stat().st_mode & stat.S_IRWXU)
