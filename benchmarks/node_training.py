"""Training time on citation graphs: GCN against PyTorch Geometric's, and SGR against SGC.

Both GCNs have two layers of 16 units and dropout on the input, and validate after every epoch.
Reading the data is not timed on either side; normalising the adjacency is. The target is held
against the layouts in which the peer is fastest in a short trial. Its own example, which has dense
features, is reported too.
"""

import argparse
import tempfile
import time
from itertools import product
from pathlib import Path

import numpy as np
import torch
from harness import report
from layouts import as_tensor, dropped
from torch.nn.functional import cross_entropy, dropout
from torch_geometric.nn import GCNConv

from gainer_cli.config.compose import compose
from gainer_cli.config.workspace import Workspace
from gainer_cli.models import registry
from gainer_cli.models.base import TrainingData
from gainer_cli.models.parts import Parts
from gainer_cli.pipeline import open_task
from gainer_cli.stages.train import setup_of
from gainer_cli.tasks.task import Task

Form = tuple[str, str]
EXAMPLE: Form = ("dense", "index")
SPARSE_FORMS = list(product(("csr", "coo"), ("index", "csr")))
TRIAL_EPOCHS = 10

GCN_TARGET = 4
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
    rows, labels, items = task.rows, task.dataset.labels, task.all_items
    parts = [(items.take(part), labels[part]) for part in (rows.train, rows.validation)]
    model = registry.create(setup_of(task))
    started = time.perf_counter()
    network = model.build()
    built = time.perf_counter()
    model.build = lambda: network  # so that `fit` holds the epochs alone
    fitted = model.fit(TrainingData(*parts[0], *parts[1], items.take(rows.unlabelled)))
    accuracy = max(point["validation_accuracy"] for point in fitted.curve)
    return built - started, time.perf_counter() - built, accuracy


def fit_geometric(task: Task, form: Form, epochs: int) -> tuple[float, float]:
    """`GCNConv` with a cached normalisation, on features and edges in the given layouts."""
    parts, rows = Parts(task.graph_parts()), task.rows
    x = as_tensor(parts.node_features()[0], form[0])
    edges = as_tensor(parts.adjacency(), form[1])
    labels = torch.from_numpy(task.dataset.labels)

    started = time.perf_counter()
    first = GCNConv(x.shape[1], HIDDEN, cached=True)
    second = GCNConv(HIDDEN, task.stored.classes, cached=True)
    groups = [{"params": first.parameters(), "weight_decay": WEIGHT_DECAY}]
    optimizer = torch.optim.Adam([*groups, {"params": second.parameters()}], LR, fused=True)

    def logits(training: bool) -> torch.Tensor:
        h = first(dropped(x, DROPOUT) if training else x, edges).relu()
        return second(dropout(h, DROPOUT, training), edges)

    accuracy = 0.0
    for _ in range(epochs):
        optimizer.zero_grad()
        cross_entropy(logits(True)[rows.train], labels[rows.train]).backward()
        optimizer.step()
        with torch.no_grad():
            right = logits(False)[rows.validation].argmax(1) == labels[rows.validation]
        accuracy = max(accuracy, right.float().mean().item())
    return time.perf_counter() - started, accuracy


def compare(workspace: Workspace, dataset: str, epochs: int) -> None:
    task = open_run(workspace, dataset, "gcn", epochs, HIDDEN)
    fit(open_run(workspace, dataset, "gcn", 2, HIDDEN))
    fit_geometric(task, EXAMPLE, 2)
    fastest = min(SPARSE_FORMS, key=lambda form: fit_geometric(task, form, TRIAL_EPOCHS)[0])

    before, during, ours = min((fit(task) for _ in range(2)), key=lambda run: run[0] + run[1])
    for form, repeats, target in ((fastest, 2, GCN_TARGET), (EXAMPLE, 1, None)):
        seconds, theirs = min(fit_geometric(task, form, epochs) for _ in range(repeats))
        peer = f"GCNConv ({form[0]} features, {form[1]} edges)"
        report(f"GCN against {peer}, {dataset}, {epochs} epochs", before + during, seconds, target)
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
