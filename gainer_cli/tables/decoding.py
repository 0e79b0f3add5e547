"""Bytes as text."""

import io
from collections.abc import Generator, Iterator
from contextlib import contextmanager
from functools import partial
from typing import BinaryIO, TextIO

from gainer_cli.errors import InputError
from gainer_cli.tables.bounds import LONGEST_LINE


@contextmanager
def decoded(stream: BinaryIO, encoding: str, name: str) -> Iterator[TextIO]:
    """Yield the stream as text with its line endings unchanged, and close it at the end."""
    remedy = "Name its encoding, such as --encoding cp1252 or --encoding utf-16."
    try:
        text = io.TextIOWrapper(stream, encoding, newline="")
    except LookupError as error:
        raise InputError(f"'{encoding}' is not a known encoding for {name}. {remedy}") from error
    try:
        with text:
            yield text
    except UnicodeError as error:
        raise InputError(f"{name} is not {encoding} text. {remedy}") from error


def decoded_lines(stream: BinaryIO, encoding: str, name: str) -> Generator[str, None, None]:
    """Yield each line as it arrives, with its ending and without a byte order mark."""
    with decoded(stream, encoding, name) as text:
        for number, line in enumerate(iter(partial(text.readline, LONGEST_LINE + 1), ""), 1):
            if len(line) > LONGEST_LINE:
                raise InputError(
                    f"{name}, line {number}: the line has more than {LONGEST_LINE:,} characters, "
                    "which is the limit. Shorten it or split it."
                )
            if number > 1 or (line := line.removeprefix("\ufeff")):
                yield line
