"""Which sources of node features a run uses, and the artifact of each."""

import numpy as np

from gainer_cli.artifacts.store import Artifact, Draft
from gainer_cli.errors import InputError, MissingDataError
from gainer_cli.graphs.stored import Links, NodeFeatures
from gainer_cli.runtime.tokens import Tokens
from gainer_cli.tasks.builder import Artifacts
from gainer_cli.tasks.tag_encodings import FIELDS, encoded_source
from gainer_cli.tasks.tag_features import (
    Standardiser,
    Structure,
    WordWeights,
    ranked_one_hot,
    scaled_words,
)
from gainer_cli.tasks.task import Task


def chosen_sources(task: Task) -> list[str]:
    """In the order asked for. `bow` stands for whatever the table itself offers."""
    config, has = task.config.features, task.stored.has
    fields = {"predictions": "predictions"} | ({} if config.published_embeddings else FIELDS)
    absent = [name for name in config.sources if name in fields and not has(fields[name])]
    asked = [name for name in dict.fromkeys(config.sources) if name not in absent]
    if absent and not (config.if_present and asked):
        dataset = task.config.dataset
        raise MissingDataError(
            f"Data set '{dataset.name}' has no {fields[absent[0]]}, which the feature source "
            f"'{absent[0]}' needs. {dataset.how_to_get or 'Choose other features.'} "
            "For a graph with texts, --llm URL --llm-model NAME makes predictions and explanations."
        )
    plain = _plain_sources(task)
    if config.if_present and "text" in asked:
        plain = [name for name in plain if name != "bow"]
    sources = [each for name in asked for each in (plain if name == "bow" else [name])]
    if config.finetune and (config.published_embeddings or not set(sources) & set(FIELDS)):
        raise InputError("features.finetune=true needs texts to encode, as with features=text.")
    return sources or ["structure"]


def _plain_sources(task: Task) -> list[str]:
    words = _has_word_counts(task) or task.stored.has("texts")
    numbers = bool(task.stored.checksum("features.npy"))
    return [name for name, present in {"bow": words, "numbers": numbers}.items() if present]


def _has_word_counts(task: Task) -> bool:
    """A published bag of words is sparse, and a table's numeric columns are dense."""
    return bool(task.stored.checksum("features.npz"))


def tools_of(task: Task, sources: list[str]) -> Artifacts:
    """What a saved model needs to give a new node's text its features."""
    tools, config = {}, task.config.features
    if "bow" in sources and not _has_word_counts(task):
        tools["tokenizer"] = task.text.tokenizer
    if "text" in sources and not (config.finetune or config.published_embeddings):
        tools["encoder"] = task.text.encoder
    return tools


def source_artifact(task: Task, name: str, graph: Artifact) -> Artifact:
    if name in FIELDS:
        return encoded_source(task, name)
    if name == "structure":
        return _structure(task, graph)
    if name == "bow":
        return _published_words(task) if _has_word_counts(task) else _counted_words(task)
    return _from_dataset(task, name)


def _from_dataset(task: Task, name: str) -> Artifact:
    def build(draft: Draft) -> None:
        dataset = task.stored.open()
        if name == "predictions":
            features = ranked_one_hot(np.asarray(dataset.predictions), task.stored.classes)
        else:
            standardise = Standardiser.fit(numbers := np.asarray(dataset.features))
            standardise.write(draft)
            features = standardise(numbers)
        NodeFeatures(features).write(draft)

    inputs = {"dataset": task.stored.dataset}
    return task.artifact("preprocess", task.named(name), build, inputs=inputs)


def _published_words(task: Task) -> Artifact:
    dataset, config = task.stored.dataset, task.config.features

    def build(draft: Draft) -> None:
        NodeFeatures(scaled_words(task.stored.open().features, config)).write(draft)

    settings = {"power": config.power, "row_sum": config.row_sum}
    return task.artifact("preprocess", task.named("bow"), build, settings, {"dataset": dataset})


def _counted_words(task: Task) -> Artifact:
    config = task.config.features

    def build(draft: Draft) -> None:
        tokens = Tokens.read(task.text.tokens)
        weigh = WordWeights.fit(tokens, config.max_words)
        weigh.write(draft)
        NodeFeatures(scaled_words(weigh(tokens), config)).write(draft)

    settings = {"max_words": config.max_words, "power": config.power, "row_sum": config.row_sum}
    return task.artifact(
        "preprocess", task.named("bow"), build, settings, {"tokens": task.text.tokens}
    )


def _structure(task: Task, graph: Artifact) -> Artifact:
    def build(draft: Draft) -> None:
        describe = Structure.fit(adjacency := Links.read(graph).adjacency)
        describe.write(draft)
        NodeFeatures(describe(adjacency)).write(draft)

    return task.artifact("build-graph", task.named("structure"), build, inputs={"graph": graph})
