"""Short-text classification (GAINER §5.1, InducT-GAT). Each model declares the graph it runs on."""

from functools import cached_property

import numpy as np

from gainer_cli.artifacts.store import Artifact
from gainer_cli.graphs.stored import NodeFeatures
from gainer_cli.models.parts import Parts
from gainer_cli.tasks.builder import Artifacts
from gainer_cli.tasks.stc_document_graph import inductive_parts, node_features, transductive_parts
from gainer_cli.tasks.stc_representation import chosen_layers, encoder_parts, text_vectors
from gainer_cli.tasks.stc_text_graph import embedded, given_vectors, text_graph_parts
from gainer_cli.tasks.stc_views import view_parts
from gainer_cli.tasks.stc_word_graph import vector_parts, word_graph_parts
from gainer_cli.tasks.task import Task

GRAPHS = {
    "word": word_graph_parts,
    "document-word": inductive_parts,
    "text": text_graph_parts,
    "corpus": transductive_parts,
    "views": view_parts,
}


class ShortTextTask(Task):
    @cached_property
    def _parts(self) -> Artifacts:
        if self.config.model.graph == "none":
            return vector_parts(self) if self.needs.vectors else {}
        return GRAPHS[self.config.model.graph](self)

    def graph_parts(self) -> Artifacts:
        return self._parts

    @cached_property
    def layers(self) -> Artifact:
        return chosen_layers(self)

    def keeping(self, layers: Artifact) -> "ShortTextTask":
        """Return the same task with that choice among its encoders' layers."""
        other = ShortTextTask(self.config, self.workspace, self.store, self.own, self.recipe)
        other.stored, other.text, other.layers = self.stored, self.text, layers
        return other

    @cached_property
    def _exported(self) -> Artifacts:
        """The text graph's model learns from the very encoders that it will predict with."""
        wanted = self.config.model.graph == "text" and self.needs.encodings
        return encoder_parts(self, self.layers) if wanted else {}

    def text_tools(self) -> Artifacts:
        return super().text_tools() | self._exported

    def item_parts(self) -> Artifacts:
        return super().item_parts() | ({"encodings": self.encodings} if embedded(self) else {})

    @cached_property
    def encodings(self) -> Artifact:
        if embedded(self):
            return given_vectors(self)
        if self._exported:
            return text_vectors(self, self._exported)
        return self.text.encoded()

    def radius_inputs(self) -> Artifacts:
        return {
            name: part for name, part in self._parts.items() if name in ("graph", "word_features")
        }

    def radius_features(self) -> np.ndarray:
        features = NodeFeatures.read(self.graph).features
        return node_features(Parts(self._parts)) if features is None else features

    def model_settings(self) -> dict[str, object]:
        return {"text_head": self.config.text_head} if self.config.model.graph == "word" else {}
