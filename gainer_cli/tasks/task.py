"""What all tasks prepare alike. Each artifact is a property, built or found on first use.

Heavy libraries are imported inside the builders, so that a cached stage answers quickly.
"""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping
from dataclasses import asdict
from functools import cached_property
from typing import Any

import numpy as np
from scipy import sparse

from gainer_cli.artifacts.code import code_of
from gainer_cli.artifacts.store import Artifact, Draft, Store, Summary
from gainer_cli.config.machine import resolved_engine, resolved_precision
from gainer_cli.config.schema import RunConfig
from gainer_cli.config.workspace import Workspace
from gainer_cli.datasets.dataset import Dataset
from gainer_cli.datasets.loading import identify, load, reader_module
from gainer_cli.datasets.splits import Split, make_split
from gainer_cli.datasets.stop_words import read_stop_words
from gainer_cli.errors import InputError
from gainer_cli.models.base import Items
from gainer_cli.progress import track
from gainer_cli.runtime.bundle import Bundle
from gainer_cli.runtime.tokenizer import Tokenizer
from gainer_cli.runtime.tokens import Tokens
from gainer_cli.tasks.encodings import encodings_builder
from gainer_cli.text.encoder import Encoder, pinned

Parts = dict[str, Artifact]

SAME_FOR_EVERY_TASK = (__name__, encodings_builder.__module__, "gainer_cli.tasks.runtime_encodings")
BACKEND = "gainer_cli.sparse.backend"


