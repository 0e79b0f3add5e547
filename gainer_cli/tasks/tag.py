"""Classification of the nodes of a text-attributed graph (GAINER §5.2, Appendix B)."""

from functools import cached_property
from typing import Any

import numpy as np
from scipy import sparse

from gainer_cli.artifacts.store import Draft, Summary
from gainer_cli.errors import InputError
from gainer_cli.graphs.adjacency import Edges, size_of
from gainer_cli.graphs.stored import Links, NodeFeatures
from gainer_cli.models.parts import FEATURES
from gainer_cli.tasks.builder import Artifacts
from gainer_cli.tasks.tag_answers import with_answers
from gainer_cli.tasks.tag_links import EdgeReading
from gainer_cli.tasks.tag_sources import chosen_sources, source_artifact, tools_of
from gainer_cli.tasks.task import Task


class AttributedGraphTask(Task):
    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        if self.workspace.llm:
            self.stored.dataset = with_answers(self.stored)

    @cached_property
    def sources(self) -> list[str]:
        return chosen_sources(self)

    @cached_property
    def _parts(self) -> Artifacts:
        def build(draft: Draft) -> Summary:
            dataset = self.stored.open()
            if dataset.edges is None:
                raise InputError("task=tag needs a graph. Name its edges with --edges and --id.")
            edges = Edges(dataset.edges, dataset.edge_weights)
            reading = EdgeReading.of(edges, bool(dataset.directed), dataset.weight_column)
            adjacency = reading(edges, self.stored.size)
            Links(adjacency).write(draft)
            reading.write(draft)
            return size_of(adjacency) | ({"edges": adjacency.nnz} if reading.directed else {})

        inputs = {"dataset": self.stored.dataset}
        graph = self.artifact("build-graph", self.named("graph"), build, inputs=inputs)
        features = {FEATURES + name: source_artifact(self, name, graph) for name in self.sources}
        return {"graph": graph} | features

    def graph_parts(self) -> Artifacts:
        return self._parts

    def radius_inputs(self) -> Artifacts:
        return {"graph": self.graph, "features": self._parts[FEATURES + self.sources[0]]}

    def radius_features(self) -> np.ndarray | sparse.csr_array:
        return NodeFeatures.read(self.radius_inputs()["features"]).features

    def text_tools(self) -> Artifacts:
        return super().text_tools() | tools_of(self, self.sources)

    def model_settings(self) -> dict[str, object]:
        """The networks are saved in the order of their sources."""
        return {"sources": self.sources}

    def facts(self) -> Summary:
        return {"sources": self.sources}
