"""What the benchmarks share: timing, a child process's peak memory, and one line a result.

A script that misses a target runs to its end, and then exits with status 1.
"""

import atexit
import json
import os
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from typing import Any

GB = 1e9
_missed: list[str] = []


def best_seconds(work: Callable[[], object], repeats: int = 3) -> float:
    times = []
    for _ in range(repeats):
        started = time.perf_counter()
        work()
        times.append(time.perf_counter() - started)
    return min(times)


def run_python(arguments: Sequence[object]) -> tuple[str, float, float]:
    """A fresh Python process's output, seconds and peak memory in GB."""
    started = time.perf_counter()
    command = [sys.executable, *map(str, arguments)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        output = process.stdout.read() if process.stdout else ""
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"{' '.join(command)} failed")
    peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return output, time.perf_counter() - started, peak / GB


def run_gainer(*arguments: object) -> tuple[dict[str, Any], float, float]:
    """The command's JSON result, seconds and peak memory in GB."""
    output, seconds, memory = run_python(["-m", "gainer_cli", *arguments, "--json"])
    return json.loads(output), seconds, memory


def report(name: str, ours: float, theirs: float, target: float | None, unit: str = "s") -> None:
    """Theirs over ours should reach `target`. With None, the ratio is only for information."""
    ratio = theirs / ours
    line = f"{name}: {ours:.3g} {unit} against {theirs:.3g} {unit}, ratio {ratio:.2f}"
    if target is None:
        print(line, flush=True)
    else:
        _judge(line, f"at least {target:g}", ratio >= target)


def at_most(name: str, value: float, limit: float, unit: str = "") -> None:
    _judge(f"{name}: {value:,.2f} {unit}", f"at most {limit:g}", value <= limit)


def at_least(name: str, value: float, floor: float, unit: str = "") -> None:
    _judge(f"{name}: {value:,.2f} {unit}", f"at least {floor:g}", value >= floor)


def _judge(figures: str, target: str, met: bool) -> None:
    line = f"{figures} ({target}: {'met' if met else 'MISSED'})"
    print(line, flush=True)
    if not met:
        _missed.append(line)


@atexit.register
def _fail_if_missed() -> None:
    """At exit, so that the other figures are still measured and no script can forget to ask."""
    if _missed:
        sys.stdout.flush()
        print("Missed:", *_missed, sep="\n  ", file=sys.stderr, flush=True)
        os._exit(1)  # an exit handler's SystemExit is ignored
