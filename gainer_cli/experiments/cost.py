"""What one run cost, and on which machine."""

import os
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from joblib import cpu_count

from gainer_cli.artifacts.store import peak_memory_bytes
from gainer_cli.pipeline import Result
from gainer_cli.reports.hardware import hardware


def threads_each(workers: int) -> int:
    """An equal share of the cores, and no more than OMP_NUM_THREADS allows."""
    share, limit = max(cpu_count() // workers, 1), os.getenv("OMP_NUM_THREADS", "")
    return min(share, int(limit) or share) if limit.isdecimal() else share


def processor_seconds() -> float:
    """Of all threads and finished children. Other work on the machine hardly changes them."""
    times = os.times()
    return time.process_time() + times.children_user + times.children_system


def with_cost(work: Callable[[], Result], device: str) -> Result:
    """The cost covers the earlier stages that the run had to build."""
    with suppress(OSError):  # on Linux, this starts the process's peak memory anew
        Path("/proc/self/clear_refs").write_text("5")
    wall, processor = time.perf_counter(), processor_seconds()
    result = work()
    cost = {
        "seconds": round(time.perf_counter() - wall, 2),
        "cpu_seconds": round(processor_seconds() - processor, 2),
        "threads": threads_each(1),
        "peak_memory_bytes": peak_memory_bytes(),
        "hardware": hardware(device),
    }
    return result if result.get("cached") else result | {"cost": cost}
