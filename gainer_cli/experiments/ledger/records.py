"""The three kinds of line in a ledger's file. docs/experiment-details.md explains each key."""

import json
from dataclasses import asdict, dataclass, field
from typing import Any, Literal

from gainer_cli.config.checking import validate
from gainer_cli.reports.hardware import WITH_GPU

# A processor without vector instructions moves a tiny run's scores by at most 0.006.
TOLERANCE = 0.05


@dataclass(frozen=True)
class Fingerprint:
    """The scores of a tiny run of the model, and a hash of the rows that the reader gave."""

    model: list[float]
    reader: str

    def matches(self, other: "Fingerprint | None") -> bool:
        if other is None or (self.reader, len(self.model)) != (other.reader, len(other.model)):
            return False
        return all(abs(a - b) <= TOLERANCE for a, b in zip(self.model, other.model, strict=True))


@dataclass(frozen=True, kw_only=True)
class Record:
    """The cell that asked for it. `settings` are all that differ from the defaults."""

    table: str
    row: str
    column: str
    date: str
    commit: str
    hardware: str = ""
    settings: str = ""
    inputs: dict[str, str] = field(default_factory=dict)
    engine: str = ""
    fingerprint: Fingerprint | None = None

    @property
    def cell(self) -> tuple[str, str, str]:
        return self.table, self.row, self.column


@dataclass(frozen=True, kw_only=True)
class RunRecord(Record):
    """One finished run. It serves every cell of its `kind` that has the same overrides.

    A run that was found in the outputs folder has no `cpu_seconds`. One that is recorded `anew`
    ends the earlier records with its overrides.
    """

    kind: str
    overrides: list[str]
    seed: int
    scores: dict[str, Any]
    seconds: float | None = None
    cpu_seconds: float | None = None
    threads: int | None = None
    peak_memory_bytes: int | None = None
    anew: bool = False

    @property
    def on_gpu(self) -> bool:
        return WITH_GPU in self.hardware


@dataclass(frozen=True, kw_only=True)
class SummaryRecord(Record):
    """A cell of release 0.1's ledger, with only the rounded centre and spread of each measure."""

    summary: dict[str, tuple[float, float | None]]
    seeds: int
    n: int
    over: Literal["seeds", "folds"] = "seeds"
    remark: str = ""


@dataclass(frozen=True, kw_only=True)
class MissingRecord(Record):
    """A cell whose data or encoder was not at hand."""

    missing: str


def to_line(record: Record) -> str:
    values = asdict(record)
    kept = {k: v for k, v in values.items() if v not in (None, "", {}) and v is not False}
    return json.dumps(kept, ensure_ascii=False, separators=(",", ":")) + "\n"


def from_line(line: str) -> Record:
    values = json.loads(line)
    if "summary" in values:
        return validate(SummaryRecord, values)
    return validate(MissingRecord if "missing" in values else RunRecord, values)
