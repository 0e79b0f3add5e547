"""`drift` watches the texts of a file, as a whole and by the values of a column."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path

import numpy as np

from gainer_cli.datasets.column_kinds import settled
from gainer_cli.errors import InputError
from gainer_cli.predicting.drift import Drift, Watch
from gainer_cli.predicting.table_input import answered, open_input
from gainer_cli.runtime.columns import DATES
from gainer_cli.runtime.dates import date_in, readings
from gainer_cli.saved.baseline import WITH_FAMILIARITY
from gainer_cli.saved.model import SavedModel
from gainer_cli.tables.cells import Cells
from gainer_cli.tables.specs import Forms, InputSpec

MOST_GROUPS, MOST_MONTHS = 200, 24
NO_VALUE = "(none)"


@dataclass(frozen=True)
class DriftReport:
    whole: Drift
    examples: list[str]
    groups: dict[str, Drift] = field(default_factory=dict)

    @classmethod
    def of(cls, watch: Watch, source: str, by: str | None, dates: str = "") -> "DriftReport":
        if not len(watch):
            raise InputError(f"{source} has no text to compare. Check the file and --text.")
        names = np.array(_group_names(by, watch.keys, dates) if by else [])
        if len(distinct := np.unique(names).tolist()) > MOST_GROUPS:
            raise InputError(
                f"Column '{by}' has {len(distinct):,} different values, and the limit is "
                f"{MOST_GROUPS}. Name a column of dates, or of fewer categories."
            )
        groups = {name: watch.drift(names == name) for name in distinct}
        return cls(watch.drift(), watch.typical_unfamiliar(), groups)

    def as_json(self) -> dict[str, object]:
        groups = [{"group": name, **asdict(each)} for name, each in self.groups.items()]
        return {
            **asdict(self.whole),
            "examples": self.examples,
            **({"groups": groups} if groups else {}),
        }


def drift_of_file(
    saved: SavedModel, file: Path, spec: InputSpec, by: str | None, dates: str
) -> DriftReport:
    watch, source = Watch(saved), open_input(saved, file, spec, more=(by,) if by else ())
    with source.table:
        place = source.table.position(by) if by else None
        for chunk, rows, answers in answered(source, saved.predictor, WITH_FAMILIARITY):
            watch.add(rows, answers, None if place is None else [row[place] for row in chunk.rows])
    return DriftReport.of(watch, str(file), by, dates)


def _group_names(name: str, cells: Sequence[str], dates: str) -> list[str]:
    """Return each cell's value, or for dates its month, or its year if the months are many."""
    if not any(map(readings, set(cells[:: len(cells) // MOST_GROUPS + 1]))):
        return [cell.strip() or NO_VALUE for cell in cells]
    (column,) = settled(
        Cells.of_argument("--by", len(cells), {name: list(cells)}), Forms(dates=dates)
    )
    if column.kind != DATES:
        return [cell.strip() or NO_VALUE for cell in cells]
    moments = {cell: date_in(cell, column.form) for cell in set(cells)}
    months = {(each.year, each.month) for each in moments.values() if each}
    form = "%Y-%m" if len(months) <= MOST_MONTHS else "%Y"
    return [moment.strftime(form) if (moment := moments[cell]) else NO_VALUE for cell in cells]
