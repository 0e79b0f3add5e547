"""The lock around state that the whole process shares, so that fits can run on several threads."""

import os
import sys
from threading import RLock

_locks = [RLock()]


def one_at_a_time() -> RLock:
    """Hold this while using torch's or liblinear's random generator, or Python's warning filters.

    Ask the store for no unbuilt artifact inside it, as that artifact's builder may wait for it.
    """
    return _locks[0]


def _after_fork() -> None:
    """The parent's threads are gone in a forked child, and torch would wait for them for ever."""
    _locks[0] = RLock()
    if torch := sys.modules.get("torch"):
        torch.set_num_threads(1)


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_after_fork)
