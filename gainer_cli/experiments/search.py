"""Searches settings with Optuna, on validation scores alone, and tests the winner once.

A trial first trains for a quarter of its epochs, and only the best third go on to all of them.
Each step is an ordinary cached run, and the sampler is seeded. So any launcher can run them, and
the same command repeats a killed search from the cache before it carries on.
"""

import itertools
import math
import time
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from importlib.util import find_spec
from statistics import mean
from typing import Any

from gainer_cli.artifacts.store import Artifact
from gainer_cli.config.compose import compose
from gainer_cli.config.overrides import Interval, search_space
from gainer_cli.config.workspace import Workspace
from gainer_cli.errors import GainerError, InputError
from gainer_cli.experiments.job import Failure, Job
from gainer_cli.experiments.launcher import Launcher, run_all
from gainer_cli.experiments.sweep import ranked, sweep
from gainer_cli.limits import MAX_SWEEP_RUNS
from gainer_cli.pipeline import Result, kind_of
from gainer_cli.progress import note

FIRST_SHARE, KEPT_SHARE, FEWEST_TO_PRUNE = 4, 1 / 3, 3
RANDOM_TRIALS, AT_ONCE_ON_SLURM = 8, 8

Space = dict[str, Interval | list[str]]


@dataclass(frozen=True)
class Budget:
    """The search ends with the first of these. It does not cut a trial short for the time."""

    trials: int | None = None
    minutes: float | None = None


@dataclass
class Trial:
    """`first` is its score after the short training, and `epochs` counts both trainings'."""

    overrides: list[str]
    state: str = "complete"
    first: float | None = None
    validation: float | None = None
    epochs: int = 0
    error: Failure | None = None
    runs: list[Result] = field(default_factory=list)


def search(
    overrides: Sequence[str],
    workspace: Workspace,
    launcher: Launcher,
    budget: Budget,
    own: Artifact | None = None,
) -> Result:
    """Each data set gets a search of its own and the whole budget. A trial averages the seeds."""
    if not find_spec("optuna"):
        raise InputError("--trials and --time need one more package. Run `pip install optuna`.")
    space = search_space(overrides, workspace.config_dir)
    seeds, datasets = space.pop("seed", ["seed=0"]), space.pop("dataset", [""])
    if isinstance(seeds, Interval) or isinstance(datasets, Interval):
        raise InputError("Seeds and data sets are not searched. List them, as in seed=0,1,2.")
    if all(isinstance(each, list) and len(each) == 1 for each in space.values()):
        raise InputError(
            "There is nothing to search. Give a range, as 'train.lr=interval(1e-4,1e-1)'."
        )
    runs, trials, failed = list[Result](), list[Result](), list[Result]()
    for dataset in datasets:
        fixed: Space = {"dataset": [dataset]} if dataset else {}
        tried = Search(fixed | space, seeds, workspace, launcher, own).run(budget)
        if not (done := [each for each in tried if each.state == "complete"]):
            cause = next(each.error for each in tried if each.error)
            raise (InputError if cause.exit_status == 2 else GainerError)(cause.error)
        winner = max(done, key=lambda each: each.validation or 0).overrides
        seed = f"seed={','.join(each.partition('=')[2] for each in seeds)}"
        tested = sweep([*winner, seed], workspace, launcher, own)
        runs, failed = runs + tested["runs"], failed + tested["failed"]
        trials += [vars(each) | {"error": each.error and each.error.error} for each in tried]
    return ranked(runs) | {"trials": trials, "failed": failed, "plot": None}


