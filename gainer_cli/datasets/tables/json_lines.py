"""JSON Lines files: one object a line, and a column for every key that any of them has."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any, BinaryIO

from gainer_cli.datasets.tables.cells import as_text, decoded_lines
from gainer_cli.datasets.tables.table import Contents
from gainer_cli.errors import InputError


def read_json_lines(stream: BinaryIO, path: Path, encoding: str) -> Contents:
    keys: dict[str, Any] = {}
    for _, item in _objects(path.open("rb"), str(path), encoding):
        keys.update(item)
    records = (
        (line, [_cell(item.get(key)) for key in keys])
        for line, item in _objects(stream, str(path), encoding)
    )
    return [_cell(key) for key in keys], records


def _objects(stream: BinaryIO, name: str, encoding: str) -> Iterator[tuple[int, dict[str, Any]]]:
    decode = json.JSONDecoder(strict=False).decode
    for line, text in enumerate(decoded_lines(stream, encoding, name), 1):
        if text.isspace():
            continue
        try:
            item = decode(text)
        except ValueError:
            item = None
        if not isinstance(item, dict):
            raise InputError(
                f"{name}, line {line}: not a JSON object. Write one whole object on each line, "
                'such as {"text": "...", "label": "..."}.'
            )
        yield line, item


def _cell(value: object) -> str:
    # A text cut inside an emoji leaves half a surrogate pair, which nothing could write out again.
    return as_text(value).encode(errors="replace").decode()
