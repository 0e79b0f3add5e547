"""Cuts the rows of a pipe into chunks without waiting for rows that have not come yet."""

from collections.abc import Iterator
from queue import Empty, Queue
from threading import Thread

from gainer_cli.tables.table import Chunk, Record, Table


def chunks_as_they_arrive(table: Table, size: int) -> Iterator[Chunk]:
    """Yield what arrived while the chunk before was being answered, up to `size` rows."""
    arrived: Queue[Record | Exception | None] = Queue(size)

    def read() -> None:
        try:
            for record in table.records:
                arrived.put(record)
            arrived.put(None)
        except Exception as error:  # raised again below, in the thread that can report it
            arrived.put(error)

    Thread(target=read, daemon=True).start()
    while True:
        chunk, item = Chunk([], []), arrived.get()
        while isinstance(item, tuple):
            chunk.lines.append(item[0])
            chunk.rows.append(item[1])
            if len(chunk.rows) == size:
                break
            try:
                item = arrived.get_nowait()
            except Empty:
                break
        if chunk.rows:
            yield chunk
        if isinstance(item, Exception):
            raise item
        if item is None:
            return
