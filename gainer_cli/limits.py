"""Limits on size, each well above real use, and the check that a step fits in memory."""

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
    installed = psutil.virtual_memory().total
    if needed_bytes > installed:
        raise InputError(
            f"{what} needs about {needed_bytes / 1e9:.0f} GB, and this machine has "
            f"{installed / 1e9:.0f} GB. {remedy}"
        )
