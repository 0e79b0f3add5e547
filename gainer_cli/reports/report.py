"""A table or a figure with its values filled in. Every output format is made from this."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from statistics import mean, median, stdev
from typing import Literal

OUTDATED = "stale"
LEFT_OUT = "–"
TESTED = ("accuracy", "roc_auc")  # the measures that get a t-test


@dataclass(frozen=True)
class Measure:
    """How a value is shown: multiplied by `scale`, and rounded.

    A `skewed` measure is summarised by its median and median absolute deviation.
    """

    label: str
    scale: float = 1
    decimals: int = 0
    skewed: bool = False

    def show(self, value: float, signed: bool = False) -> str:
        return f"{self.scale * value:{'+' if signed else ''}z,.{self.decimals}f}"


MEASURES = {
    "accuracy": Measure("Accuracy (%)", 100, 1),
    "macro_f1": Measure("Macro F1 (%)", 100, 1),
    "micro_f1": Measure("Micro F1 (%)", 100, 1),
    "roc_auc": Measure("AUC (%)", 100, 1),
    "pair_ranking": Measure("Original outranks its copy (%)", 100, 1),
    "spearman": Measure("Rank correlation with the rating", 1, 2),
    # The first run of a process also pays seconds for what torch imports on first use.
    "fit_seconds": Measure("Median training time (s)", 1, 2, skewed=True),
    "texts_per_second": Measure("Texts a second"),
    "memory_bytes": Measure("Peak memory (GB)", 1e-9, 2),
    "radius": Measure("Mean radius", 1, 1),
    "rows": Measure("Texts"),
    "train_rows": Measure("Training texts"),
    "test_rows": Measure("Test texts"),
    "classes": Measure("Classes"),
    "vocabulary": Measure("Distinct words"),
    "nodes": Measure("Nodes"),
    "edges": Measure("Edges"),
    "max_words": Measure("Most words"),
    "mean_words": Measure("Mean words", 1, 1),
    "mean_tokens": Measure("Mean tokens", 1, 1),
    "mean_sentences": Measure("Mean sentences", 1, 1),
}


@dataclass(frozen=True)
class Quoted:
    """A paper's figure. `text` is as printed, and `value` is None for an entry such as OOM."""

    text: str
    value: float | None = None
    deviation: float | None = None

    @classmethod
    def read(cls, entry: str, measure: Measure) -> "Quoted":
        try:
            numbers = [float(part.replace(",", "")) / measure.scale for part in entry.split("±")]
        except ValueError:
            return cls(entry)
        return cls(entry.replace("±", " ± "), *numbers[:2])


@dataclass(frozen=True)
class Spread:
    """The mean and standard deviation of `n` values, or their median and its absolute deviation."""

    centre: float
    deviation: float | None
    n: int

    @classmethod
    def of(cls, samples: Sequence[float], skewed: bool = False) -> "Spread":
        centre = median(samples) if skewed else mean(samples)
        if len(samples) < 2:
            return cls(centre, None, 1)
        deviation = median(abs(each - centre) for each in samples) if skewed else stdev(samples)
        return cls(centre, deviation, len(samples))


@dataclass(frozen=True)
class Cell:
    """`samples` holds one value for each seed, fold or node, as `over` says.

    The ledger may have `kept` only their spread. A cell with neither has a `reason`.
    `remark` qualifies a value, as "2 of 5 seeds" does.
    """

    row: str
    column: str
    measure: str
    samples: tuple[float, ...] = ()
    over: Literal["seeds", "folds", "nodes"] = "seeds"
    reason: str = ""
    remark: str = ""
    published: Quoted | None = None
    x: float | None = None
    overrides: tuple[str, ...] = ()
    runs: tuple[str, ...] = ()
    kept: Spread | None = None
    seeds: tuple[int, ...] = ()
    outdated: bool = False

    @property
    def spread(self) -> Spread | None:
        return Spread.of(self.samples, MEASURES[self.measure].skewed) if self.samples else self.kept

    @property
    def value(self) -> float | None:
        return spread.centre if (spread := self.spread) else None

    @property
    def deviation(self) -> float | None:
        return spread.deviation if (spread := self.spread) else None

    @property
    def difference(self) -> float | None:
        quoted = self.published.value if self.published else None
        return None if self.value is None or quoted is None else self.value - quoted


@dataclass(frozen=True)
class Paired:
    """The mean difference over `n` shared splits, with a 95% interval and a p-value.

    Both allow, by Bonferroni's rule, for the other comparisons that are made beside this one.
    """

    difference: float
    interval: list[float]
    p_value: float
    n: int


@dataclass(frozen=True)
class Comparison:
    """Welch's t-test of a row's accuracy against a column's best baseline.

    It is `outdated` if either side is.
    Where both have the same seeds, `paired` compares them seed by seed.
    """

    row: str
    column: str
    baseline: str
    difference: float
    p: float | None
    outdated: bool = False
    paired: Paired | None = None


@dataclass(frozen=True)
class Plot:
    """`lines` draws each row along its cells' x. `scatter` draws one measure against another."""

    kind: Literal["lines", "scatter"]
    x_label: str = ""
    log_x: bool = False


@dataclass(frozen=True)
class Report:
    name: str
    title: str
    cells: list[Cell]
    row_header: str = "Model"
    comparisons: list[Comparison] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    plot: Plot | None = None

    @property
    def has_values(self) -> bool:
        return any(cell.spread for cell in self.cells)

    @property
    def rows(self) -> list[str]:
        return list(dict.fromkeys(cell.row for cell in self.cells))

    @property
    def columns(self) -> list[str]:
        return list(dict.fromkeys(cell.column for cell in self.cells))

    @property
    def measures(self) -> list[str]:
        return list(dict.fromkeys(cell.measure for cell in self.cells))
