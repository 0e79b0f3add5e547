"""Runs every combination of the swept values, averages over seeds, and ranks on validation."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import asdict
from math import isclose
from statistics import mean, stdev

from gainer_cli.artifacts.store import Artifact
from gainer_cli.config.compose import compose
from gainer_cli.config.overrides import expand
from gainer_cli.config.workspace import Workspace
from gainer_cli.errors import InputError
from gainer_cli.experiments.job import Failure, Job
from gainer_cli.experiments.launcher import Launcher, run_all
from gainer_cli.experiments.sweep_plot import plot_sweep
from gainer_cli.pipeline import Result, kind_of
from gainer_cli.reports.significance import paired_test


def sweep(
    overrides: Sequence[str], workspace: Workspace, launcher: Launcher, own: Artifact | None = None
) -> Result:
    combinations = expand(overrides, workspace.config_dir)
    jobs, failed, valid = [], [], []
    for combination in combinations:
        try:
            jobs.append(Job(compose(combination, workspace, own=kind_of(own)), own=own))
            valid.append(combination)
        except InputError as error:
            # A wrong value that was typed stops the sweep at once. One from a glob is skipped.
            if not any("glob(" in override for override in overrides):
                raise
            failed.append({"overrides": combination, "error": str(error), "exit_status": 2})
    runs = []
    for combination, outcome in zip(valid, run_all(jobs, workspace, launcher), strict=True):
        if isinstance(outcome, Failure):
            reason = {"error": outcome.error, "exit_status": outcome.exit_status}
            failed.append({"overrides": combination, **reason})
        else:
            runs.append(outcome | {"overrides": combination})
    plot = plot_sweep(runs, workspace.outputs)
    return ranked(runs) | {"failed": failed, "plot": plot and str(plot)}


def ranked(runs: list[Result]) -> Result:
    """Rank the runs within each data set. There is one `best` only if there is one data set."""
    by_dataset = defaultdict(list)
    for run in runs:
        by_dataset[run["dataset"], run["measure"]].append(run)
    rankings, groups = [], []
    for (dataset, measure), own in by_dataset.items():
        best, *others = found = _group_over_seeds(own, measure)
        score = best["validation"][measure]
        tied = [each["overrides"] for each in others if isclose(each["validation"][measure], score)]
        rankings.append({"dataset": dataset, "measure": measure, "best": best, "tied": tied})
        groups += found
    only: Result = rankings[0] if len(rankings) == 1 else {"best": None, "tied": []}
    return {
        "runs": runs,
        "groups": groups,
        "rankings": rankings,
        "best": only["best"],
        "tied": only["tied"],
    }


def _group_over_seeds(runs: list[Result], measure: str) -> list[Result]:
    """Return the groups, best on validation first. Each is compared with that one on test rows."""
    by_settings = defaultdict(list)
    for run in runs:
        by_settings[tuple(o for o in run["overrides"] if not o.startswith("seed="))].append(run)
    groups: list[Result] = [
        {
            "overrides": list(settings),
            "dataset": members[0]["dataset"],
            "measure": measure,
            "seeds": [run["seed"] for run in members],
            "validation": _spread([run["validation"] for run in members], measure),
            "test": _spread([run["test"] for run in members], measure),
            "fit_seconds": mean(
                f["fit_seconds"] for run in members for f in run.get("folds", [run])
            ),
        }
        for settings, members in by_settings.items()
    ]
    groups.sort(key=lambda g: (-g["validation"][measure], -g["validation"]["macro_f1"]))

    def by_split(group: Result) -> dict[tuple[int, int], float]:
        return {
            (run["seed"], number): fold["test"][measure]
            for run in by_settings[tuple(group["overrides"])]
            for number, fold in enumerate(run.get("folds", [run]))
        }

    best = by_split(groups[0])
    for group in groups[1:]:
        pairs = [(score, best[key]) for key, score in by_split(group).items() if key in best]
        found = paired_test([a for a, _ in pairs], [b for _, b in pairs], len(groups) - 1)
        group["against_best"] = found and asdict(found)
    return groups


def fit_overrides(best: Result, workspace: Workspace, own: Artifact) -> list[str] | None:
    """What `fit`, whose default model is another, needs to build a group's model, if it can."""
    config = compose(best["overrides"], workspace, own=kind_of(own))
    if config.model.transductive and config.task != "tag":
        return None
    named = any(override.startswith("model=") for override in best["overrides"])
    seed = [f"seed={best['seeds'][0]}"] if len(best["seeds"]) == 1 and best["seeds"][0] else []
    return [*([] if named else [f"model={config.model.name}"]), *best["overrides"], *seed]


def _spread(scores: list[Result], measure: str) -> dict[str, float | None]:
    spread: dict[str, float | None] = {}
    for metric in dict.fromkeys(("accuracy", "macro_f1", measure)):
        values = [score[metric] for score in scores]
        spread |= {metric: mean(values), f"{metric}_std": stdev(values) if values[1:] else None}
    return spread
