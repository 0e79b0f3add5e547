"""How many threads gainer may use."""

import math
import os
from contextlib import suppress
from contextvars import ContextVar
from pathlib import Path

CGROUPS, OWN_CGROUP = Path("/sys/fs/cgroup"), Path("/proc/self/cgroup")
THREAD_VARIABLES = [f"{name}_NUM_THREADS" for name in ("OMP", "OPENBLAS", "MKL", "RAYON")]

# The server sets this around a large batch, which must leave cores to the single texts.
thread_cap: ContextVar[int] = ContextVar("thread_cap", default=0)


def usable_cores() -> int:
    """Return OMP_NUM_THREADS if it is set, and otherwise the cores that this process can fill."""
    if threads := thread_cap.get():
        return threads
    if (asked := os.getenv("OMP_NUM_THREADS", "")).isdecimal() and int(asked):
        return int(asked)
    return math.ceil(min(_visible_cores(), _cpu_quota()))


def has_quota() -> bool:
    """Whether a container gives this process less time than the cores that it sees."""
    return _cpu_quota() < _visible_cores()


def keep_libraries_within_quota() -> None:
    """Libraries start a thread for each core of the host, which a container then throttles."""
    if has_quota():
        for name, threads in thread_limits(usable_cores()).items():
            os.environ.setdefault(name, threads)


def thread_limits(threads: int) -> dict[str, str]:
    """Return the variables that hold torch, BLAS and tokenizers to so many threads as they load."""
    return dict.fromkeys(THREAD_VARIABLES, str(max(threads, 1)))


def _visible_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _cpu_quota() -> float:
    """Return the lowest limit, in cores, of this process's control group and of its parents.

    joblib reads it too, but an exported wheel does not depend on joblib.
    """
    own = Path()
    with suppress(OSError):
        own = Path(OWN_CGROUP.read_text().rpartition("0::/")[2].partition("\n")[0])
    version_2 = [[CGROUPS / group / "cpu.max"] for group in (own, *own.parents)]
    version_1 = [CGROUPS / "cpu/cpu.cfs_quota_us", CGROUPS / "cpu/cpu.cfs_period_us"]
    limits = [math.inf]
    for files in (*version_2, version_1):
        with suppress(OSError, ValueError):  # a group without a limit says "max" or -1
            quota, period = map(int, " ".join(file.read_text() for file in files).split())
            limits += [quota / period] if quota > 0 else []
    return min(limits)
