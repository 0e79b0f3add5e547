"""What tables and figures show besides scores: data statistics, radii by connectivity, memory."""

from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from gainer_cli.artifacts.store import Artifact, Draft, Store, Summary, peak_memory_bytes
from gainer_cli.config.schema import RunConfig
from gainer_cli.config.workspace import Workspace
from gainer_cli.errors import InputError
from gainer_cli.experiments.speed import prediction_speed
from gainer_cli.pipeline import Result, check, folds_of, open_task
from gainer_cli.radius.statistics import Connectivity
from gainer_cli.radius.stored import Radii
from gainer_cli.stages.radius import connectivity_of, radii
from gainer_cli.stages.train import train
from gainer_cli.tasks.task import Task
from gainer_cli.text.sentences import split_sentences


def data_statistics(task: Task) -> Result:
    """Of `all` rows that the split uses, and of its `train` (with validation) and `test` rows."""
    rows = task.rows
    training = np.concatenate([rows.train, rows.validation, rows.unlabelled])
    facts = {
        "path": str(task.stored.dataset.path),
        "classes": task.stored.classes,
        "train_rows": len(training),
        "test_rows": len(rows.test),
    }
    if task.needs.tokens:
        tokens = task.text.tokens.summary
        facts |= {"vocabulary": tokens["words"], "mean_tokens": tokens["mean_tokens"]}
    if task.config.task == "tag":
        graph = task.graph.summary
        return facts | {"nodes": graph["nodes"], "edges": graph["edges"]}
    texts = task.texts()
    counts = {"words": np.array([len(text.split()) for text in texts])}
    if task.config.task == "coherence":
        counts["sentences"] = np.array([len(split_sentences(text)) for text in texts])
    parts = {"all": np.append(training, rows.test), "train": training, "test": rows.test}
    for name, part in parts.items():
        means = {f"mean_{unit}": float(count[part].mean()) for unit, count in counts.items()}
        facts[name] = {"rows": len(part), "max_words": int(counts["words"][part].max()), **means}
    return facts


def node_radii(task: Task) -> Result:
    """The radii of the nodes, paired with their degrees and with their two-hop sizes."""
    if "graph" not in task.graph_parts():
        raise InputError(f"{task.config.model.name} uses no graph, so there are no radii.")
    artifact, connectivity = radii(task), Connectivity.read(connectivity_of(task))
    radius = Radii.read(artifact).values
    return artifact.summary | {
        "path": str(artifact.path),
        "degree": (connectivity.degree, radius),
        "two_hop": (connectivity.two_hop, radius[connectivity.sample]),
    }


def training_memory(task: Task) -> Result:
    """A process has only one peak, so the run is trained once more in a process of its own."""
    config = folds_of(task.config)[0]
    if not task.store.read_only:
        check(config)
    run = train(open_task(config, task.workspace, task.store))

    def build(draft: Draft) -> Summary:
        from joblib.externals.loky import ProcessPoolExecutor

        with ProcessPoolExecutor(1) as process:
            return {"memory_bytes": process.submit(_train_anew, config, task.workspace).result()}

    name, settings = task.named(f"{config.model.name}-memory"), {"measured": run.path.name}
    artifact = task.artifact("eval", name, build, settings, {"run": run})
    return artifact.summary | {"path": str(artifact.path)}


class _ScratchRuns(Store):
    """Finds the earlier stages in the store, and trains into a folder that is thrown away."""

    def __init__(self, root: Path, scratch: Path) -> None:
        super().__init__(root)
        self._scratch = Store(scratch)

    def get(self, stage: str, *arguments: Any, **keywords: Any) -> Artifact:
        get = self._scratch.get if stage == "train" else super().get
        return get(stage, *arguments, **keywords)


def _train_anew(config: RunConfig, workspace: Workspace) -> int:
    with TemporaryDirectory() as scratch:
        train(open_task(config, workspace, _ScratchRuns(workspace.outputs, Path(scratch))))
    return peak_memory_bytes()


MEASUREMENTS: dict[str, Callable[[Task], Result]] = {
    "statistics": data_statistics,
    "radii": node_radii,
    "memory": training_memory,
    "speed": prediction_speed,
}
