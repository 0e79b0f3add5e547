"""Reads WikiText, where ` = Title = ` opens an article and each other line is a paragraph."""

import re
from collections.abc import Iterator
from pathlib import Path

MIN_LEAD_CHARACTERS = 100
_MARKUP = re.compile(r" @(.)@ ")


def paragraphs(path: Path, lead_sections: bool = False) -> Iterator[str]:
    """With `lead_sections`, SimpleSTC's pool: the long paragraphs before the first subheading."""
    in_lead = False
    with path.open(encoding="utf-8") as file:
        for line in map(str.strip, file):
            if line.startswith("= ") and line.endswith(" ="):
                in_lead = not line.startswith("= =")
            elif line and (not lead_sections or (in_lead and len(line) >= MIN_LEAD_CHARACTERS)):
                yield _MARKUP.sub(r"\1", line)
