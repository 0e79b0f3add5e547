"""Bytes and typed values as text."""

import io
import json
import math
from collections.abc import Iterator
from datetime import datetime
from typing import BinaryIO

from gainer_cli.errors import InputError


def decoded_lines(stream: BinaryIO, encoding: str, name: str) -> Iterator[str]:
    """The lines with their endings and without a byte order mark. Closes the stream at the end."""
    remedy = "Name its encoding, such as --encoding cp1252 or --encoding utf-16."
    try:
        with io.TextIOWrapper(stream, encoding, newline="") as text:
            if first := text.readline().removeprefix("\ufeff"):
                yield first
            yield from text
    except UnicodeError as error:
        raise InputError(f"{name} is not {encoding} text. {remedy}") from error
    except LookupError as error:
        raise InputError(f"'{encoding}' is not a known encoding for {name}. {remedy}") from error


def as_text(value: object) -> str:
    """The same value gives the same text in every format, so that labels and ids match."""
    match value:
        case str():
            return value
        case None:
            return ""
        case float():
            return "" if math.isnan(value) else repr(value).removesuffix(".0")
        case bytes():
            return value.decode(errors="replace")
        case datetime():
            return str(value).removesuffix(" 00:00:00")
        case list() | dict():
            return json.dumps(value, ensure_ascii=False, default=as_text)
    return str(value)