@dataclass(frozen=True)
class Search:
    space: Space
    seeds: list[str]
    workspace: Workspace
    launcher: Launcher
    own: Artifact | None

    def run(self, budget: Budget) -> list[Trial]:
        import optuna

        optuna.logging.set_verbosity(optuna.logging.ERROR)
        sampler = optuna.samplers.TPESampler(
            n_startup_trials=RANDOM_TRIALS, seed=0, constant_liar=True
        )
        study = optuna.create_study(direction="maximize", sampler=sampler)
        deadline, trials = time.monotonic() + 60 * (budget.minutes or math.inf), list[Trial]()
        slurm, sizes = (
            self.launcher.slurm,
            [len(v) if isinstance(v, list) else math.inf for v in self.space.values()],
        )
        at_once = (slurm.at_once or AT_ONCE_ON_SLURM) if slurm else self.launcher.jobs
        while left := (budget.trials or MAX_SWEEP_RUNS) - len(trials):
            asked = [study.ask() for _ in range(min(at_once, left))]
            trials += (batch := [Trial(self._drawn(each)) for each in asked])
            self._try(batch, trials)
            for each, trial in zip(asked, batch, strict=True):
                study.tell(each, trial.validation or trial.first or 0.0)
                score = (
                    "" if trial.first is None else f" {100 * (trial.validation or trial.first):.1f}"
                )
                note(f"Trial {each.number + 1}, {trial.state}{score}: {' '.join(trial.overrides)}")
            is_spent = len({tuple(each.overrides) for each in trials}) >= math.prod(sizes)
            if is_spent or time.monotonic() > deadline:
                break
        return trials

    def _drawn(self, asked: Any) -> list[str]:
        drawn = []
        for key, values in self.space.items():
            if isinstance(values, list):
                drawn.append(asked.suggest_categorical(key, values))
            elif values.whole:
                drawn.append(
                    f"{key}={asked.suggest_int(key, values.low, values.high, log=values.log)}"
                )
            else:
                value = asked.suggest_float(key, values.low, values.high, log=values.log)
                drawn.append(f"{key}={min(max(float(f'{value:.3g}'), values.low), values.high)}")
        return drawn

    def _try(self, batch: list[Trial], every: list[Trial]) -> None:
        promising = []
        for trial, score, has_epochs in self._scores(batch, FIRST_SHARE):
            trial.first = score
            promising += [trial] * has_epochs
            trial.validation = None if has_epochs else score
        firsts = sorted((each.first for each in every if each.first is not None), reverse=True)
        for trial in promising:
            if (
                len(firsts) >= FEWEST_TO_PRUNE
                and (trial.first or 0) < firsts[int(KEPT_SHARE * (len(firsts) - 1))]
            ):
                trial.state = "pruned"
        for trial, score, _ in self._scores([t for t in promising if t.state != "pruned"], 1):
            trial.validation = score

    def _scores(self, trials: list[Trial], divisor: int) -> list[tuple[Trial, float, bool]]:
        """Train for that part of the epochs. Say for each trial that ran whether it has any."""
        jobs = []
        for trial, seed in itertools.product(trials, self.seeds):
            config = compose([*trial.overrides, seed], self.workspace, own=kind_of(self.own))
            train = replace(config.train, epochs=math.ceil(config.train.epochs / divisor))
            jobs.append(Job(replace(config, train=train), "train", self.own))
            trial.epochs += train.epochs
        outcomes, found = iter(run_all(jobs, self.workspace, self.launcher) if jobs else ()), []
        for trial in trials:
            own = [next(outcomes) for _ in self.seeds]
            results = [each for each in own if not isinstance(each, Failure)]
            if len(results) < len(own):
                trial.state, trial.error = "failed", next(e for e in own if isinstance(e, Failure))
                continue
            if "validation" not in results[0]:
                raise InputError(
                    "A search needs validation rows, and this split has none. Choose another."
                )
            trial.runs = [
                {key: r[key] for key in ("path", "validation")}
                for each in results
                for r in each.get("folds", [each])
            ]
            has_epochs = any(name.endswith("epochs") for name in results[0]["choices"])
            found.append((trial, mean(r["validation"][r["measure"]] for r in results), has_epochs))
        return found
