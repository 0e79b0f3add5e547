"""The text graph's vectors, smoothed once, so that neither training nor prediction needs torch."""

import numpy as np

from gainer_cli.artifacts.store import Artifact, Draft
from gainer_cli.graphs.text_graph import TextGraph
from gainer_cli.radius.stored import Radii, Smoothed
from gainer_cli.tasks.task import Task


def smoothed_texts(task: Task, radii: Artifact) -> Artifact:
    config, graph = task.config, task.graph

    def build(draft: Draft) -> None:
        import torch

        from gainer_cli.radius.smoothing import smooth
        from gainer_cli.sparse.backend import Backend
        from gainer_cli.sparse.graph import Graph

        texts = TextGraph.open(graph)
        links = Graph(texts.adjacency, Backend(config.engine, config.device))
        x = torch.from_numpy(texts.features).to(config.device)
        radius = torch.from_numpy(Radii.read(radii).values).to(config.device)
        Smoothed(smooth(links, x, radius, "mean").cpu().numpy().astype(np.float16)).write(draft)

    inputs = {"graph": graph, "radii": radii}
    return task.artifact("compute-radius", "smoothed", build, inputs=inputs)
