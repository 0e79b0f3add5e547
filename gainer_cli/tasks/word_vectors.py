"""The word-vector artifacts, for `vectors=encoder`, `glove`, `spacy`, `svd` and their joins."""

from collections.abc import Callable
from pathlib import Path

from scipy import sparse

from gainer_cli.artifacts.hashing import hash_path
from gainer_cli.artifacts.store import Artifact, Draft
from gainer_cli.errors import MissingDataError
from gainer_cli.tasks.builder import Artifacts
from gainer_cli.tasks.task import Task
from gainer_cli.text import spacy_model
from gainer_cli.text.vector_file import read_vectors
from gainer_cli.text.vectors import SOURCE, Join, VectorTable, WordList, WordVectors, svd_vectors

Pmi = Callable[[], sparse.csr_array]


def vector_tables(task: Task, corpus: Artifact, pmi: Pmi) -> Artifacts:
    """What `WordVectors.read` takes: vectors for the `words` of `corpus`, and for any others."""
    names = task.config.vectors.sources
    tables = {name: _table(task, name, corpus, pmi) for name in names}
    encoded = {}
    if "encoder" in names:
        more = encoded_words(task, task.text.tokens, skip=tables["encoder"])
        encoded = {"more_vectors": more, "encoder": task.text.encoder}
    if len(names) == 1:
        return {"vectors": tables[names[0]]} | encoded
    sources = {SOURCE + name: table for name, table in tables.items()}
    vectors = _joined(task, corpus, tables)
    more = _joined_for_the_texts(task, vectors, tables, encoded.get("more_vectors"))
    return encoded | sources | {"vectors": vectors, "more_vectors": more}


def vectors_for(task: Task, graph: Artifact, pmi: Pmi) -> Artifact:
    """A table that covers the `words` of a graph of the texts as far as it can."""
    # An encoder's vectors do not depend on the split, so all seeds share those of all the words.
    tables = {
        name: _table(task, name, graph if name == "svd" else task.text.tokens, pmi)
        for name in task.config.vectors.sources
    }
    return _joined(task, graph, tables) if len(tables) > 1 else tables[task.config.vectors.name]


def _table(task: Task, name: str, source: Artifact, pmi: Pmi) -> Artifact:
    config = task.config.vectors
    if name == "encoder":
        return encoded_words(task, source)
    if name == "glove":
        return _file_vectors(task)
    if name == "spacy":
        return _spacy_vectors(task)

    def build(draft: Draft) -> None:
        VectorTable(_words(source), svd_vectors(pmi(), config.size)).write(draft)

    settings = {"size": config.size, "window": task.config.graph.window}
    return task.artifact("build-graph", "svd-vectors", build, settings, {"of": source})


def _joined(task: Task, source: Artifact, tables: Artifacts) -> Artifact:
    def build(draft: Draft) -> None:
        words = _words(source)
        join = Join.centred_on([WordVectors([table]) for table in tables.values()], words)
        words = list(filter(join.has, words))
        centres = dict(zip(tables, join.centres, strict=True))
        VectorTable(words, join.look_up(words), centres).write(draft)

    settings, inputs = {"order": list(tables)}, tables | {"words": source}
    return task.artifact("build-graph", "joined-vectors", build, settings, inputs)


def _joined_for_the_texts(
    task: Task, joined: Artifact, tables: Artifacts, encoded: Artifact | None
) -> Artifact:
    def build(draft: Draft) -> None:
        sources = [
            WordVectors([table, encoded] if name == "encoder" and encoded else [table])
            for name, table in tables.items()
        ]
        centres = VectorTable.open(joined).centres or {}
        join, done = Join(sources, list(centres.values())), set(_words(joined))
        words = [word for word in _words(task.text.tokens) if word not in done and join.has(word)]
        VectorTable(words, join.look_up(words)).write(draft)

    inputs = (
        tables
        | {"joined": joined, "words": task.text.tokens}
        | ({"more": encoded} if encoded else {})
    )
    return task.artifact("build-graph", "joined-vectors", build, inputs=inputs)


def _spacy_vectors(task: Task) -> Artifact:
    model = task.config.vectors.spacy_model

    def build(draft: Draft) -> None:
        VectorTable(*spacy_model.read_spacy_vectors(model)).write(draft)

    settings = {"model": Path(model).name, "revision": spacy_model.revision(model)}
    return task.artifact("build-graph", "spacy-vectors", build, settings)


def encoded_words(task: Task, source: Artifact, skip: Artifact | None = None) -> Artifact:
    def build(draft: Draft) -> None:
        done = set(_words(skip) if skip else ())
        words = [word for word in _words(source) if word not in done]
        VectorTable(words, task.text.loaded_encoder.encode(words)).write(draft)

    inputs = {"words": source, "encoder": task.text.encoder} | ({"skip": skip} if skip else {})
    return task.artifact("build-graph", "encoder-vectors", build, inputs=inputs)


def _file_vectors(task: Task) -> Artifact:
    path = task.workspace.vectors_file
    if path is None or not path.is_file():
        problem = f"There is no file {path}." if path else "vectors=glove needs a file."
        raise MissingDataError(f"{problem} Name a GloVe or word2vec text file with --vectors.")

    def build(draft: Draft) -> None:
        VectorTable(*read_vectors(path)).write(draft)

    return task.artifact("build-graph", "file-vectors", build, {"file": hash_path(path)})


def _words(source: Artifact) -> list[str]:
    return WordList.read(source).words
