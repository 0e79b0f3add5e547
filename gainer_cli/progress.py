"""Progress bars, notes and warnings, all on stderr."""

import re
import time
from collections.abc import Callable, Iterable, Iterator, Sized
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import TypeVar

from rich.console import Console
from rich.progress import (
    BarColumn,
    MofNCompleteColumn,
    Progress,
    ProgressColumn,
    Task,
    TextColumn,
    TimeElapsedColumn,
)
from rich.table import Column
from rich.text import Text

T = TypeVar("T")

SECONDS_BETWEEN_LOG_LINES = 30
SECONDS_BETWEEN_UPDATES = 0.001  # an update costs more than tokenising a text
# Control characters but for tab and newline, and those that reverse the direction of the text.
UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
# A message may quote a cell, and a cell may hold a whole document. Our own words never reach these.
LONGEST_QUOTE, LONGEST_MESSAGE = 300, 3000
LONG_QUOTE = re.compile(rf"(?<!\w)'[^']{{{LONGEST_QUOTE},}}'")

console = Console(stderr=True, markup=False, highlight=False, emoji=False, soft_wrap=True)
_deadlines: list[float] = []
_messages: ContextVar["Messages | None"] = ContextVar("messages", default=None)


def _time_left() -> str:
    if not _deadlines:
        return ""
    minutes, seconds = divmod(max(round(_deadlines[0] - time.monotonic()), 0), 60)
    return f"({minutes}:{seconds:02d} of the budget left)"


class _TimeLeft(ProgressColumn):
    def render(self, task: Task) -> Text:
        return Text(_time_left() if task.id == min(_bars.task_ids, default=None) else "")


_bars: Progress = Progress(
    TextColumn("{task.description}", markup=False),
    BarColumn(),
    MofNCompleteColumn(),
    TimeElapsedColumn(),
    TextColumn("{task.fields[status]}", markup=False),
    _TimeLeft(Column(no_wrap=True)),
    console=console,
    transient=True,
    redirect_stdout=False,
)


def printable(text: str) -> str:
    """With escape codes spelt out, so that a user's text cannot give orders to the terminal."""
    return UNPRINTABLE.sub(lambda match: ascii(match[0])[1:-1], text)


def abridged(message: str, longest: int = LONGEST_MESSAGE) -> str:
    """Return the message printable, and without the middle of a very long quote or of the whole."""

    def cut(text: str, most: int) -> str:
        return text if len(text) <= most else f"{text[: most // 2]}…{text[-most // 2 :]}"

    return printable(
        cut(LONG_QUOTE.sub(lambda quote: cut(quote[0], LONGEST_QUOTE), message), longest)
    )


@dataclass
class Messages:
    """The notes and warnings of some piece of work. Unless they are `shown`, they only collect."""

    shown: bool = True
    notes: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


def note(message: str) -> None:
    if (messages := _messages.get()) is None or _is_to_show(message, messages.notes, messages):
        console.print(abridged(message), style="dim")


def warn(message: str) -> None:
    if (messages := _messages.get()) is None or _is_to_show(message, messages.warnings, messages):
        console.print(f"Warning: {abridged(message)}", style="yellow")


def _is_to_show(message: str, earlier: list[str], messages: Messages) -> bool:
    if abridged(message) in earlier:
        return False
    earlier.append(abridged(message))
    return messages.shown


@contextmanager
def collecting(shown: bool = True) -> Iterator[Messages]:
    """Yield the notes and warnings inside, each of which is shown at most once."""
    token = _messages.set(messages := Messages(shown))
    try:
        yield messages
    finally:
        _messages.reset(token)


@contextmanager
def bar(description: str, total: int | None = None) -> Iterator[Callable[..., None]]:
    """Yield `advance(steps=1, status="")`. Off a terminal, long work logs a line now and then."""
    task = _bars.add_task(printable(description), total=total, status="")
    done, logged, shown = 0, time.monotonic(), 0.0

    def advance(steps: int = 1, status: str = "") -> None:
        nonlocal done, logged, shown
        done += steps
        if time.monotonic() - shown < SECONDS_BETWEEN_UPDATES and not status:
            return
        shown = time.monotonic()
        _bars.update(task, completed=done, status=status)
        if not console.is_terminal and time.monotonic() - logged > SECONDS_BETWEEN_LOG_LINES:
            line = f"{description}: {done}/{total or '?'} {status} {_time_left()}"
            console.print(printable(" ".join(line.split())), style="dim")
            logged = time.monotonic()

    if console.is_terminal:
        _bars.start()
    try:
        yield advance
    finally:
        _bars.remove_task(task)
        if console.is_terminal and not _bars.tasks:
            _bars.stop()


@contextmanager
def countdown(seconds: float) -> Iterator[None]:
    """The bars inside show how much of this time is left, or of an outer countdown's. 0 is none."""
    own = [time.monotonic() + seconds] if seconds else []
    _deadlines.extend(own)
    try:
        yield
    finally:
        for deadline in own:
            _deadlines.remove(deadline)


def track(items: Iterable[T], description: str, total: int | None = None) -> Iterator[T]:
    with bar(description, len(items) if isinstance(items, Sized) else total) as advance:
        for item in items:
            yield item
            advance()
