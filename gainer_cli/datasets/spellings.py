"""Which labels are one label in several spellings, and which cells are no label at all."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from unicodedata import normalize

from gainer_cli.progress import note, warn
from gainer_cli.tables.cells import Cells

NAMES_LISTED, LONGEST_LISTED = 5, 80
# What Excel, LibreOffice and Google Sheets write for a failed formula, in some languages.
ERROR_VALUES = {"#N/A", "#REF!", "#VALUE!", "#DIV/0!", "#NAME?", "#NULL!", "#NUM!", "#SPILL!"}
ERROR_VALUES |= {"#CALC!", "#ERROR!", "#NV", "#WERT!", "#BEZUG!", "#N/D", "#N/B", "#VALEUR!"}
_INVISIBLE = re.compile("[\u00ad\u200b\u200e\u200f\u2060\ufeff]")
_SPACE_OUTSIDE_NUMBERS = re.compile(r"(?<!\d) | (?!\d)")
_WHOLE_NUMBER = re.compile(r"([-+]?\d+)\.0+")


def some_of(names: Sequence[str]) -> str:
    shown = (n if len(n) <= LONGEST_LISTED else f"{n[:LONGEST_LISTED]}…" for n in names)
    listed = ", ".join(f"'{name}'" for name, _ in zip(shown, range(NAMES_LISTED), strict=False))
    return f"{listed}, …" if names[NAMES_LISTED:] else listed


def tidied(label: str) -> str:
    """Return the label in composed Unicode, without invisible marks or stray spaces."""
    return " ".join(normalize("NFC", _INVISIBLE.sub("", label)).split())


def spelling(label: str) -> str:
    """Return the same text for labels that differ in case, spacing, Unicode form, or as 0 and 0.0.

    007 and 7 may be two codes, and so may 1.1 and 1.10.
    """
    squeezed = _SPACE_OUTSIDE_NUMBERS.sub("", tidied(normalize("NFKC", label).casefold()))
    return whole[1] if (whole := _WHOLE_NUMBER.fullmatch(squeezed)) else squeezed


def joined_spellings(labels: Iterable[str], classes: Iterable[str] = ()) -> dict[str, str]:
    """Return each label's class, and say which labels were joined.

    That is the one of `classes` that it is spelt like, or else its commonest spelling.
    """
    counts, known, tidy = Counter(labels), dict.fromkeys(classes), Counter[str]()
    for label, count in counts.items():
        tidy[tidied(label)] += count
    chosen: dict[str, str] = {}
    for name in (*known, *sorted(tidy, key=lambda name: (-tidy[name], len(name), name))):
        chosen.setdefault(spelling(name), name)
    spelt = {label: label if label in known else chosen[spelling(label)] for label in counts}
    others = defaultdict(list)
    for label in sorted(label for label in spelt if spelt[label] != label):
        others[spelt[label]].append(label)
    if others:
        shown = [f"{some_of(each)} as {some_of([name])}" for name, each in others.items()]
        more = f", and so on for {len(shown):,} classes" if shown[NAMES_LISTED:] else ""
        note(
            "Joined the labels that differ only in case, spacing, Unicode or number form: read "
            f"{'; '.join(shown[:NAMES_LISTED])}{more}. --exact-labels keeps them apart."
        )
    return spelt


def without_error_values(cells: Cells, names: Iterable[str]) -> Cells:
    """Empty those columns' cells that hold a spreadsheet's error value, or nothing visible."""
    columns = dict(cells.columns)
    for name in names:
        distinct = {cell: tidied(cell) for cell in set(columns[name])}
        errors = {cell for cell, tidy in distinct.items() if tidy.upper() in ERROR_VALUES}
        if rows := [row for row, cell in enumerate(columns[name]) if cell in errors]:
            warn(
                f"Read {len(rows):,} error value(s) in column '{name}' as empty cells. The first "
                f"is {columns[name][rows[0]].strip()} in {cells.place(rows[0])}."
            )
        columns[name] = ["" if c in errors or not distinct[c] else c for c in columns[name]]
    return replace(cells, columns=columns)
