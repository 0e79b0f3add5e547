"""Reads WikiText, where ` = Title = ` opens an article and each other line is a paragraph."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

MIN_LEAD_CHARACTERS = 100
_MARKUP = re.compile(r" @(.)@ ")


def paragraphs(paths: Sequence[Path], lead_sections: bool = False) -> Iterator[str]:
    """Yield the paragraphs, or only the long ones before an article's first subheading.

    Those lead sections are SimpleSTC's corpus. An article may run on into the next file.
    """
    in_lead = False
    for path in paths:
        for line in map(str.strip, _lines(path)):
            if line.startswith("= ") and line.endswith(" ="):
                in_lead = not line.startswith("= =")
            elif line and (not lead_sections or (in_lead and len(line) >= MIN_LEAD_CHARACTERS)):
                yield _MARKUP.sub(r"\1", line)


def _lines(path: Path) -> Iterator[str]:
    if path.suffix == ".parquet":
        from pyarrow.parquet import ParquetFile

        for batch in ParquetFile(path).iter_batches(columns=["text"]):
            yield from batch["text"].to_pylist()
    else:
        with path.open(encoding="utf-8") as file:
            yield from file
