"""What the stages ask of a task, and the answers that all tasks share."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
from scipy import sparse

from gainer_cli.artifacts.store import Artifact, Store, Summary
from gainer_cli.config.schema import RunConfig
from gainer_cli.config.workspace import Workspace
from gainer_cli.datasets.dataset import Dataset
from gainer_cli.datasets.splits import Split
from gainer_cli.models.base import Items
from gainer_cli.runtime.tokens import Tokens
from gainer_cli.tasks.builder import Artifacts, Builder
from gainer_cli.tasks.stored_data import StoredData
from gainer_cli.tasks.stored_text import StoredText
from gainer_cli.text.encodings import Encodings

if TYPE_CHECKING:
    from gainer_cli.models.parts import Parts


class Task(Builder, ABC):
    """`stored` and `text` hold artifacts. `dataset`, `rows` and `all_items` are their contents."""

    def __init__(
        self,
        config: RunConfig,
        workspace: Workspace,
        store: Store,
        own: Artifact | None,
        recipe: Callable[["Task"], Artifacts],
    ) -> None:
        """`recipe` builds what a model needs beyond its graph, such as a teacher's answers."""
        super().__init__(config, workspace, store, own)
        self.needs, self.recipe = config.model.needs, recipe
        self.stored = StoredData(config, workspace, store, own)
        self.text = StoredText(self.stored)

    def with_config(self, config: RunConfig) -> "Task":
        """Return the same task on the same data, with other settings."""
        return type(self)(config, self.workspace, self.store, self.own, self.recipe)

    @abstractmethod
    def graph_parts(self) -> Artifacts:
        """The result of build-graph. Under "graph", if there is one, is the `adjacency`."""

    @abstractmethod
    def radius_features(self) -> np.ndarray | sparse.csr_array:
        """The node features that the radius is measured on."""

    def radius_inputs(self) -> Artifacts:
        """The artifacts that hold the graph and `radius_features`."""
        return {"graph": self.graph}

    def item_parts(self) -> Artifacts:
        """What preprocess makes of every row."""
        parts = {"dataset": self.stored.dataset}
        if self.needs.tokens:
            parts["tokens"] = self.text.tokens
        if self.needs.encodings:
            parts["encodings"] = self.encodings
        return parts

    def text_tools(self) -> Artifacts:
        """What `new_items` needs, to treat a new text as preprocess treated the rows."""
        tools = {"tokenizer": self.text.tokenizer} if self.needs.tokens else {}
        if self.needs.encoder or self.needs.encodings:
            tools["encoder"] = self.text.encoder
        return tools

    def model_settings(self) -> dict[str, object]:
        """For the run's key. The model may read each that is named like a key of the config."""
        return {}

    def facts(self) -> Summary:
        """What a result should say about its inputs, besides the data set's name."""
        return {}

    def further_scores(self, rows: np.ndarray, probabilities: np.ndarray) -> dict[str, float]:
        """The task's own measures of the test rows' probabilities."""
        return {}

    @property
    def graph(self) -> Artifact:
        return self.graph_parts()["graph"]

    @cached_property
    def encodings(self) -> Artifact:
        return self.text.encoded()

    @cached_property
    def dataset(self) -> Dataset:
        """Each field is read when it is first used."""
        return self.stored.open()

    @cached_property
    def rows(self) -> Split:
        return Split.read(self.stored.split)

    def texts(self, field: str = "texts") -> list[str]:
        return self.stored.texts(field)

    @cached_property
    def all_items(self) -> Items:
        return Items(
            np.arange(self.stored.size),
            self.dataset.texts or [],
            Tokens.read(self.text.tokens) if self.needs.tokens else None,
            Encodings.open(self.encodings).encodings if "encodings" in self.item_parts() else None,
        )

    @classmethod
    def new_items(cls, config: RunConfig, tools: "Parts") -> Callable[[list[str]], Items]:
        """The function that turns new texts into a saved model's input."""
        tokenize = tools.tokenizer() if "tokenizer" in tools else None
        encoder = tools.encoder(config.device) if config.model.needs.encodings else None
        return lambda texts: Items(
            np.full(len(texts), -1),
            texts,
            Tokens.of(map(tokenize, texts)) if tokenize else None,
            encoder.encode(texts) if encoder else None,
        )
