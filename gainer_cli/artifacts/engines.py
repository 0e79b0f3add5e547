"""Notes which sparse engines compute while an artifact is built, for its manifest."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

NONE, AND = "none", " and "

_used: ContextVar[set[str] | None] = ContextVar("engines", default=None)


def note_engine(name: str) -> None:
    if (used := _used.get()) is not None:
        used.add(name)


@contextmanager
def watching_engines() -> Iterator[set[str]]:
    used: set[str] = set()
    token = _used.set(used)
    try:
        yield used
    finally:
        _used.reset(token)


def joined(engines: Iterable[str]) -> str:
    """Name all the engines at once, as in `dgl and torch`."""
    return AND.join(sorted({name for each in engines for name in each.split(AND)} - {NONE})) or NONE
