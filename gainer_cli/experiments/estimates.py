"""The processor time that a run will take, judged from the runs that have been timed on a CPU."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from statistics import median

from gainer_cli.experiments.ledger.ledger import Ledger
from gainer_cli.experiments.plan import PlannedCell
from gainer_cli.experiments.runs import Run

USUAL_MINUTES = 0.5
GPU_ROW_MINUTES = 60


@dataclass(frozen=True)
class Method:
    """A run's overrides without its data set."""

    stage: str
    overrides: frozenset[str]

    @classmethod
    def of(cls, stage: str, overrides: Iterable[str]) -> tuple["Method", str]:
        rest = {each for each in overrides if not each.startswith("device=")}
        dataset = next((each for each in rest if each.startswith("dataset=")), "")
        return cls(stage, frozenset(rest - {dataset})), dataset

    def sets(self, *keys: str) -> frozenset[str]:
        return frozenset(each for each in self.overrides if each.partition("=")[0] in keys)


class Estimates:
    """From the same run's other seeds, else from the method on other data sets, else from the
    row's `minutes`, else from the same model with other settings."""

    def __init__(self, ledger: Ledger, finished: Callable[[Run], bool] = lambda _: False) -> None:
        self._finished = finished
        self._timed: dict[Method, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
        self._ratios: dict[tuple[frozenset[str], str, str], float] = {}
        for record in ledger.all_runs():
            if record.cpu_seconds is not None and not record.on_gpu:
                stage = "eval" if record.kind in ("scores", "timing") else record.kind
                self.learn(Run(stage, tuple(record.overrides)), record.cpu_seconds)

    def learn(self, run: Run, seconds: float) -> None:
        method, dataset = Method.of(run.stage, run.settings)
        self._timed[method][dataset].append(max(seconds, 0.01))
        self._ratios.clear()

    def total(self, cell: PlannedCell, runs: Sequence[Run]) -> float:
        return sum(self.costs(cell, runs).values())

    def costs(self, cell: PlannedCell, runs: Sequence[Run]) -> dict[Run, float]:
        """The seconds of these runs, and of the unfinished ones that they start from."""
        settings = {run.settings for run in runs}
        each = {one: self.seconds(cell, Run(cell.stage, one)) for one in settings}
        costs = {run: each[run.settings] for run in runs}
        if cell.base:
            firsts = [replace(r, settings=one) for r in runs for one in cell.base.candidates]
            costs |= self.costs(cell.base, [run for run in firsts if not self._finished(run)])
        return costs

    def seconds(self, cell: PlannedCell, run: Run) -> float:
        method, dataset = Method.of(run.stage, run.settings)
        if method in self._timed:
            return self._on(method, dataset)
        if cell.row.minutes:
            return 60 * cell.row.minutes
        kin = [
            self._on(other, dataset)
            for other in self._timed
            if other.stage == method.stage
            and other.sets("model", "split") == method.sets("model", "split")
        ]
        return median(kin) if kin else 60 * (GPU_ROW_MINUTES if cell.row.gpu else USUAL_MINUTES)

    def _on(self, method: Method, dataset: str) -> float:
        timed = self._timed[method]
        if dataset in timed:
            return median(timed[dataset])
        split = method.sets("split")
        return median(median(timed[other]) * self._ratio(split, dataset, other) for other in timed)

    def _ratio(self, split: frozenset[str], dataset: str, other: str) -> float:
        """How much longer `dataset` takes than `other`, for the methods that ran on both."""
        if (split, dataset, other) not in self._ratios:
            ratios = [
                median(timed[dataset]) / median(timed[other])
                for method, timed in self._timed.items()
                if dataset in timed and other in timed and method.sets("split") == split
            ]
            self._ratios[split, dataset, other] = median(ratios) if ratios else 1.0
        return self._ratios[split, dataset, other]


def duration(seconds: float) -> str:
    if seconds < 90:
        return f"{max(seconds, 1):.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 90 * 60 else f"{seconds / 3600:.1f} h"
