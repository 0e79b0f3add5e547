"""The word-vector artifacts: one for each source that `vectors=` names, and their join."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from scipy import sparse

from gainer_cli.artifacts.store import Artifact, Draft
from gainer_cli.config.catalog import options
from gainer_cli.config.own_hydra import read_option
from gainer_cli.config.schema import EncoderConfig, RunConfig, SourceFile, VectorsConfig
from gainer_cli.config.workspace import Workspace
from gainer_cli.datasets.download import fingerprint, locate
from gainer_cli.errors import MissingDataError
from gainer_cli.tasks.builder import Artifacts
from gainer_cli.tasks.stored_text import StoredText
from gainer_cli.tasks.task import Task
from gainer_cli.text import spacy_model
from gainer_cli.text.vector_file import read_vectors
from gainer_cli.text.vectors import SOURCE, Join, VectorTable, WordList, WordVectors, svd_vectors

Pmi = Callable[[], sparse.csr_array]
ENCODERS = ("encoder", "e5")


def vector_tables(task: Task, corpus: Artifact, pmi: Pmi) -> Artifacts:
    """What `WordVectors.read` takes: vectors for the `words` of `corpus`, and for any others."""
    names = task.config.vectors.sources
    tables = {name: _table(task, name, corpus, pmi) for name in names}
    more = {
        name: encoded_words(task, task.text.tokens, name, skip=tables[name])
        for name in names
        if name in ENCODERS
    }
    # A saved model carries one encoder for new words, and that is the run's own if it is a source.
    encoder = {"encoder": _text_of(task, min(more, key=ENCODERS.index)).encoder} if more else {}
    if len(names) == 1:
        return (
            {"vectors": tables[names[0]]}
            | ({"more_vectors": more[names[0]]} if more else {})
            | encoder
        )
    sources = {SOURCE + name: table for name, table in tables.items()}
    vectors = _joined(task, corpus, tables)
    of_texts = _joined_for_the_texts(task, vectors, tables, more)
    return encoder | sources | {"vectors": vectors, "more_vectors": of_texts}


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
    if name in ENCODERS:
        return encoded_words(task, source, name)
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
    task: Task, joined: Artifact, tables: Artifacts, more: Artifacts
) -> Artifact:
    def build(draft: Draft) -> None:
        sources = [
            WordVectors([table, more[name]] if name in more else [table])
            for name, table in tables.items()
        ]
        centres = VectorTable.open(joined).centres or {}
        join, done = Join(sources, list(centres.values())), set(_words(joined))
        words = [word for word in _words(task.text.tokens) if word not in done and join.has(word)]
        VectorTable(words, join.look_up(words)).write(draft)

    inputs = (
        tables
        | {"joined": joined, "words": task.text.tokens}
        | {f"more_{name}": table for name, table in more.items()}
    )
    return task.artifact("build-graph", "joined-vectors", build, inputs=inputs)


def _spacy_vectors(task: Task) -> Artifact:
    model = task.config.vectors.spacy_model

    def build(draft: Draft) -> None:
        VectorTable(*spacy_model.read_spacy_vectors(model)).write(draft)

    settings = {"model": Path(model).name, "revision": spacy_model.revision(model)}
    return task.artifact("build-graph", "spacy-vectors", build, settings)


def _text_of(task: Task, name: str) -> StoredText:
    if name == "encoder":
        return task.text
    return task.with_config(replace(task.config, encoder=e5_of(task.config, task.workspace))).text


def e5_of(config: RunConfig, workspace: Workspace) -> EncoderConfig:
    return encoder_named(config.vectors.e5, config.encoder, workspace)


def encoder_named(name: str, beside: EncoderConfig, workspace: Workspace) -> EncoderConfig:
    """Return the settings of a file of conf/encoder/, or of any name that `encoder=` takes."""
    folder = workspace.config_dir
    named = read_option("encoder", name, folder) if name in options("encoder", folder) else {}
    return EncoderConfig(named.get("name", name), named.get("revision"), precision=beside.precision)


def encoded_words(
    task: Task, source: Artifact, name: str = "encoder", skip: Artifact | None = None
) -> Artifact:
    text = _text_of(task, name)

    def build(draft: Draft) -> None:
        done = set(_words(skip) if skip else ())
        words = [word for word in _words(source) if word not in done]
        VectorTable(words, text.loaded_encoder.encode(words)).write(draft)

    inputs = {"words": source, "encoder": text.encoder} | ({"skip": skip} if skip else {})
    return task.artifact("build-graph", "encoder-vectors", build, inputs=inputs)


def _file_vectors(task: Task) -> Artifact:
    config, workspace = task.config.vectors, task.workspace
    file = vector_file(config, workspace)
    member = config.member if file == config.archive else ""

    def build(draft: Draft) -> None:
        path = locate(file, workspace)
        assert path, "the file is not optional"
        VectorTable(*read_vectors(path, member)).write(draft)

    settings = {"file": fingerprint(file, workspace), "member": member}
    return task.artifact("build-graph", "file-vectors", build, settings)


def vector_file(config: VectorsConfig, workspace: Workspace) -> SourceFile:
    path = workspace.vectors_file
    if path is None and config.archive:
        return config.archive
    if path is None or not path.is_file():
        problem = f"There is no file {path}." if path else "vectors=glove needs a file."
        raise MissingDataError(f"{problem} Name a GloVe or word2vec text file with --vectors.")
    return SourceFile(path=str(path.absolute()))


def _words(source: Artifact) -> list[str]:
    return WordList.read(source).words
