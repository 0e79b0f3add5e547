"""Reads the user's list of classes, and matches its names to the labels."""

import re
from collections.abc import Collection, Iterable, Mapping
from contextlib import closing
from difflib import get_close_matches
from pathlib import Path

from gainer_cli.datasets.spellings import spelling
from gainer_cli.errors import InputError
from gainer_cli.tables.decoding import decoded_lines
from gainer_cli.tables.packed import open_bytes
from gainer_cli.tables.reading import open_table
from gainer_cli.tables.specs import TableFormat
from gainer_cli.tables.table import folded

NOT_TEXT = (".json", ".jsonl", ".ndjson", ".parquet", ".pq", ".xlsx", ".xlsm")

# difflib's ratio for one wrong, missing or swapped letter in a word of five.
NEAR_MISS = 0.8


def split_description(line: str) -> tuple[str, str]:
    """Split at a colon, unless that joins two words into a name, as in `support:billing`."""
    if re.fullmatch(r"\S+:\S+", line):
        return line, ""
    name, _, description = line.partition(": " if ": " in line else ":")
    return name.strip(), description.strip()


def read_classes(
    given: Path | Mapping[str, str], labels: Collection[str], encoding: str
) -> dict[str, str]:
    """Return each class's description. A name that a label nearly has is spelt as the label."""
    known = {re.sub(r"[_-]", "", spelling(label)): label for label in labels}
    known |= {label: label for label in labels}
    if isinstance(given, Path):
        path, lines = str(given), _listed(given, known, encoding)
    else:
        path, lines = "classes", [(n, k.strip(), v) for n, (k, v) in enumerate(given.items(), 1)]
    classes: dict[str, str] = {}
    for line, name, description in lines:
        name = known.get(name) or known.get(re.sub(r"[_-]", "", spelling(name)), name)
        if not name or name in classes:
            problem = f"'{name}' is listed twice" if name else "a description has no name"
            raise InputError(f"{path}, line {line}: {problem}. Give each class one line.")
        classes[name] = description
    if not classes:
        raise InputError(f"{path} names no class. Write one a line, as `name: description`.")
    return classes


def near_misses(labels: Iterable[str], classes: Iterable[str]) -> dict[str, str]:
    """Return the class that each unlisted label is nearly spelt like, numbers apart."""
    listed, found = {spelling(name): name for name in classes}, {}
    for label in sorted(set(labels).difference(classes)):
        for near in get_close_matches(spelt := spelling(label), listed, 1, NEAR_MISS):
            if re.findall(r"\d+", near) == re.findall(r"\d+", spelt):
                found[label] = listed[near]
    return found


def _listed(path: Path, labels: Iterable[str], encoding: str) -> list[tuple[int, str, str]]:
    """A text file is a table if its first line names the column `name`."""
    if not set(NOT_TEXT).intersection(suffix.lower() for suffix in path.suffixes):
        with closing(decoded_lines(open_bytes(path), encoding, str(path))) as lines:
            filled = [(n, line.strip()) for n, line in enumerate(lines, 1) if line.strip()]
        cells = re.split("[,;\t]", filled[0][1].lower().replace('"', "")) if filled else []
        table_suffix = path.suffix.lower() in (".csv", ".tsv")
        if not (cells[1:] if table_suffix else {"name", "description"} <= set(cells)):
            filled = filled[table_suffix and cells == ["name"] :]
            return [(n, *((t, "") if t in labels else split_description(t))) for n, t in filled]
    with open_table(path, ["name", "description"], TableFormat(encoding=encoding)) as table:
        name = table.position("name")
        described = "description" in map(folded, table.columns)
        place = table.position("description") if described else None
        rows = list(table.records)
    return [(n, row[name].strip(), "" if place is None else row[place]) for n, row in rows]
