"""Names the machine that a report was made on."""

import platform
import re
from functools import cache
from pathlib import Path

import psutil

WITH_GPU = "GPU with"


@cache
def hardware(device: str = "cpu") -> str:
    if device != "cpu":
        import torch

        return f"{torch.cuda.get_device_name(device)} {WITH_GPU} {hardware()}"
    info = Path("/proc/cpuinfo")
    model = re.search(r"model name\s*: (.+)", info.read_text()) if info.exists() else None
    processor = model[1] if model else platform.processor() or platform.machine()
    memory = psutil.virtual_memory().total / 2**30
    return f"{processor}, {psutil.cpu_count()} cores, {memory:.0f} GiB, {platform.system()}"
