"""Runs every combination of the swept values, averages over seeds, and ranks on validation."""

from collections import defaultdict
from collections.abc import Sequence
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
    groups, plot = _group_over_seeds(runs), plot_sweep(runs, workspace.outputs)
    return {
        "runs": runs,
        "groups": groups,
        "best": groups[0] if groups else None,
        "tied": _tied_with_the_best(groups),
        "failed": failed,
        "plot": plot and str(plot),
    }


def _group_over_seeds(runs: list[Result]) -> list[Result]:
    """Best first, by mean validation accuracy and then macro F1."""
    by_settings = defaultdict(list)
    for run in runs:
        by_settings[tuple(o for o in run["overrides"] if not o.startswith("seed="))].append(run)
    groups: list[Result] = [
        {
            "overrides": list(settings),
            "seeds": [run["seed"] for run in members],
            "validation": _spread([run["validation"] for run in members]),
            "test": _spread([run["test"] for run in members]),
            "fit_seconds": mean(
                f["fit_seconds"] for run in members for f in run.get("folds", [run])
            ),
        }
        for settings, members in by_settings.items()
    ]
    return sorted(
        groups, key=lambda g: (-g["validation"]["accuracy"], -g["validation"]["macro_f1"])
    )


def _tied_with_the_best(groups: list[Result]) -> list[list[str]]:
    """The settings of the other groups that reach its validation accuracy."""
    accuracies = [group["validation"]["accuracy"] for group in groups]
    others = zip(groups[1:], accuracies[1:], strict=True)
    return [group["overrides"] for group, each in others if isclose(each, accuracies[0])]


def fit_overrides(best: Result, workspace: Workspace, own: Artifact) -> list[str] | None:
    """What `fit`, whose default model is another, needs to build a group's model, if it can."""
    config = compose(best["overrides"], workspace, own=kind_of(own))
    if config.model.transductive and config.task != "tag":
        return None
    named = any(override.startswith("model=") for override in best["overrides"])
    seed = [f"seed={best['seeds'][0]}"] if len(best["seeds"]) == 1 and best["seeds"][0] else []
    return [*([] if named else [f"model={config.model.name}"]), *best["overrides"], *seed]


def _spread(scores: list[Result]) -> dict[str, float | None]:
    spread: dict[str, float | None] = {}
    for metric in ("accuracy", "macro_f1"):
        values = [score[metric] for score in scores]
        spread |= {metric: mean(values), f"{metric}_std": stdev(values) if values[1:] else None}
    return spread
