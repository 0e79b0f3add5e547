"""What `fit --edges` says of the graph: its size, and whether its edges helped."""

from dataclasses import replace
from typing import Any

import numpy as np

from gainer_cli.classifier.assessment import Assessment
from gainer_cli.config.schema import ModelConfig, Needs
from gainer_cli.graphs.stored import Links
from gainer_cli.progress import track
from gainer_cli.stages.evaluate import Evaluation, evaluate
from gainer_cli.stages.pipeline import folds_of, open_task
from gainer_cli.stages.train import train
from gainer_cli.tasks.task import Task
from gainer_cli.training.targets import target_of

FEATURES_ALONE = ModelConfig(
    "features-alone", "", "plus.nodes:FeaturesAlone", "node", Needs(), True, True
)


def graph_facts(task: Task, assessment: Assessment | None) -> dict[str, Any] | None:
    """`gain` is in accuracy, or with tags in micro F1, on the very nodes of the assessment."""
    if task.config.task != "tag":
        return None
    adjacency = Links.read(task.graph).adjacency
    linked = np.diff(adjacency.indptr) > 0
    linked[adjacency.indices] = True
    alone = gain = None
    if assessment and "structure" not in task.facts()["sources"]:
        alone = _features_alone(task, assessment)
        measure = "micro_f1" if "micro_f1" in alone else "accuracy"
        gain = assessment.scores[measure] - alone[measure]
    return {
        "nodes": len(linked),
        "edges": task.graph.summary["edges"],
        "isolated": int((~linked).sum()),
        "features_alone": alone,
        "gain": gain,
    }


def _features_alone(task: Task, assessment: Assessment) -> dict[str, Any]:
    config, scored = replace(task.config, model=FEATURES_ALONE, split=assessment.split), []
    for fold in track(folds_of(config), "Assessing the features alone"):
        alone = open_task(fold, task.workspace)
        scored.append(Evaluation.open(evaluate(alone, train(alone))))
    labels = np.concatenate([each.labels for each in scored])
    return target_of(labels).scores(labels, np.concatenate([each.predicted for each in scored]))
