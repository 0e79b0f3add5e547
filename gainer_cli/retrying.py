"""Tries a download again after a failure that may pass."""

import time
from collections.abc import Callable
from typing import TypeVar

T = TypeVar("T")

# Long enough for a dropped connection, and short enough that a user without a network is told soon.
PAUSE_SECONDS: tuple[float, ...] = (1, 3)


def retried(attempt: Callable[[], T], may_pass: Callable[[Exception], bool]) -> T:
    for pause in PAUSE_SECONDS:
        try:
            return attempt()
        except Exception as error:
            if not may_pass(error):
                raise
        time.sleep(pause)
    return attempt()