class Task(ABC):
    def __init__(self, config: RunConfig, workspace: Workspace, store: Store) -> None:
        self.config, self.workspace, self.store = config, workspace, store
        self.needs = config.model.needs

    @abstractmethod
    def graph_parts(self) -> Parts:
        """The result of build-graph. Under "graph", if there is one, is the `adjacency`."""

    @abstractmethod
    def radius_features(self) -> np.ndarray | sparse.csr_array:
        """The node features that the radius is measured on."""

    def radius_inputs(self) -> Parts:
        """The artifacts that hold the graph and `radius_features`."""
        return {"graph": self.graph_parts()["graph"]}

    def item_parts(self) -> Parts:
        """What preprocess makes of every row."""
        parts = {"dataset": self.dataset}
        if self.needs.tokens:
            parts["tokens"] = self.tokens
        if self.needs.encodings:
            parts["encodings"] = self.encodings
        return parts

    def text_tools(self) -> Parts:
        """What `new_items` needs, to treat a new text as preprocess treated the rows."""
        tools = {"tokenizer": self.tokenizer} if self.needs.tokens else {}
        if self.needs.encoder or self.needs.encodings:
            tools["encoder"] = self.encoder
        return tools

    def model_settings(self) -> dict[str, Any]:
        """For the run's key. The model may read each that is named like a key of the config."""
        return {}

    def facts(self) -> dict[str, Any]:
        """What a result should say about its inputs, besides the data set's name."""
        return {}

    def further_scores(self, rows: np.ndarray, chances: np.ndarray) -> dict[str, float]:
        """The task's own measures of the test rows' probabilities."""
        return {}

    @cached_property
    def all_items(self) -> Items:
        parts = self.item_parts()
        return Items(
            np.arange(self.dataset.summary["rows"]),
            self.dataset.get("texts") or [],
            parts["tokens"].get_fields(Tokens) if "tokens" in parts else None,
            parts["encodings"].get("encodings") if "encodings" in parts else None,
            parts["patterns"].get("patterns") if "patterns" in parts else None,
        )

    @classmethod
    def new_items(
        cls, config: RunConfig, tools: Mapping[str, Bundle]
    ) -> Callable[[list[str]], Items]:
        """The function that turns new texts into a saved model's input."""
        tokenize = tools["tokenizer"].get_fields(Tokenizer) if "tokenizer" in tools else None
        needs_encodings = config.model.needs.encodings
        encoder = Encoder.read(tools["encoder"], config.device) if needs_encodings else None
        return lambda texts: Items(
            np.full(len(texts), -1),
            texts,
            Tokens.of(map(tokenize, texts)) if tokenize else None,
            encoder.encode(texts) if encoder else None,
        )

    def artifact(
        self,
        stage: str,
        name: str,
        build: Callable[[Draft], Summary | None],
        settings: Mapping[str, Any] | None = None,
        inputs: Mapping[str, Artifact] | None = None,
        modules: Iterable[str] = (),
    ) -> Artifact:
        """The key covers the module of `build`, the task's, and all that they import.

        `modules` adds those that `build` imports by name.
        """
        own = [] if build.__module__ in SAME_FOR_EVERY_TASK else [type(self).__module__]
        code = code_of([build.__module__, *own, *modules])
        device = self.config.device
        engine = resolved_engine(self.config.engine, device)
        backend = {"engine": engine, "device": device} if BACKEND in code.modules else {}
        return self.store.get(
            stage,
            re.sub(r"[^\w-]", "_", name),
            build,
            code=code,
            settings={**(settings or {}), **backend},
            inputs=inputs or {},
            engine=engine,
        )

    def named(self, what: str) -> str:
        return f"{self.config.dataset.name}-{what}"

    @cached_property
    def dataset(self) -> Artifact:
        def build(draft: Draft) -> Summary:
            dataset = load(self.config.dataset, self.workspace)
            draft.put_fields(dataset)
            return dataset.statistics()

        identity = identify(self.config.dataset, self.workspace)
        reader = [reader_module(self.config.dataset)]
        return self.artifact("preprocess", self.named("data"), build, identity, modules=reader)

    @cached_property
    def split(self) -> Artifact:
        config = self.config

        def build(draft: Draft) -> Summary:
            split = make_split(self.dataset.get_fields(Dataset), config.split, config.seed)
            draft.put_fields(split)
            return {name: len(rows) for name, rows in vars(split).items()}

        settings = {"split": config.split, "seed": config.seed}
        inputs = {"dataset": self.dataset}
        return self.artifact("preprocess", self.named("split"), build, settings, inputs)

    @cached_property
    def rows(self) -> Split:
        return self.split.get_fields(Split)

    @cached_property
    def tokenizer(self) -> Artifact:
        text = self.config.text

        def build(draft: Draft) -> None:
            stop = read_stop_words(text.stop_list, self.workspace) if text.stop_words else []
            draft.put_fields(Tokenizer(text.cleaning, stop))

        return self.artifact("preprocess", "tokenizer", build, {"text": text})

    @cached_property
    def tokens(self) -> Artifact:
        def build(draft: Draft) -> Summary:
            tokenize = self.tokenizer.get_fields(Tokenizer)
            tokens = Tokens.of(map(tokenize, track(self.texts(), "Tokenising")))
            if not tokens.words:
                raise InputError("The texts hold no words. Check the text column and the cleaning.")
            draft.put_fields(tokens)
            return {"words": len(tokens.words), "mean_tokens": float(tokens.lengths.mean())}

        inputs = {"dataset": self.dataset, "tokenizer": self.tokenizer}
        return self.artifact("preprocess", self.named("tokens"), build, inputs=inputs)

    @cached_property
    def encoder(self) -> Artifact:
        """Names the encoder with its revision and precision, which so key all that it encodes."""
        config = pinned(self.config.encoder)
        precision = resolved_precision(config.precision, self.config.device)

        def build(draft: Draft) -> None:
            draft.put("config", asdict(config))
            draft.put("precision", precision)

        settings = asdict(config) | {"resolved_precision": precision}
        return self.artifact("preprocess", "encoder", build, settings)

    @cached_property
    def loaded_encoder(self) -> Encoder:
        return Encoder.read(self.encoder, self.config.device)

    @cached_property
    def encodings(self) -> Artifact:
        return self.encoded("texts")

    def encoded(self, field: str) -> Artifact:
        """Keyed by the texts' content alone, so data sets with the same texts share it."""
        build = encodings_builder(lambda: self.loaded_encoder, lambda: self.texts(field))
        content = self.dataset.manifest["files"].get(f"{field}.json")
        inputs = {"encoder": self.encoder}
        return self.artifact("preprocess", "encodings", build, {"texts": content}, inputs)

    def texts(self, field: str = "texts") -> list[str]:
        if field not in self.dataset.summary["has"]:
            raise InputError(
                f"Data set '{self.config.dataset.name}' has no {field}, which these settings "
                "need. Choose other features, or another data set."
            )
        return self.dataset.get(field)
