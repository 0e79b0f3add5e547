"""What the benchmarks share: timing, a child process's peak memory, and one line a result."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from typing import Any

GB = 1e9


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


def report(name: str, ours: float, theirs: float, target: float, unit: str = "s") -> None:
    """Theirs over ours should reach `target`."""
    ratio = theirs / ours
    figures = f"{ours:.3g} {unit} against {theirs:.3g} {unit}, ratio {ratio:.2f}"
    print(f"{name}: {figures} (at least {target:g}: {_verdict(ratio >= target)})", flush=True)


def at_most(name: str, value: float, limit: float, unit: str = "") -> None:
    print(
        f"{name}: {value:,.2f} {unit} (at most {limit:g}: {_verdict(value <= limit)})", flush=True
    )


def at_least(name: str, value: float, floor: float, unit: str = "") -> None:
    print(
        f"{name}: {value:,.2f} {unit} (at least {floor:g}: {_verdict(value >= floor)})", flush=True
    )


def _verdict(met: bool) -> str:
    return "met" if met else "MISSED"
