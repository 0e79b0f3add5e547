"""A folder with a file of JSON lines for each table, and which of its records count.

Lines are appended, and their order and repeats mean nothing, so two copies merge by union.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from gainer_cli.artifacts.atomic import locked
from gainer_cli.config.catalog import CONF
from gainer_cli.config.compose import compose
from gainer_cli.config.report_files import ReportSpec
from gainer_cli.config.schema import RunConfig
from gainer_cli.config.workspace import Workspace
from gainer_cli.errors import InputError
from gainer_cli.experiments.ledger.fingerprints import Fingerprints
from gainer_cli.experiments.ledger.records import (
    MissingRecord,
    Record,
    RunRecord,
    SummaryRecord,
    from_line,
    to_line,
)
from gainer_cli.experiments.ledger.settings_line import changed_settings
from gainer_cli.reports.saving import write_text

OWN_LEDGER = CONF.parent / "results"
TIMING = "timing"

Place = tuple[str, str, str]
Key = tuple[str, frozenset[str]]


def kind_of(spec: ReportSpec) -> str:
    """Times hold only on an idle machine, so a table of them takes no run from another table."""
    timed = any("fit_seconds" in spec.measures_of(column) for column in spec.columns)
    return TIMING if timed else spec.kind


def key_of(kind: str, overrides: Iterable[str]) -> Key:
    return kind, frozenset(each for each in overrides if not each.startswith("device="))


class Ledger:
    def __init__(self, folder: Path = OWN_LEDGER, workspace: Workspace | None = None) -> None:
        self.folder, self._workspace = folder, workspace or Workspace()
        self.fingerprints = Fingerprints(folder, self._workspace)
        self._today: dict[frozenset[str], RunConfig | None] = {}
        self._read()

    def has_settings_of(self, record: Record, overrides: Sequence[str]) -> bool:
        """Whether these overrides still give the settings that the record has."""
        config = self._config(overrides)
        return config is not None and record.settings == changed_settings(config)

    def is_current(self, record: Record, overrides: Sequence[str]) -> bool:
        """Whether the record has today's settings, and its model and reader behave as they did."""
        if not (record.fingerprint and self.has_settings_of(record, overrides)):
            return False
        config = self._config(overrides)
        return config is not None and self.fingerprints.of(config).matches(record.fingerprint)

    def _config(self, overrides: Sequence[str]) -> RunConfig | None:
        if (key := frozenset(overrides)) not in self._today:
            try:
                self._today[key] = compose(overrides, replace(self._workspace, vectors_file=None))
            except InputError:
                self._today[key] = None
        return self._today[key]

    def runs(self, kind: str, overrides: Iterable[str]) -> dict[int, RunRecord]:
        """By seed."""
        return self._runs.get(key_of(kind, overrides), {})

    def all_runs(self) -> Iterator[RunRecord]:
        return (record for seeds in self._runs.values() for record in seeds.values())

    def add(self, record: Record) -> None:
        path = self.folder / f"{record.table}.jsonl"
        with locked(self.folder / "ledger"), path.open("a+b") as file:
            file.seek(max(file.tell() - 1, 0))
            ended = file.read() in (b"", b"\n")  # an editor may have dropped the last line break
            file.write(("" if ended else "\n").encode() + to_line(record).encode())
        self._count(record)

    def tidy(self) -> None:
        """Drops repeated lines, and those that later ones have replaced."""
        with locked(self.folder / "ledger"):
            self._read()
            standing = [*self.summaries.values(), *self.missing.values(), *self.all_runs()]
            counted = {id(record) for record in standing}
            for path, records in self._files.items():
                kept = [record for record in records if id(record) in counted or _ends(record)]
                lines = dict.fromkeys(map(to_line, kept))
                if len(lines) < len(records):
                    write_text(path, "".join(lines))

    def _read(self) -> None:
        self.summaries: dict[Place, SummaryRecord] = {}
        self.missing: dict[Place, MissingRecord] = {}
        self._runs: dict[Key, dict[int, RunRecord]] = defaultdict(dict)
        self._files = {path: _records(path) for path in sorted(self.folder.glob("*.jsonl"))}
        every = [record for records in self._files.values() for record in records]
        for record in sorted(every, key=lambda record: record.date):
            self._count(record)

    def _count(self, record: Record) -> None:
        """Count the record. A run discards its cell's earlier ones unless they are like it."""
        if isinstance(record, SummaryRecord):
            self.summaries[record.cell] = record
        elif isinstance(record, MissingRecord):
            self.missing[record.cell] = record
        elif isinstance(record, RunRecord):
            seeds = self._runs[key_of(record.kind, record.overrides)]
            if record.anew or not all(_are_alike(record, old) for old in seeds.values()):
                seeds.clear()
            seeds[record.seed] = record
            self.missing.pop(record.cell, None)


def _are_alike(one: RunRecord, other: RunRecord) -> bool:
    behaves = (
        one.fingerprint.matches(other.fingerprint) if one.fingerprint else not other.fingerprint
    )
    return behaves and (one.settings, one.inputs) == (other.settings, other.inputs)


def _ends(record: Record) -> bool:
    """Such a line stays, as a merge may bring back the lines that it ended."""
    return isinstance(record, RunRecord) and record.anew


def _records(path: Path) -> list[Record]:
    records = []
    for number, line in enumerate(path.read_bytes().splitlines(), 1):
        try:
            if line.strip():
                records.append(from_line(line.decode()))
        except (ValueError, TypeError, InputError):
            raise InputError(
                f"Line {number} of {path} is not a record of a run. Delete that line."
            ) from None
    return records
