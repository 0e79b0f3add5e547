"""Chooses τ for each cell from the table's grid, on the validation rows of seed 0."""

from collections import defaultdict
from dataclasses import dataclass, replace

from gainer_cli.config.overrides import parse
from gainer_cli.experiments.job import Job
from gainer_cli.experiments.plan import PlannedCell
from gainer_cli.experiments.runs import Run, Runs, merged


@dataclass(frozen=True)
class Choice:
    """`block` is the key under `tuned:` in the model's file that holds this τ."""

    model: str
    block: str
    tau: float
    stored: float
    validation: dict[float, float]


def search_runs(cell: PlannedCell, grid: list[float]) -> dict[float, Run]:
    """They stop at the train stage, so the search has no test score to see."""
    if not cell.row.tune or cell.held or len(cell.candidates) != 1:
        return {}
    return {tau: Run("train", merged(cell.candidates[0], [f"tau={tau}"])) for tau in grid}


def tuned(cell: PlannedCell, grid: list[float], runs: Runs) -> tuple[PlannedCell, Choice | None]:
    """The cell with its best τ, or as it was if part of the search is missing."""
    search = search_runs(cell, grid)
    outcomes = {tau: runs.outcome(run) for tau, run in search.items()}
    scores = {
        tau: found["validation"] for tau, found in outcomes.items() if isinstance(found, dict)
    }
    job = runs.job(cell.runs()[0]) if scores else None
    if len(scores) < len(search) or not isinstance(job, Job):
        return cell, None
    config = job.config
    # A tie keeps the stored value, and with it the runs that exist.
    best = max(
        scores, key=lambda t: (scores[t]["accuracy"], scores[t]["macro_f1"], t == config.tau)
    )
    own_split = "split" in parse(cell.candidates[0])
    block = config.dataset.name + (f"/{config.split.name}" if own_split else "")
    accuracies = {tau: score["accuracy"] for tau, score in scores.items()}
    choice = Choice(config.model.name, block, best, config.tau, accuracies)
    return replace(cell, candidates=(search[best].settings,)), choice


def lines_to_store(choices: list[Choice]) -> list[str]:
    by_model: dict[str, dict[str, Choice]] = defaultdict(dict)
    for choice in choices:
        by_model[choice.model][choice.block] = choice
    lines = []
    for model, blocks in by_model.items():
        lines += [f"# Merge into conf/model/{model}.yaml", "tuned:"]
        lines += [
            f"  {block}: {{tau: {choice.tau}}}  # "
            + ("as stored" if choice.tau == choice.stored else f"was {choice.stored}")
            for block, choice in blocks.items()
        ]
    return lines
