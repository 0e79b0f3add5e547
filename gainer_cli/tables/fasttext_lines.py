"""fastText's lines, such as `__label__billing I was charged twice`."""

import re
from collections.abc import Iterable, Iterator, Sequence

from gainer_cli.runtime.rows import as_text
from gainer_cli.tables.table import Contents, Record

LABEL = re.compile(r"(?<!\S)__label__(\S+)\s*")
STARTS_WITH_LABEL = re.compile(r"\s*__label__[^\s,;]+(\s|$)")


def is_fasttext(head: Sequence[str]) -> bool:
    """Whether the first line has a label, or most lines start with one and none is a header."""
    lines = [line for line in head if line.strip()]
    if not lines:
        return False
    if STARTS_WITH_LABEL.match(lines[0]) or re.search(r"\s__label__[^\s,;]+\s*$", lines[0]):
        return True
    labelled = sum(bool(STARTS_WITH_LABEL.match(line)) for line in lines)
    return 2 * labelled > len(lines) and "\t" not in lines[0]


def read_fasttext(lines: Iterable[str]) -> Contents:
    """Read fastText's lines. Several labels become a list, as they would be in a JSON file."""

    def records() -> Iterator[Record]:
        for number, line in enumerate(lines, 1):
            if line.strip():
                labels = list(dict.fromkeys(LABEL.findall(line)))
                label = as_text(labels) if labels[1:] else "".join(labels)
                yield number, [LABEL.sub("", line).strip(), label]

    return ["text", "label"], records()
