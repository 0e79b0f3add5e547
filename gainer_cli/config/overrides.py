"""Hydra's override grammar: single values, and the choice, range and glob sweeps."""

import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from hydra.core.override_parser.overrides_parser import OverridesParser
from hydra.core.override_parser.types import (
    Glob,
    IntervalSweep,
    Override,
    Quote,
    QuotedString,
    RangeSweep,
)
from hydra.errors import HydraException

from gainer_cli.config.catalog import is_group, options
from gainer_cli.config.own_hydra import ONE_AT_A_TIME
from gainer_cli.errors import InputError
from gainer_cli.limits import MAX_SWEEP_RUNS

FOLDER_KEYS = ("encoder", "encoder.name")


@cache
def _parse(text: str) -> Override:
    hint = "Write KEY=VALUE, such as model=ngr. Paths and column names are options (--file)."
    override = _parsed(text) or _parsed(_with_names_quoted(text))
    if override is None:
        raise InputError(f"Cannot read the override '{text}'. {hint}")
    if override.is_delete() or override.package:
        raise InputError(f"'{text}' would remove or move a setting. {hint}")
    return override


def _parsed(text: str) -> Override | None:
    try:
        with ONE_AT_A_TIME:
            return OverridesParser.create().parse_overrides([text])[0]
    except HydraException:
        return None


def _with_names_quoted(text: str) -> str:
    """Hydra's bare words are ASCII with little punctuation, and the names of folders are not."""
    key, _, value = text.partition("=")
    is_name = key in FOLDER_KEYS or not (value.isascii() or set(value) & set("[]{}()"))
    if not is_name or value.startswith(("'", '"')):
        return text
    names = (QuotedString(name, Quote.single).with_quotes() for name in value.split(","))
    return f"{key}={','.join(names)}" if value else text


def parse(overrides: Sequence[str]) -> dict[str, Any]:
    """Key to value. Where a key is repeated, the last value holds."""
    values = {}
    for text in overrides:
        override = _parse(text)
        if override.is_sweep_override():
            raise InputError(f"'{text}' names several values. Use `gainer sweep` to run each.")
        values[override.key_or_group] = override.value()
    return values


def expand(overrides: Sequence[str], config_dir: Path | None = None) -> list[list[str]]:
    """Every combination of the swept values, each as a list of plain overrides."""
    axes = {_parse(text).key_or_group: _axis(text, config_dir) for text in overrides}
    if math.prod(map(len, axes.values())) > MAX_SWEEP_RUNS:
        raise InputError(f"A sweep holds at most {MAX_SWEEP_RUNS:,} runs. Split it into several.")
    return [list(run) for run in itertools.product(*axes.values())]


def _axis(text: str, config_dir: Path | None) -> list[str]:
    override = _parse(text)
    key, sweep = override.key_or_group, override.value()
    if not override.is_sweep_override():
        return [text]
    if isinstance(sweep, Glob) and is_group(key):
        values: list[Any] = sweep.filter(list(options(key, config_dir)))
    elif isinstance(sweep, RangeSweep) and _is_finite(sweep):
        values = _range_values(sweep)
    elif override.is_choice_sweep():
        values = list(override.sweep_string_iterator())
    else:
        raise InputError(
            f"Cannot sweep '{text}'. Use a list (a,b), range(start,stop,step), "
            "or glob(*) on a config group. An interval needs --trials N or --time MINUTES."
        )
    if not values:
        raise InputError(f"'{text}' matches no value.")
    return list(dict.fromkeys(f"{key}={value}" for value in values))


@dataclass(frozen=True)
class Interval:
    """A range to search. It is on a `log` scale if tagged so, or if it spans a factor of 100."""

    low: float
    high: float
    log: bool
    whole: bool


def search_space(
    overrides: Sequence[str], config_dir: Path | None = None
) -> dict[str, Interval | list[str]]:
    """Return each key's interval, or the plain overrides among which to choose."""
    space: dict[str, Interval | list[str]] = {}
    for text in overrides:
        key, sweep = (override := _parse(text)).key_or_group, override.value()
        if not isinstance(sweep, IntervalSweep):
            space[key] = _axis(text, config_dir)
            continue
        low, high = sweep.start or 0, sweep.end or 0
        if not -math.inf < low < high < math.inf or ("log" in sweep.tags and low <= 0):
            raise InputError(
                f"'{text}' is no range. Give a start under its end, and above 0 for log."
            )
        log = "log" in sweep.tags or 0 < 100 * low <= high
        space[key] = Interval(low, high, log, "int(" in text)
    return space


def _is_finite(sweep: RangeSweep) -> bool:
    numbers = (sweep.start, sweep.stop, sweep.step)
    return sweep.step != 0 and all(n is not None and abs(n) < math.inf for n in numbers)


def _range_values(sweep: RangeSweep) -> list[float]:
    """Rounded, so that a range's 0.15 is the same run as a typed 0.15."""
    steps = itertools.islice(sweep.range(), MAX_SWEEP_RUNS + 1)
    values = [float(f"{n:.12g}") if isinstance(n, float) else n for n in steps]
    return [value for value in values if value != sweep.stop]


def quoted(key: str, value: str) -> str:
    """An override whose value is taken as text, whatever characters it holds."""
    return f"{key}={QuotedString(value, Quote.single).with_quotes()}"
