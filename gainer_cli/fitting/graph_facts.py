"""Measures the user's graph: its size, and whether its edges helped."""

from dataclasses import dataclass, replace

import numpy as np

from gainer_cli.config.schema import ModelConfig, Needs
from gainer_cli.fitting.assessment import Assessment
from gainer_cli.graphs.stored import Links
from gainer_cli.pipeline import folds_of
from gainer_cli.progress import track
from gainer_cli.stages.evaluate import Evaluation, evaluate
from gainer_cli.stages.train import train
from gainer_cli.tasks.task import Task
from gainer_cli.training.score_types import Overall
from gainer_cli.training.targets import target_of

FEATURES_ALONE = ModelConfig(
    "features-alone", "", "plus.nodes:FeaturesAlone", "node", Needs(), True, True
)


@dataclass(frozen=True)
class GraphFacts:
    """`gain` is over the features alone, in accuracy or micro F1, on the assessment's nodes."""

    nodes: int
    edges: int
    isolated: int
    features_alone: Overall | None
    gain: float | None


def graph_facts(task: Task, assessment: Assessment | None) -> GraphFacts | None:
    if task.config.task != "tag":
        return None
    adjacency = Links.read(task.graph).adjacency
    linked = np.diff(adjacency.indptr) > 0
    linked[adjacency.indices] = True
    alone = gain = None
    if assessment and "structure" not in task.facts()["sources"]:
        alone = _features_alone(task, assessment)
        with_edges, without = (s.get("micro_f1", s["accuracy"]) for s in (assessment.scores, alone))
        gain = with_edges - without
    return GraphFacts(len(linked), task.graph.summary["edges"], int((~linked).sum()), alone, gain)


def _features_alone(task: Task, assessment: Assessment) -> Overall:
    config, scored = replace(task.config, model=FEATURES_ALONE, split=assessment.split), []
    for fold in track(folds_of(config), "Assessing the features alone"):
        alone = task.with_config(fold)
        scored.append(Evaluation.open(evaluate(alone, train(alone))))
    labels = np.concatenate([each.labels for each in scored])
    return target_of(labels).scores(labels, np.concatenate([each.predicted for each in scored]))
