"""TAPE's features for any graph with texts: a language model's ranked classes and explanations."""

from dataclasses import replace

import numpy as np

from gainer_cli.artifacts.store import Artifact, Draft, Summary
from gainer_cli.datasets.dataset import Dataset
from gainer_cli.errors import InputError
from gainer_cli.llm.client import Chat
from gainer_cli.llm.prompts import RANKS, for_a_ranking, ranking_in
from gainer_cli.progress import warn
from gainer_cli.tasks.builder import Builder
from gainer_cli.tasks.stored_data import StoredData

SOURCES = {"predictions", "explanations"}


def with_answers(data: StoredData) -> Artifact:
    """Return the data set with the answers of --llm, if the run's features call for them."""
    workspace, plain = data.workspace, data.dataset
    if workspace.llm is None or SOURCES.isdisjoint(data.config.features.sources):
        return plain

    def build(draft: Draft) -> Summary:
        dataset, texts = Dataset.read(plain), data.texts()
        rows = [row for row, text in enumerate(texts) if text.strip()]
        replies = Chat(workspace).ask(
            [for_a_ranking(texts[row], dataset.described_classes) for row in rows]
        )
        predictions, explanations = np.full((len(texts), RANKS), -1), [""] * len(texts)
        for row, reply in zip(rows, replies, strict=True):
            ranked, explanations[row] = ranking_in(reply, dataset.classes)
            predictions[row, : len(ranked)] = ranked
        if (lacking := int((predictions[rows, 0] < 0).sum())) == len(rows):
            raise InputError("The language model ranked no node's classes. Try a larger model.")
        if lacking:
            warn(f"The language model ranked no class for {lacking:,} node(s).")
        answered = replace(dataset, predictions=predictions, explanations=explanations)
        answered.write(draft)
        return answered.statistics()

    builder = Builder(data.config, workspace, data.store, data.own)
    settings, name = {"model": workspace.llm.model}, data.named("answers")
    return builder.artifact("preprocess", name, build, settings, {"dataset": plain})
