"""The files in `conf/table/` and `conf/figure/`. docs/experiment-details.md explains each key."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import ConfigDict, Field

from gainer_cli.config.catalog import options, read_yaml
from gainer_cli.config.checking import validate
from gainer_cli.config.schema import STRICT, Count, Positive
from gainer_cli.errors import InputError, unknown

NO_FIGURE = "-"


class Entry:
    __pydantic_config__ = STRICT | ConfigDict(coerce_numbers_to_str=True)


@dataclass(frozen=True)
class Row(Entry):
    name: str
    overrides: list[str] = field(default_factory=list)
    seeds: Count | None = None
    published: str = ""
    role: Literal["baseline", "proposed"] | None = None
    tune: bool = False
    gpu: bool = False
    minutes: Positive | None = None
    starts_from: str | None = None
    absent: str = ""
    columns: list[str] | None = None
    reads: Literal["all", "train", "validation", "test", "majority"] | None = None


@dataclass(frozen=True)
class Column(Entry):
    name: str
    overrides: list[str] = field(default_factory=list)
    published: bool = True
    published_as: str | None = None
    measure: str | None = None
    x: float | None = None
    best_of: list[list[str]] = field(default_factory=list)


@dataclass(frozen=True)
class PlotSpec(Entry):
    kind: Literal["lines", "scatter"] = "lines"
    x_label: str = ""
    log_x: bool = False


@dataclass(frozen=True)
class ReportSpec(Entry):
    title: str
    rows: Annotated[list[Row], Field(min_length=1)]
    columns: Annotated[list[Column], Field(min_length=1)]
    kind: Literal["scores", "statistics", "memory", "radii", "speed"] = "scores"
    measures: Annotated[list[str], Field(min_length=1)] = field(
        default_factory=lambda: ["accuracy"]
    )
    paper: str | None = None
    row_header: str = "Model"
    seeds: Count = 5
    overrides: list[str] = field(default_factory=list)
    quick: list[str] = field(default_factory=lambda: ["train.epochs=20"])
    tau_grid: list[Positive] = field(default_factory=list)
    plot: PlotSpec | None = None
    notes: list[str] = field(default_factory=list)

    def measures_of(self, column: Column) -> list[str]:
        return [column.measure] if column.measure else self.measures

    def quoted_places(self) -> list[tuple[str, str]]:
        """The paper's column and the measure of each entry of a row's `published`, in order."""
        places = (
            (column.published_as or column.name, measure)
            for column in self.columns
            if column.published
            for measure in self.measures_of(column)
        )
        return list(dict.fromkeys(places))

    def quoted(self, row: Row, column: Column, measure: str) -> str | None:
        entries = dict(zip(self.quoted_places(), row.published.split(), strict=False))
        entry = entries.get((column.published_as or column.name, measure))
        return None if entry == NO_FIGURE else entry


def read_reports(name: str, config_dir: Path | None = None) -> dict[str, ReportSpec]:
    """The table or figure of that name, or those that `tables`, `figures` or `all` stand for."""
    tables, figures = options("table", config_dir), options("figure", config_dir)
    paths = tables | figures
    choices = {"tables": tables, "figures": figures, "all": paths}
    choices = {each: {each: path} for each, path in paths.items()} | choices
    if name not in choices:
        raise unknown("table or figure", name, choices)
    specs = {each: _read(path, each in figures) for each, path in choices[name].items()}
    return dict(sorted(specs.items(), key=lambda item: _place(*item)))


def _place(name: str, spec: ReportSpec) -> tuple[bool, str, bool, str]:
    """Each paper's tables and then its figures, and last those that are in no paper."""
    return spec.paper is None, spec.paper or "", spec.plot is not None, name


def _read(path: Path, is_figure: bool) -> ReportSpec:
    values: dict[str, Any] = ({"plot": {}} if is_figure else {}) | read_yaml(path)
    try:
        spec = validate(ReportSpec, values)
        _check(spec)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    return spec


def _check(spec: ReportSpec) -> None:
    for kind, names in (
        ("row", [row.name for row in spec.rows]),
        ("column", [column.name for column in spec.columns]),
    ):
        if repeated := [name for name in names if names.count(name) > 1]:
            raise InputError(f"More than one {kind} is called '{repeated[0]}'. Rename one.")
    expected = len(spec.quoted_places())
    for place, row in enumerate(spec.rows):
        above = [other.name for other in spec.rows[:place]]
        if row.starts_from not in (None, *above):
            raise InputError(
                f"Row '{row.name}' starts from '{row.starts_from}'. Name a row above it."
            )
        if (found := len(row.published.split())) not in (0, expected):
            raise InputError(
                f"Row '{row.name}' has {found} published figures, and its columns take "
                f"{expected}. Write {NO_FIGURE} where the paper has none."
            )
        for name in set(row.columns or ()) - {column.name for column in spec.columns}:
            raise unknown("column", name, [column.name for column in spec.columns])
        if row.tune and not spec.tau_grid:
            raise InputError(f"Row '{row.name}' has tune: true. Add a tau_grid to search.")
    if spec.plot and spec.plot.kind == "scatter" and len(spec.measures) != 2:
        raise InputError("A scatter plot takes two measures: the one up, and the one across.")
