"""The word-vector artifacts, for `vectors=encoder`, `glove` and `svd`."""

from collections.abc import Callable

import numpy as np
from scipy import sparse

from gainer_cli.artifacts.hashing import hash_path
from gainer_cli.artifacts.store import Artifact, Draft
from gainer_cli.errors import MissingDataError
from gainer_cli.tasks.task import Task
from gainer_cli.text.vector_file import read_vectors
from gainer_cli.text.vectors import svd_vectors


def vectors_for(task: Task, source: Artifact, pmi: Callable[[], sparse.csr_array]) -> Artifact:
    """A table that covers the `words` of `source` as far as it can."""
    config = task.config.vectors
    if config.name == "encoder":
        return encoded_words(task, source)
    if config.name == "glove":
        return _file_vectors(task)

    def build(draft: Draft) -> None:
        _put(draft, source.get("words"), svd_vectors(pmi(), config.size))

    settings = {"size": config.size, "window": task.config.graph.window}
    return task.artifact("build-graph", "svd-vectors", build, settings, {"of": source})


def encoded_words(task: Task, source: Artifact, skip: Artifact | None = None) -> Artifact:
    def build(draft: Draft) -> None:
        done = set(skip.get("words") if skip else ())
        words = [word for word in source.get("words") if word not in done]
        _put(draft, words, task.loaded_encoder.encode(words))

    inputs = {"words": source, "encoder": task.encoder} | ({"skip": skip} if skip else {})
    return task.artifact("build-graph", "encoder-vectors", build, inputs=inputs)


def _file_vectors(task: Task) -> Artifact:
    path = task.workspace.vectors_file
    if path is None or not path.is_file():
        problem = f"There is no file {path}." if path else "vectors=glove needs a file."
        raise MissingDataError(f"{problem} Name a GloVe or word2vec text file with --vectors.")
    settings = {"file": hash_path(path)}
    return task.artifact(
        "build-graph", "file-vectors", lambda d: _put(d, *read_vectors(path)), settings
    )


def _put(draft: Draft, words: list[str], vectors: np.ndarray) -> None:
    draft.put("words", words)
    draft.put("vectors", vectors)
