"""How many threads prediction may use."""

import os


def usable_cores() -> int:
    """OMP_NUM_THREADS, as for NumPy and torch, or else the cores that this process may run on."""
    if (asked := os.getenv("OMP_NUM_THREADS", "")).isdecimal() and int(asked):
        return int(asked)
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
