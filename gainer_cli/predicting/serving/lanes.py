"""Schedules the scoring, so that a few texts never wait behind a large batch.

Small requests share one lane, which scores all that are waiting together. A large one is cut into
slices for the other lane, which keeps to one core, and half of its time, while the first is in use.
"""

import asyncio
import time
from collections import defaultdict
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from itertools import chain, pairwise

import numpy as np

from gainer_cli.predicting.serving.current import Served
from gainer_cli.runtime.answering import Request
from gainer_cli.runtime.classifier import Answer
from gainer_cli.runtime.cores import thread_cap, usable_cores
from gainer_cli.runtime.rows import Rows

# A request is small up to the first, and a slice or a joint batch holds about the second.
SMALL_CHARACTERS, CHARACTERS_AT_ONCE = 2000, 5000
QUIET_SECONDS = 2.0  # after the last small request, until large ones get every core again


class ClientGoneError(Exception):
    pass


@dataclass(frozen=True)
class _Waiting:
    served: Served
    rows: Rows
    request: Request
    answers: "asyncio.Future[list[Answer]]"


class Lanes:
    def __init__(self) -> None:
        self._waiting: list[_Waiting] = []
        self._scoring: asyncio.Task[None] | None = None
        self._large, self._last_small = asyncio.Lock(), -np.inf

    async def answer(
        self, served: Served, rows: Rows, request: Request, is_gone: Callable[[], Awaitable[bool]]
    ) -> list[Answer]:
        if _characters(rows) <= SMALL_CHARACTERS:
            waiting = _Waiting(served, rows, request, asyncio.get_running_loop().create_future())
            self._waiting.append(waiting)
            if self._scoring is None or self._scoring.done():
                self._scoring = asyncio.create_task(self._score_the_waiting())
            return await waiting.answers
        answers = []
        for part in _slices(rows):
            async with self._large:
                if await is_gone():
                    raise ClientGoneError
                started = time.monotonic()
                yields = bool(self._waiting) or started - self._last_small < QUIET_SECONDS
                cap = max(usable_cores() // 2, 1) if yields else 0
                answers += await asyncio.to_thread(_answered, served, part, request, cap)
                await asyncio.sleep(yields * (time.monotonic() - started))
        return answers

    async def _score_the_waiting(self) -> None:
        while self._waiting:
            sizes = np.cumsum([_characters(each.rows) for each in self._waiting])
            count = int(np.searchsorted(sizes, CHARACTERS_AT_ONCE)) + 1
            batch, self._waiting = self._waiting[:count], self._waiting[count:]
            alike = defaultdict(list)
            for each in batch:
                alike[each.served, each.request].append(each)
            for group in alike.values():
                self._last_small = time.monotonic()
                await _score_together(group)


async def _score_together(group: list[_Waiting]) -> None:
    """A text's answer does not depend on its batch. If the batch fails, each is tried alone."""
    first, parts = group[0], [each.rows for each in group]
    cells = [list(chain(*column)) for column in zip(*(part.cells for part in parts), strict=True)]
    try:
        rows = Rows(list(chain(*parts)), cells)
        answers = await asyncio.to_thread(_answered, first.served, rows, first.request)
    except Exception as error:  # it is raised again in the request that caused it
        for each in group if group[1:] else ():
            await _score_together([each])
        if not first.answers.done():
            first.answers.set_exception(error)
        return
    ends = pairwise([0, *np.cumsum(list(map(len, parts))).tolist()])
    for each, (start, end) in zip(group, ends, strict=True):
        if not each.answers.done():
            each.answers.set_result(answers[start:end])


def _answered(served: Served, rows: Rows, request: Request, threads: int = 0) -> list[Answer]:
    thread_cap.set(threads)
    return served.classifier.as_dictionaries(served.saved.predictor.answer(rows, request))


def _characters(rows: Rows) -> int:
    return sum(map(len, rows)) + len(rows)


def _slices(rows: Rows) -> list[Rows]:
    characters = np.cumsum([len(text) + 1 for text in rows])
    cuts = np.flatnonzero(np.diff(characters // CHARACTERS_AT_ONCE)) + 1
    return [rows[start:end] for start, end in pairwise([0, *cuts, len(rows)]) if end > start]
