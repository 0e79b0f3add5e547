"""The artifacts of the word graph: its corpus, word vectors, and the graph itself."""

import numpy as np

from gainer_cli.artifacts.store import Artifact, Draft, Summary
from gainer_cli.config.schema import CorpusConfig, SourceFile
from gainer_cli.config.workspace import Workspace
from gainer_cli.datasets.download import fingerprint, locate
from gainer_cli.datasets.wikitext import paragraphs
from gainer_cli.graphs.adjacency import size_of
from gainer_cli.graphs.word_graph import WordGraph, frequent_words
from gainer_cli.progress import track
from gainer_cli.runtime.tokenizer import Tokenizer
from gainer_cli.runtime.tokens import Tokens
from gainer_cli.tasks.builder import Artifacts
from gainer_cli.tasks.task import Task
from gainer_cli.tasks.word_vectors import vector_tables
from gainer_cli.text.pmi import window_pmi
from gainer_cli.text.vectors import WordVectors


def word_graph_parts(task: Task) -> Artifacts:
    settings, corpus, parts = task.config.graph, _corpus(task), vector_parts(task)
    vectors = parts["vectors"]
    used = {key: getattr(settings, key) for key in ("window", "word_edges", "weighted")}

    def build(draft: Draft) -> Summary:
        graph = WordGraph.of(Tokens.read(corpus), WordVectors([vectors]), **used)
        graph.write(draft)
        return size_of(graph.adjacency)

    inputs = {"corpus": corpus, "vectors": vectors}
    name = f"{task.config.corpus.name}-word-graph"
    return {"graph": task.artifact("build-graph", name, build, used, inputs)} | parts


def vector_parts(task: Task) -> Artifacts:
    corpus, window = _corpus(task), task.config.graph.window
    return vector_tables(task, corpus, lambda: window_pmi(Tokens.read(corpus), window))


def corpus_files(corpus: CorpusConfig, workspace: Workspace) -> list[SourceFile]:
    """Return the user's own copy if it is there, or else what has to be downloaded."""
    has_file = corpus.file and fingerprint(corpus.file, workspace, corpus.how_to_get)
    return [corpus.file] if corpus.file and has_file else corpus.shards


def _corpus(task: Task) -> Artifact:
    corpus, workspace = task.config.corpus, task.workspace
    settings = {"min_count": corpus.min_count, "leads": corpus.lead_sections}

    files = corpus_files(corpus, workspace)

    def read_tokens() -> Tokens:
        if not files:
            return task.all_items.tokens.take(np.append(task.rows.train, task.rows.unlabelled))
        paths = [path for file in files if (path := locate(file, workspace, corpus.how_to_get))]
        texts = track(paragraphs(paths, corpus.lead_sections), "Tokenising the corpus")
        return Tokens.of(map(Tokenizer.read(task.text.tokenizer), texts))

    def build(draft: Draft) -> None:
        frequent_words(read_tokens(), corpus.min_count).write(draft)

    name = f"{corpus.name}-corpus"
    if not files:
        inputs = {"tokens": task.text.tokens, "split": task.stored.split}
        return task.artifact("build-graph", name, build, settings, inputs)
    file = {"files": [fingerprint(each, workspace, corpus.how_to_get) for each in files]}
    inputs = {"by": task.text.tokenizer}
    return task.artifact("build-graph", name, build, settings | file, inputs)
