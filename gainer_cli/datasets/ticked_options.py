"""Splits a cell of ticked options at its commas, and keeps whole the options that hold commas."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from itertools import pairwise

from gainer_cli.datasets.spellings import some_of
from gainer_cli.progress import note

FEWEST_TOGETHER = 3  # two rare tags may meet once or twice by chance


def split_options(column: Sequence[str], known: Collection[str] = ()) -> dict[str, list[str]]:
    """Return each distinct cell's options. Without `known` ones, the column has to show them."""
    counts = Counter(column)
    pieces = {cell: _pieces(cell) for cell in counts}
    joins = (
        _joins(pieces, counts)
        if not known
        else {(a.strip(), b.strip()) for name in known for a, b in pairwise(_pieces(name))}
    )
    options: dict[str, list[str]] = {}
    for cell, each in pieces.items():
        options[cell] = each[:1]
        for before, piece in pairwise(each):
            if (before.strip(), piece.strip()) in joins:
                options[cell][-1] += f",{piece}"
            else:
                options[cell].append(piece)
    if not known and (whole := sorted({f"{a}, {b}" for a, b in joins})):
        note(f"Kept {some_of(whole)} whole. To split at every comma, use --tags ', '.")
    return options


def _pieces(cell: str) -> list[str]:
    """Split at each comma that lies outside brackets."""
    return re.findall(r"(?:\([^()]*\)|\[[^\[\]]*\]|[^,])+", cell)


def _joins(pieces: dict[str, list[str]], counts: Counter[str]) -> set[tuple[str, str]]:
    """Find the pairs of pieces where the first never ends a cell, nor the second starts one."""
    before: defaultdict[str, set[str | None]] = defaultdict(set)
    after: defaultdict[str, set[str | None]] = defaultdict(set)
    together: Counter[tuple[str, str]] = Counter()
    for cell, each in pieces.items():
        for first, second in pairwise([None, *each, None]):
            a, b = first and first.strip(), second and second.strip()
            before[b or ""].add(a)
            after[a or ""].add(b)
            together[a or "", b or ""] += counts[cell] * (second or "").startswith(" ")

    def continues(a: str, b: str | None) -> bool:
        """Single words in lower case are tags. Options are capitalised, and go on as phrases."""
        if not (a[:1].isupper() and b and together[a, b]) or None in before[b]:
            return False
        if b[0].islower():
            return " " in b or a in ("Yes", "No")
        return after[a] == {b} and before[b] == {a} and together[a, b] >= FEWEST_TOGETHER

    return {
        (a, b or "")
        for a, later in after.items()
        if all(continues(a, b) for b in later)
        for b in later
    }
