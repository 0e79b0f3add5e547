"""Runs one stage, after whichever of the stages before it are missing."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from dataclasses import replace
from statistics import mean, stdev

from gainer_cli.artifacts.outputs import in_use
from gainer_cli.artifacts.store import Artifact, NotBuiltError, Store, Summary
from gainer_cli.config.precedence import OwnData
from gainer_cli.config.schema import RunConfig
from gainer_cli.config.workspace import Workspace
from gainer_cli.datasets.dataset import Dataset
from gainer_cli.models.registry import checked_settings
from gainer_cli.progress import track
from gainer_cli.recipes.labelling_rounds import labelled_in_rounds
from gainer_cli.recipes.needs import further_parts
from gainer_cli.recipes.tuning import Tuned, require_tunable, tuned
from gainer_cli.stages.evaluate import evaluate
from gainer_cli.stages.radius import radii
from gainer_cli.stages.train import train
from gainer_cli.tasks.registry import task_type
from gainer_cli.tasks.stored_data import store_dataset
from gainer_cli.tasks.task import Task

Result = Summary
Outcome = tuple[Artifact, Result]


def run_stage(
    stage: str,
    config: RunConfig,
    workspace: Workspace,
    force: bool = False,
    own: Artifact | None = None,
) -> Result:
    """Return the stage's JSON result. `own` is the user's data set, from `stored`."""
    started = time.perf_counter()
    result = None if force else find_result(stage, config, workspace, own)
    if result is None:
        check(config)
        store = Store(workspace.outputs, force=stage if force else None)
        with in_use(workspace.outputs):
            result = _over_folds(stage, config, workspace, store, own)
        result |= {"cached": False}
    return result | {"seconds": round(time.perf_counter() - started, 3)}


def find_result(
    stage: str, config: RunConfig, workspace: Workspace, own: Artifact | None = None
) -> Result | None:
    """Return the result if all its artifacts exist. This builds nothing, and imports no model."""
    with suppress(NotBuiltError):
        store = Store(workspace.outputs, read_only=True)
        return _over_folds(stage, config, workspace, store, own)
    return None


@contextmanager
def stored(dataset: Dataset | None, workspace: Workspace) -> Iterator[Artifact | None]:
    """Yield the user's data set as the stages take it, and keep `gainer clean` away meanwhile."""
    with in_use(workspace.outputs) if dataset else nullcontext():
        yield store_dataset(dataset, Store(workspace.outputs)) if dataset else None


def kind_of(own: Artifact | None) -> OwnData:
    return None if own is None else "graph" if own.has("edges.npy") else "texts"


def check(config: RunConfig) -> None:
    """Make the checks that need the model's code, before any work starts."""
    checked_settings(config.model)
    if config.tuning.minutes:
        require_tunable(config)
    if (config.engine, config.device) != ("auto", "cpu"):
        from gainer_cli.sparse.backend import Backend

        Backend(config.engine, config.device)


def open_task(
    config: RunConfig, workspace: Workspace, store: Store | None = None, own: Artifact | None = None
) -> Task:
    store = store or Store(workspace.outputs)

    def with_split(split: Artifact | None) -> Task:
        task = task_type(config.task)(config, workspace, store, own, further_parts)
        if split:
            task.stored.split = split
        return task

    suggested = (config.split.name, config.split.picks) == ("k-shot", "suggested")
    return with_split(labelled_in_rounds(with_split) if suggested else None)


def folds_of(config: RunConfig) -> list[RunConfig]:
    """Return one config for each fold, or just `config` unless it asks for all folds."""
    split = config.split
    if split.parts == 1:
        return [config]
    each = replace(config, tuning=config.tuning.times(1 / split.parts))
    return [replace(each, split=replace(split, fold=fold)) for fold in range(split.parts)]


def _over_folds(
    stage: str, config: RunConfig, workspace: Workspace, store: Store, own: Artifact | None
) -> Result:
    configs = folds_of(config)
    results: list[Result] = []
    for each in track(configs, "Folds") if len(configs) > 1 else configs:
        task = open_task(each, workspace, store, own)
        ready = tuned(task) if stage in ("train", "eval") else Tuned(task)
        artifact, details = STAGES[stage](ready.task)
        details |= {"tuning": ready.verdict.summary()} if ready.verdict else {}
        found: Result = {"stage": stage, "path": str(artifact.path), "cached": artifact.cached}
        results.append(found | details)
    if len(results) == 1:
        return results[0]
    scored = [part for part in ("validation", "test", "majority") if part in results[0]]
    means = {part: _mean_scores([result[part] for result in results]) for part in scored}
    return results[0] | means | {"folds": results}


def _mean_scores(scores: list[Result]) -> Result:
    means: Result = {"n": sum(score["n"] for score in scores)}
    for metric in (name for name in scores[0] if name != "n" and all(name in s for s in scores)):
        values = [score[metric] for score in scores]
        means |= {metric: mean(values), f"{metric}_std": stdev(values)}
    return means


def _preprocess(task: Task) -> Outcome:
    parts = task.item_parts()
    facts = {key: value for part in parts.values() for key, value in part.summary.items()}
    return task.stored.dataset, {
        "dataset": task.config.dataset.name,
        **facts,
        "split": task.stored.split.summary,
    }


def _build_graph(task: Task) -> Outcome:
    _preprocess(task)
    graph = task.graph_parts().get("graph")
    kind = {"graph": task.config.model.graph}
    if graph is None:
        return task.stored.dataset, kind | {"nodes": 0, "edges": 0}
    return graph, kind | graph.summary | task.facts()


def _compute_radius(task: Task) -> Outcome:
    if not _build_graph(task)[1]["nodes"]:
        nothing = dict.fromkeys(("mean", "spearman_degree", "spearman_two_hop"))
        return task.stored.dataset, nothing | {"histogram": {}}
    artifact = radii(task)
    return artifact, artifact.summary


def _train(task: Task) -> Outcome:
    run, config = train(task), task.config
    names = {"task": config.task, "dataset": config.dataset.name, "model": config.model.name}
    names |= {"measure": config.measure}
    how = {key: run.manifest[key] for key in ("engine", "peak_memory_bytes")}
    return run, names | {"seed": config.seed} | task.facts() | run.summary | how


def _eval(task: Task) -> Outcome:
    run, details = _train(task)
    artifact = evaluate(task, run)
    return artifact, details | {"run": str(run.path)} | artifact.summary


STAGES: dict[str, Callable[[Task], Outcome]] = {
    "preprocess": _preprocess,
    "build-graph": _build_graph,
    "compute-radius": _compute_radius,
    "train": _train,
    "eval": _eval,
}
