"""JSON Lines and JSON files, with a column for every key that any of their objects has."""

import json
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import Any, BinaryIO

from gainer_cli.errors import InputError
from gainer_cli.runtime.rows import as_text
from gainer_cli.tables.bounds import (
    DEEPEST_NESTING,
    LONGEST_LINE,
    MOST_KEYS,
    nested_too_deeply,
)
from gainer_cli.tables.decoding import decoded, decoded_lines
from gainer_cli.tables.label_studio import flattened, is_task
from gainer_cli.tables.packed import Source
from gainer_cli.tables.table import ABSENT, Contents, TypedRow, folded

Objects = Iterable[tuple[int, dict[str, Any]]]

EXAMPLE = '{"text": "...", "label": "..."}'

_decode = json.JSONDecoder(strict=False).decode


def read_json(stream: BinaryIO, source: Source, wanted: Sequence[str], encoding: str) -> Contents:
    """Read a document whole, or stream JSON Lines in two passes, since any line may add a key."""
    name = str(source.path)
    if _has_an_object_a_line(source, wanted, encoding):
        keys = _keys(_flat(_lines(source.open(), name, encoding), wanted, name), name)
        objects: Objects = _flat(_lines(stream, name, encoding), wanted, name)
    else:
        objects = list(_flat(_document(stream, name, wanted, encoding), wanted, name))
        keys = _keys(objects, name)
    places = {key: place for place, key in enumerate(keys)}
    records = ((line, _row(item, places, name, line)) for line, item in objects)
    return [_cell(key) for key in keys], records


def _flat(objects: Objects, wanted: Sequence[str], name: str) -> Objects:
    for line, item in objects:
        # Prodigy keeps the label that it offered, even if the person did not accept it.
        if "_task_hash" in item and item.get("answer") in ("reject", "ignore"):
            item.update(dict.fromkeys({"label", "accept"} & set(map(folded, wanted)) & set(item)))
        yield line, flattened(item, wanted, name) if "data" in item and is_task(item) else item


def _has_an_object_a_line(source: Source, wanted: Sequence[str], encoding: str) -> bool:
    """Whether the file is JSON Lines. Its suffix does not say, as both layouts occur under both."""
    with decoded(source.open(), encoding, str(source.path)) as text:
        pieces = iter(lambda: text.readline(LONGEST_LINE).removeprefix("\ufeff"), "")
        filled = (piece.strip() for piece in pieces if not piece.isspace())
        first, second = next(filled, ""), next(filled, "")
    if not first.startswith(("[", "{")) or (source.suffix != ".json" and first.startswith('{"')):
        return True
    try:
        item = _decode(first)
    except (ValueError, RecursionError):
        return False
    return bool(second) or _rows_of(item, wanted) == [item]


def _lines(stream: BinaryIO, name: str, encoding: str) -> Iterator[tuple[int, dict[str, Any]]]:
    for line, text in enumerate(decoded_lines(stream, encoding, name), 1):
        if text.isspace():
            continue
        try:
            item = _decode(text)
        except RecursionError:
            raise nested_too_deeply(f"{name}, line {line}") from None
        except ValueError:
            item = None
        if not isinstance(item, dict):
            raise InputError(
                f"{name}, line {line}: not a JSON object. Write one whole object on each line, "
                f"such as {EXAMPLE}."
            )
        yield line, item


def _document(stream: BinaryIO, name: str, wanted: Sequence[str], encoding: str) -> Objects:
    with decoded(stream, encoding, name) as text:
        content = text.read().removeprefix("\ufeff")
    try:
        rows = _rows_of(_decode(content), wanted)
    except RecursionError:
        raise nested_too_deeply(name) from None
    except ValueError as error:
        raise InputError(
            f"{name} is not valid JSON ({error}). Write an array of objects such as {EXAMPLE}, "
            "or one whole object on each line."
        ) from None
    for number, row in enumerate(rows, 1):
        if not isinstance(row, dict):
            raise InputError(
                f"{name}, row {number}: not a JSON object. Write an array of objects such as "
                f"{EXAMPLE}."
            )
    return list(enumerate(rows, 1))


def _rows_of(value: Any, wanted: Sequence[str]) -> list[Any]:
    """Return the rows of an array, an array under a key, whole columns, or a single object."""
    if not isinstance(value, dict):
        return value if isinstance(value, list) else [value]
    parts = list(value.values())
    if not {folded(name.partition(".")[0]) for name in wanted} & set(map(folded, value)):
        tables = [part for part in parts if isinstance(part, list) and part]
        tables = [part for part in tables if isinstance(part[0], dict)]
        if len(tables) == 1:
            return tables[0]
    if parts and all(isinstance(part, list) and len(part) == len(parts[0]) for part in parts):
        return [dict(zip(value, row, strict=True)) for row in zip(*parts, strict=True)]
    # As pandas writes a frame: {"text": {"0": "...", "1": "..."}, ...}
    if parts and all(isinstance(part, dict) and "".join(part).isdecimal() for part in parts):
        index = dict.fromkeys(chain(*parts))
        return [{key: part.get(row) for key, part in value.items()} for row in index]
    return [value]


def _keys(objects: Objects, name: str) -> list[str]:
    keys: dict[str, Any] = {}
    for _, item in objects:
        keys.update(item)
        if len(keys) > MOST_KEYS:
            raise InputError(
                f"{name} has more than {MOST_KEYS:,} different keys, which is the limit. "
                f"Give every object the same keys, such as {EXAMPLE}."
            )
    return list(keys)


def _row(item: dict[str, Any], places: dict[str, int], name: str, line: int) -> TypedRow:
    level: list[Any] = [item]
    for _ in range(DEEPEST_NESTING):
        inner = chain(*(part.values() if isinstance(part, dict) else part for part in level))
        if not (level := [part for part in inner if isinstance(part, dict | list)]):
            break
    else:
        raise nested_too_deeply(f"{name}, row {line}")
    row = TypedRow([""] * len(places), values := [ABSENT] * len(places))
    for key, value in item.items():
        row[places[key]], values[places[key]] = _cell(value), value
    return row


def _cell(value: object) -> str:
    # A text cut inside an emoji leaves half a surrogate pair, which nothing could write out again.
    text = as_text(value)
    return text if text.isascii() else text.encode(errors="replace").decode()
