"""Runs every combination of the swept values, averages over seeds, and ranks on validation."""

from collections import defaultdict
from collections.abc import Sequence
from statistics import mean, stdev
from typing import Any

from gainer_cli.config.compose import compose
from gainer_cli.config.overrides import expand
from gainer_cli.config.workspace import Workspace
from gainer_cli.errors import InputError
from gainer_cli.experiments.job import Failure, Job
from gainer_cli.experiments.launcher import Launcher, run_all
from gainer_cli.experiments.sweep_plot import plot_sweep
from gainer_cli.stages.pipeline import Result


def sweep(overrides: Sequence[str], workspace: Workspace, launcher: Launcher) -> dict[str, Any]:
    combinations = expand(overrides, workspace.config_dir)
    jobs, failed, valid = [], [], []
    for combination in combinations:
        try:
            jobs.append(Job(compose(combination, workspace)))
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
        "failed": failed,
        "plot": plot and str(plot),
    }


def _group_over_seeds(runs: list[Result]) -> list[dict[str, Any]]:
    """Best first, by mean validation accuracy and then macro F1."""
    by_settings = defaultdict(list)
    for run in runs:
        by_settings[tuple(o for o in run["overrides"] if not o.startswith("seed="))].append(run)
    groups: list[dict[str, Any]] = [
        {
            "overrides": list(settings),
            "seeds": [run["seed"] for run in members],
            "validation": _spread([run["validation"] for run in members]),
            "test": _spread([run["test"] for run in members]),
        }
        for settings, members in by_settings.items()
    ]
    return sorted(
        groups, key=lambda g: (-g["validation"]["accuracy"], -g["validation"]["macro_f1"])
    )


def _spread(scores: list[Result]) -> dict[str, float | None]:
    spread: dict[str, float | None] = {}
    for metric in ("accuracy", "macro_f1"):
        values = [score[metric] for score in scores]
        spread |= {metric: mean(values), f"{metric}_std": stdev(values) if values[1:] else None}
    return spread
