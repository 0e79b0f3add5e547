"""What the classes are called: the user's list of them, and what they say."""

import re
from collections.abc import Iterable
from contextlib import closing
from difflib import get_close_matches
from pathlib import Path

from gainer_cli.config.user_data import TableFormat
from gainer_cli.datasets.dataset import Dataset
from gainer_cli.datasets.spellings import spelling
from gainer_cli.datasets.tables import open_bytes, open_table
from gainer_cli.datasets.tables.cells import decoded_lines
from gainer_cli.datasets.tables.table import folded
from gainer_cli.errors import InputError

NOT_TEXT = (".json", ".jsonl", ".ndjson", ".parquet", ".pq", ".xlsx", ".xlsm")
EMPTY_WORDS = {"cat", "category", "class", "cluster", "code", "group", "id", "intent", "label"}
EMPTY_WORDS |= {"tag", "topic", "type"}

# difflib's ratio for one wrong, missing or swapped letter in a word of five.
NEAR_MISS = 0.8
_BETWEEN_WORDS = re.compile(r"[\s_./:-]+|(?<=[a-z])(?=[A-Z][a-z])")


def meaning(name: str, description: str = "") -> str:
    """The words that tell an encoder what a class is. A name such as 7 or LABEL_3 has none."""
    words = _BETWEEN_WORDS.sub(" ", name).strip()
    letters = re.findall(r"[^\W\d_]+", words.lower())
    if re.search(r"\d", name):
        letters = [each for each in letters if each not in EMPTY_WORDS]
    telling = any(len(each) > 1 or not each.isascii() for each in letters)
    return ": ".join(filter(None, [words if telling else "", description.strip()]))


def meanings(dataset: Dataset) -> list[str]:
    return list(map(meaning, dataset.classes, dataset.descriptions or [""] * len(dataset.classes)))


def split_description(line: str) -> tuple[str, str]:
    """At a colon, unless that joins two words into a name, as in `support:billing`."""
    if re.fullmatch(r"\S+:\S+", line):
        return line, ""
    name, _, description = line.partition(": " if ": " in line else ":")
    return name.strip(), description.strip()


def read_classes(path: Path, labels: Iterable[str], encoding: str) -> dict[str, str]:
    """Each class's description. A name that one of `labels` nearly has takes that spelling."""
    known = {re.sub(r"[_-]", "", spelling(label)): label for label in labels}
    known |= {label: label for label in labels}
    classes: dict[str, str] = {}
    for line, name, description in _listed(path, known, encoding):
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
