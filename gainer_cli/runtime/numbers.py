"""Reads a number as people type it."""

import math
import re
from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from .rows import Exact

NO_VALUE = {"", "-", "?", "n/a", "#n/a", "na", "nan", "none", "null"}
LONGEST_NUMBER = 60
CURRENCIES = (
    "usd|eur|gbp|chf|jpy|cny|inr|cad|aud|nzd|sek|nok|dkk|pln|czk|huf|ron|try|rub|brl|mxn|ars|clp|cop|"
    "zar|ngn|aed|sar|ils|sgd|hkd|krw|thb|idr|myr|php|vnd|euros?|dollars?|kr|fr|rs|zł|kč"
)
_UNIT = rf"(?:[$€£¥₹₩₽₺₪%\s]|(?:us|r|a|c|nz|hk)\$|(?:{CURRENCIES})\.?)*"
_NUMBER = re.compile(
    rf"(?P<open>\()?{_UNIT}(?:(?P<sign>[-+−]){_UNIT})?"
    r"(?:(?P<point>(?:\d{1,3}(?:[,'’\s]\d{3})+|\d{1,2}(?:,\d\d)+,\d{3}|\d+)(?:\.\d*)?|\.\d+)"
    r"|(?P<comma>(?:\d{1,3}(?:[.'’\s]\d{3})+|\d+)(?:,\d+)?))"
    rf"(?P<power>e[-+]?\d+)?{_UNIT}(?(open)\))",
    re.IGNORECASE,
)
_IN_DOUBT = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")


def number_in(cell: str, decimal: str = ".") -> float | None:
    """Read 1,200.50, 1.200,50, $5, 5 EUR, 12% or (30). Return NaN if empty, and None if no number.

    `decimal` is the column's decimal mark. It matters only in a cell such as 2.500 or 12,500.
    """
    if cell.strip().lower() in NO_VALUE:
        return math.nan
    if not (found := _match(cell)):
        return None
    digits = found["point"] or found["comma"]
    decimal = (decimal if _is_in_doubt(cell, found) else _mark_in(digits)) or "."
    plain = re.sub(rf"[^\d{decimal}]", "", digits).replace(",", ".")
    value = float(plain + (found["power"] or ""))
    value *= -1 if found["open"] or found["sign"] in ("-", "−") else 1
    return value / (100 if "%" in cell else 1) if math.isfinite(value) else None


def plain_numbers(cells: Sequence[str]) -> np.ndarray | None:
    """Read the cells in bulk, or return None unless each is a finite number such as 1234.5."""
    with suppress(ValueError):
        if np.isfinite(numbers := np.array(cells, float)).all():
            return numbers
    return None


def digits_of(cell: str) -> str:
    """Return a number's digits and marks, without its sign and unit."""
    return (found["point"] or found["comma"]) if (found := _match(cell)) else ""


def is_in_doubt(cell: str) -> bool:
    """Whether its one mark could set off either thousands or three decimals."""
    return (found := _match(cell)) is not None and _is_in_doubt(cell, found)


def decimal_mark(cell: str) -> str:
    """Return the decimal mark that the cell proves, or "" if it proves none."""
    return "" if is_in_doubt(cell) else _mark_in(digits_of(cell))


def _is_in_doubt(cell: str, found: re.Match[str]) -> bool:
    if isinstance(cell, Exact) or found["power"]:
        return False
    return bool(_IN_DOUBT.fullmatch(found["point"] or ""))


def _mark_in(digits: str) -> str:
    if not (marks := re.findall("[.,]", digits)):
        return ""
    is_grouping = digits.count(marks[-1]) > 1
    return {".": ",", ",": "."}[marks[-1]] if is_grouping else str(marks[-1])


def _match(cell: str) -> re.Match[str] | None:
    return _NUMBER.fullmatch(cell) if len(cell := cell.strip()) <= LONGEST_NUMBER else None
