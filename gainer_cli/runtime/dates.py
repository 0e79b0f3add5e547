"""Reads a date as people and programs write it. A time zone is ignored: the clock time counts."""

import re
from contextlib import suppress
from datetime import datetime

DAY_FIRST, MONTH_FIRST = "day-first", "month-first"
LONGEST_DATE = 60
# How each month's name starts in English, German, French and Spanish.
MONTHS = (
    *("jan|ene", "feb|fév", "mar|mär|mrz", "apr|avr|abr", "may|mai", "jun|juin"),
    *("jul|juil", "aug|aoû|ago", "sep", "oct|okt", "nov", "dec|dez|déc|dic"),
)
_NAME = r"[^\W\d_]{3,10}\.?"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th|\.)?"
_TIME = (
    r"(?:(?:t|,? +(?:at )?)(?P<hour>\d\d?):(?P<minute>\d\d)(?::\d\d(?:[.,]\d+)?)? ?(?P<half>[ap]m)?"
    r" ?(?:[a-z]{1,4})? ?(?:[-+]\d\d?(?::?\d\d)?)?(?: \(\w+\))?)?"
)
_YEAR = r"(?P<year>\d{4}|\d\d)"
_YEAR_LAST = re.compile(r" (\d\d:\d\d:\d\d)(?: \S+)? (\d{4})\Z")  # as in Jun 03 10:15:00 +0000 2024
_IN_DOUBT = re.compile(r"\d\d-\d\d-\d\d|(?:\d\.\d\d?|\d\d\.\d)\.\d\d")  # any order, or a version
_FORMS = [
    re.compile(rf"(?:{_NAME},? )??{date}{_TIME}")
    for date in (
        r"(?P<year>\d{4})(?P<mark>[-/.])(?P<month>\d\d?)(?P=mark)(?P<day>\d\d?)",
        rf"(?P<first>\d\d?)(?P<mark>[-/.])(?P<second>\d\d?)(?P=mark){_YEAR}",
        rf"{_DAY}[-/ ](?P<name>{_NAME})[-/, ]+{_YEAR}",
        rf"(?P<name>{_NAME}) {_DAY},? {_YEAR}",
    )
]


def readings(cell: str) -> dict[str, datetime]:
    """Return the moment by each order in which the cell is a date. The order "" is the only one."""
    text = " ".join(cell.lower().split()) if len(cell) <= LONGEST_DATE else ""
    text = _YEAR_LAST.sub(r" \2 \1", text).replace("a.m.", "am").replace("p.m.", "pm")
    if _IN_DOUBT.fullmatch(text):
        return {}
    if not (found := next(filter(None, (form.fullmatch(text) for form in _FORMS)), None)):
        return {}
    parts = found.groupdict()
    if "first" not in parts:
        orders = {"": (parts.get("month") or _month(parts["name"]), parts["day"])}
    else:
        orders = {DAY_FIRST: (parts["second"], parts["first"])}
        if parts["mark"] != ".":  # nobody puts the month first with points
            orders[MONTH_FIRST] = (parts["first"], parts["second"])
    year, hour = int(parts["year"]), int(parts["hour"] or 0)
    year += 0 if len(parts["year"]) == 4 else 2000 if year < 69 else 1900  # as POSIX does
    hour = hour % 12 + 12 * (parts["half"] == "pm") if parts["half"] else hour
    moments = {}
    for order, (month, day) in orders.items():
        with suppress(ValueError):
            moments[order] = datetime(year, int(month), int(day), hour, int(parts["minute"] or 0))
    return moments


def date_in(cell: str, order: str) -> datetime | None:
    """Return None if the cell is no date, or could be two and `order` does not say which."""
    moments = readings(cell)
    return next(iter(moments.values())) if len(set(moments.values())) == 1 else moments.get(order)


def _month(name: str) -> int:
    return next((n for n, starts in enumerate(MONTHS, 1) if re.match(starts, name)), 0)
