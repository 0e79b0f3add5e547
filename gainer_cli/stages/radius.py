"""compute-radius. The distances are an artifact of their own, so another τ is only a look-up."""

import numpy as np

from gainer_cli.artifacts.store import Artifact, Draft, Summary
from gainer_cli.errors import InputError
from gainer_cli.graphs.stored import GraphRows, Links
from gainer_cli.progress import warn
from gainer_cli.radius.stored import Distances, DistanceScale, LabelledNodes, Radii
from gainer_cli.tasks.task import Task

GRAPHS_WITH_LABELS = ("node", "text")


def radii(task: Task) -> Artifact:
    config = task.config
    if config.radius.guided:
        return _guided_radii(task)
    fixed = config.radius.name == "fixed"
    inputs = {"connectivity": connectivity_of(task)}
    if not fixed:
        inputs["distances"] = _distances(task)

    def build(draft: Draft) -> Summary:
        from gainer_cli.radius.distances import first_within
        from gainer_cli.radius.statistics import Connectivity, is_crowded, summarise

        connectivity = Connectivity.read(inputs["connectivity"])
        advice, scale = {}, None
        if fixed:
            radius = np.full(len(connectivity.degree), config.radius.hops)
        else:
            distances = Distances.read(inputs["distances"]).distances
            radius = first_within(distances, config.tau)
            scale = DistanceScale.read(inputs["distances"])
            if is_crowded(radius) and len(radius) > 1:
                advice = {"warning": _crowding_advice(distances, config.tau)}
                warn(advice["warning"])
        Radii(radius, scale).write(draft)
        return summarise(radius, connectivity) | advice

    settings = {"hops": config.radius.hops} if fixed else {"tau": config.tau}
    return task.artifact("compute-radius", "radii", build, settings, inputs)


def _guided_radii(task: Task) -> Artifact:
    config = task.config
    if config.model.graph not in GRAPHS_WITH_LABELS:
        raise InputError(
            f"radius={config.radius.name} needs task=tag, or the graph of texts, where the "
            "nodes are the rows to classify. Use radius=stationary."
        )
    inputs = task.radius_inputs() | {"dataset": task.stored.dataset, "split": task.stored.split}
    inputs["connectivity"] = connectivity_of(task)

    def build(draft: Draft) -> Summary:
        from gainer_cli.radius.guided import GuidedRules
        from gainer_cli.radius.statistics import Connectivity, summarise
        from gainer_cli.sparse.backend import Backend
        from gainer_cli.sparse.graph import Graph

        graph = Graph(Links.read(task.graph).adjacency, Backend(config.engine, config.device))
        nodes = train = task.rows.train
        if config.model.graph == "text":
            train, nodes, _ = np.intersect1d(GraphRows.open(task.graph).rows, train, True, True)
        known = LabelledNodes(nodes, task.dataset.labels[train])
        guide = GuidedRules(graph, task.radius_features(), known, config.max_radius)
        radius = guide.radii(config.radius, config.tau)
        Radii(radius, known).write(draft)
        return summarise(radius, Connectivity.read(inputs["connectivity"]))

    settings = {"rule": config.radius, "tau": config.tau, "hops": config.max_radius}
    return task.artifact("compute-radius", "radii", build, settings, inputs)


def connectivity_of(task: Task) -> Artifact:
    graph = task.graph

    def build(draft: Draft) -> None:
        from gainer_cli.radius.statistics import Connectivity

        Connectivity.of(Links.read(graph).adjacency).write(draft)

    return task.artifact("compute-radius", "connectivity", build, inputs={"graph": graph})


def _distances(task: Task) -> Artifact:
    config, inputs = task.config, task.radius_inputs()

    def build(draft: Draft) -> None:
        from gainer_cli.radius.distances import measure, rule_of
        from gainer_cli.sparse.backend import Backend
        from gainer_cli.sparse.graph import Graph

        graph = Graph(Links.read(task.graph).adjacency, Backend(config.engine, config.device))
        rule = rule_of(config.radius)
        distances, scale = measure(graph, task.radius_features(), rule, config.max_radius)
        Distances(distances).write(draft)
        scale.write(draft)

    settings = {"rule": config.radius.name, "hops": config.max_radius, "engine": config.engine}
    return task.artifact("compute-radius", "distances", build, settings, inputs)


def _crowding_advice(distances: np.ndarray, tau: float) -> str:
    from gainer_cli.radius.distances import first_within
    from gainer_cli.radius.statistics import is_crowded

    problem = f"At tau={tau}, over 95% of the nodes share one radius."
    for hop in (2, 0):
        better = float(f"{np.median(distances[min(hop, len(distances) - 1)]):.2g}")
        if better > 0 and not is_crowded(first_within(distances, better)):
            return f"{problem} Try tau={better}."
    return f"{problem} The nodes are too alike for any tau to spread them."
