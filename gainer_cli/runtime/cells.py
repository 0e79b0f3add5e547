"""The one conversion of a cell's value to text: for files, DataFrames, JSON bodies and wheels."""

import json
from datetime import datetime

import numpy as np

# How NumPy and pandas spell a value that is missing. pandas itself is not imported here.
MISSING = ("nan", "NaT", "<NA>")


def as_text(value: object) -> str:
    """The same value gives the same text in every format, so that labels and ids match."""
    match value:
        case str():
            return value
        case None:
            return ""
        case bytes():
            return value.decode(errors="replace")
        case list() | dict():
            return json.dumps(value, ensure_ascii=False, default=as_text)
        case np.datetime64():
            return as_text(value.astype("datetime64[us]").item())
    if (text := str(value)) in MISSING:
        return ""
    if isinstance(value, float | np.floating):
        return text.removesuffix(".0")
    return text.removesuffix(" 00:00:00") if isinstance(value, datetime) else text
