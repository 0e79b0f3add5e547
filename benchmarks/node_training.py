"""Training time on citation graphs: GCN against PyTorch Geometric's, and SGR against SGC.

Both GCNs have two layers of 16 units and dropout on the input, and validate after every epoch.
Reading the data is not timed on either side; normalising the adjacency is.
"""

import argparse
import tempfile
import time
from pathlib import Path

import numpy as np
import torch
from harness import report
from torch.nn.functional import cross_entropy, dropout
from torch_geometric.nn import GCNConv

from gainer_cli.config.compose import compose
from gainer_cli.config.workspace import Workspace
from gainer_cli.models import registry
from gainer_cli.models.base import TrainingData
from gainer_cli.stages.pipeline import open_task
from gainer_cli.stages.train import setup_of
from gainer_cli.tasks.task import Task

GCN_TARGET = 5
SGR_TARGET = 0.5
HIDDEN, DROPOUT, LR, WEIGHT_DECAY = 16, 0.5, 0.01, 5e-4


def open_run(workspace: Workspace, dataset: str, model: str, epochs: int, hidden: int) -> Task:
    overrides = (
        f"dataset={dataset} model={model} hidden={hidden} dropout={DROPOUT} train.epochs={epochs} "
        f"train.lr={LR} train.weight_decay={WEIGHT_DECAY} train.patience=0 train.validate_every=1"
    )
    return open_task(compose(overrides.split(), workspace), workspace)


def fit(task: Task) -> tuple[float, float, float]:
    """Seconds before the first epoch, seconds in the epochs, and the best validation accuracy."""
    rows, labels, items = task.rows, task.dataset.get("labels"), task.all_items
    parts = [(items.take(part), labels[part]) for part in (rows.train, rows.validation)]
    model = registry.create(setup_of(task))
    started = time.perf_counter()
    network = model.build()
    built = time.perf_counter()
    model.build = lambda: network  # so that `fit` holds the epochs alone
    fitted = model.fit(TrainingData(*parts[0], *parts[1], items.take(rows.unlabelled)))
    accuracy = max(point["validation_accuracy"] for point in fitted.curve)
    return built - started, time.perf_counter() - built, accuracy


def fit_geometric(task: Task) -> tuple[float, float]:
    """PyTorch Geometric's own GCN example: dense features, and a cached normalisation."""
    parts, rows = task.graph_parts(), task.rows
    x = torch.from_numpy(parts["features_bow"].get("features").toarray())
    edges = torch.from_numpy(np.stack(parts["graph"].get("adjacency").nonzero())).long()
    labels = torch.from_numpy(task.dataset.get("labels"))

    started = time.perf_counter()
    first = GCNConv(x.shape[1], HIDDEN, cached=True)
    second = GCNConv(HIDDEN, task.dataset.summary["classes"], cached=True)
    groups = [{"params": first.parameters(), "weight_decay": WEIGHT_DECAY}]
    optimizer = torch.optim.Adam([*groups, {"params": second.parameters()}], LR)

    def logits(training: bool) -> torch.Tensor:
        h = first(dropout(x, DROPOUT, training), edges).relu()
        return second(dropout(h, DROPOUT, training), edges)

    accuracy = 0.0
    for _ in range(task.config.train.epochs):
        optimizer.zero_grad()
        cross_entropy(logits(True)[rows.train], labels[rows.train]).backward()
        optimizer.step()
        with torch.no_grad():
            right = logits(False)[rows.validation].argmax(1) == labels[rows.validation]
        accuracy = max(accuracy, right.float().mean().item())
    return time.perf_counter() - started, accuracy


def compare(workspace: Workspace, dataset: str, epochs: int) -> None:
    warm_up = open_run(workspace, dataset, "gcn", 2, HIDDEN)
    fit(warm_up), fit_geometric(warm_up)

    task = open_run(workspace, dataset, "gcn", epochs, HIDDEN)
    (before, during, ours), (seconds, theirs) = fit(task), fit_geometric(task)
    name = f"GCN against PyTorch Geometric's, {dataset}, {epochs} epochs"
    report(name, before + during, seconds, GCN_TARGET)
    print(f"  validation accuracy {ours:.1%} against {theirs:.1%}")

    tasks = [open_run(workspace, dataset, model, epochs, hidden=64) for model in ("sgr", "sgc")]
    sgr, sgc = (np.min([fit(task) for _ in range(3)], axis=0) for task in tasks)
    name = f"SGR against SGC with the same head, {dataset}, an epoch"
    report(name, 1000 * sgr[1] / epochs, 1000 * sgc[1] / epochs, SGR_TARGET, "ms")
    print(f"  smoothing beforehand, once: {sgr[0]:.2f} s against {sgc[0]:.2f} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--epochs", type=int, default=200)
    epochs = parser.parse_args().epochs
    with tempfile.TemporaryDirectory() as outputs:
        for dataset in ("cora", "pubmed"):
            compare(Workspace(Path(outputs)), dataset, epochs)


if __name__ == "__main__":
    main()
