"""Limits on size, each well above real use, and the check that a step fits in memory."""

from contextlib import suppress
from pathlib import Path

import psutil

from gainer_cli.errors import InputError

MAX_TEXT_CHARACTERS = 1_000_000
MAX_CLASSES = 5_000
MAX_SWEEP_RUNS = 10_000
MAX_RADIUS = 200
MAX_REQUEST_BYTES = 10_000_000
MAX_REQUEST_TEXTS = 1_000
MAX_PREDICT_JOBS = 256


def require_memory(needed_bytes: float, what: str, remedy: str) -> None:
    """Refuse work that would not fit even if this machine's memory were all free."""
    installed = _memory_allowed()
    if needed_bytes > installed:
        raise InputError(
            f"{what} needs about {needed_bytes / 1e9:.0f} GB, and this process may use "
            f"{installed / 1e9:.0f} GB. {remedy}"
        )


def _memory_allowed() -> int:
    """The machine's, or less under `ulimit -v` or in a container."""
    limits = [psutil.virtual_memory().total]
    with suppress(AttributeError):  # only Linux and FreeBSD
        limits.append(psutil.Process().rlimit(psutil.RLIMIT_AS)[0])
    with suppress(OSError, ValueError):
        limits.append(int(Path("/sys/fs/cgroup/memory.max").read_text()))
    return int(min(limit for limit in limits if limit > 0))
