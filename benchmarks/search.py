"""`sweep --trials` against random search, which gets the same number of epochs.

Random search is run once for twice those epochs, and its figure is the mean over many draws from
that pool. Both pick their winner on the validation nodes.
"""

import tempfile
from pathlib import Path

import numpy as np
from harness import at_least

from gainer_cli.config.compose import compose
from gainer_cli.config.overrides import Interval, search_space
from gainer_cli.config.workspace import Workspace
from gainer_cli.experiments.job import Job
from gainer_cli.experiments.launcher import Launcher, run_all
from gainer_cli.experiments.search import Budget, search
from gainer_cli.progress import collecting

DATASETS = ("cora", "citeseer", "chameleon_filtered", "actor")
TRIALS, EPOCHS, SEEDS, DRAWS = 40, 100, 2, 1000
FIXED = ("model=gcn", f"train.epochs={EPOCHS}", "train.patience=0", "train.validate_every=5")
RANGES = (
    *("train.lr=interval(1e-4,1e-1)", "train.weight_decay=interval(1e-6,1e-1)"),
    *("dropout=interval(0,0.9)", "hidden=int(interval(4,64))"),
)


def drawn(key, values: Interval, rng):
    ends = np.array([values.low, values.high])
    value = np.exp(rng.uniform(*np.log(ends))) if values.log else rng.uniform(*ends)
    return f"{key}={round(value) if values.whole else float(value)}"


def scores_of(run):
    return [100 * run[part]["accuracy"] for part in ("validation", "test")]


def compare(dataset, seed, workspace):
    """Return the validation and test accuracy of the search's winner, and of random search's."""
    fixed, rng = [*FIXED, f"dataset={dataset}", f"seed={seed}"], np.random.default_rng(seed)
    found = search([*fixed, *RANGES], workspace, Launcher(), Budget(TRIALS))
    count = -(-sum(trial["epochs"] for trial in found["trials"]) // EPOCHS)
    space = search_space(RANGES, None).items()
    settings = ([drawn(*each, rng) for each in space] for _ in range(2 * count))
    jobs = [Job(compose([*fixed, *each], workspace), "eval") for each in settings]
    pool = np.array([scores_of(run) for run in run_all(jobs, workspace, Launcher())])
    draws = (rng.choice(pool, count) for _ in range(DRAWS))
    winners = [each[each[:, 0].argmax()] for each in draws]
    return scores_of(found["runs"][0]), np.mean(winners, axis=0)


def main():
    wins = 0
    for dataset in DATASETS:
        with tempfile.TemporaryDirectory() as outputs, collecting(shown=False):
            runs = [compare(dataset, seed, Workspace(Path(outputs))) for seed in range(SEEDS)]
        ours, theirs = np.mean(runs, axis=0).round(2)
        print(f"{dataset}, validation and test: {ours} against {theirs}", flush=True)
        wins += ours[0] > theirs[0]
    at_least("Data sets on which the search validates better", wins, 3)


if __name__ == "__main__":
    main()
