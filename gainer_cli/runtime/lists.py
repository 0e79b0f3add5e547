"""Reads a list or an object in a cell, as JSON, Python, NumPy, R or a database writes one."""

import ast
import csv
import json
import re
from contextlib import suppress
from typing import Any

from .numbers import LONGEST_NUMBER

_ITEM = r"""'[^']*'|"[^"]*"|-?\d+(?:\.\d*)?(?:e[-+]?\d+)?(?![\d.])"""
_SPACED_LIST = re.compile(rf"\[\s*(?:(?:{_ITEM})(?:\s*,\s*|\s+|(?=\])))*\]")
LONGEST_LITERAL = 100_000  # Python's parser needs much memory, and JSON has been tried by then


def structure_in(cell: str) -> list[Any] | dict[Any, Any] | None:
    """Return the list or object, or None. `[a, b]` and `{a,b}` are left to `bare_list`."""
    if not (cell := cell.strip()).startswith(("[", "{", "(", "c(")):
        return None
    with suppress(ValueError, RecursionError):
        parsed: list[Any] | dict[Any, Any] = json.loads(cell)
        return parsed
    if _SPACED_LIST.fullmatch(cell := f"[{cell[2:-1]}]" if cell.startswith("c(") else cell):
        return [
            each[1:-1] if each[0] in "'\"" else _number(each) for each in re.findall(_ITEM, cell)
        ]
    with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
        value = ast.literal_eval(cell if len(cell) <= LONGEST_LITERAL else "")
        if isinstance(value, list | tuple | set | dict):
            return (
                value
                if isinstance(value, dict)
                else list(sorted(value) if isinstance(value, set) else value)
            )
    return None


def bare_list(cell: str) -> list[str] | None:
    """Return the items of `{a,"b c"}` or `[a, b]`. Alone, such a cell may be a plain name."""
    if (cell := cell.strip())[:1] + cell[-1:] not in ("{}", "[]"):
        return None
    with suppress(csv.Error):
        items = next(csv.reader([cell[1:-1]], skipinitialspace=True, escapechar="\\"), [])
        return [item for item in items if item != "NULL"]
    return None


def list_in(cell: str) -> list[Any] | None:
    found = structure_in(cell)
    return found if isinstance(found, list) else None if found else bare_list(cell)


def _number(text: str) -> Any:
    """Keep as text a code with a leading zero, and digits that are too many for a number."""
    if re.match(r"0\d", text) or len(text) > LONGEST_NUMBER:
        return text
    return int(text) if text.lstrip("-").isdecimal() else float(text)
