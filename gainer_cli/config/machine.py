"""What the `auto` settings mean on this machine, found without importing torch."""

from functools import cache
from importlib.util import find_spec
from pathlib import Path

from gainer_cli.config.schema import Engine

CPU_INFO = Path("/proc/cpuinfo")


def resolved_engine(engine: Engine, device: str) -> str:
    if engine != "auto":
        return engine
    return "dgl and torch" if device == "cpu" and has_dgl() else "torch"


def resolved_precision(precision: str, device: str) -> str:
    if precision != "auto":
        return precision
    return "bfloat16" if device == "cpu" and has_bfloat16() else "float32"


@cache
def has_dgl() -> bool:
    return find_spec("dgl") is not None


@cache
def has_bfloat16() -> bool:
    if not CPU_INFO.exists():
        return False
    with CPU_INFO.open() as lines:
        return "avx512_bf16" in next((line for line in lines if line.startswith("flags")), "")
