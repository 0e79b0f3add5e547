"""The artifacts of the document-word graph, for the InducT models and for TextGCN."""

from dataclasses import replace

import numpy as np
from scipy import sparse

from gainer_cli.artifacts.store import Artifact, Draft, Summary
from gainer_cli.graphs.adjacency import size_of
from gainer_cli.graphs.document_word_graph import DocumentWordGraph
from gainer_cli.graphs.stored import Links, NodeFeatures
from gainer_cli.graphs.topic_nodes import with_topics
from gainer_cli.graphs.word_graph import word_features
from gainer_cli.models.parts import Parts
from gainer_cli.tasks.builder import Artifacts
from gainer_cli.tasks.task import Task
from gainer_cli.tasks.word_vectors import vectors_for
from gainer_cli.text.biterms import BitermTopics
from gainer_cli.text.vectors import WordList, WordVectors

PROJECTION_SIZE = 64


def inductive_parts(task: Task) -> Artifacts:
    """The training texts come first, then the unlabelled ones. No other text is in the graph."""
    graph = _graph(task, {"tokens": task.text.tokens, "split": task.stored.split})
    return {"graph": graph} | (
        {"word_features": _pretrained(task, graph)} if task.needs.vectors else {}
    )


def transductive_parts(task: Task) -> Artifacts:
    """Every row's text is a node, and every node is one-hot."""
    graph = _graph(task, {"tokens": task.text.tokens})
    if task.config.graph.topics:
        graph = _with_topics(task, graph)

    def build(draft: Draft) -> None:
        nodes = graph.summary["nodes"]
        NodeFeatures(sparse.eye_array(nodes, dtype=np.float32, format="csr")).write(draft)

    one_hot = task.artifact("build-graph", "one-hot", build, inputs={"graph": graph})
    return {"graph": graph, "features_one_hot": one_hot}


def node_features(parts: Parts) -> np.ndarray:
    """For the radius. A fixed random projection stands in for one-hot words, and keeps their
    distances without a matrix of words × words."""
    texts = parts.graph(DocumentWordGraph).text_features
    if (words := parts.word_features()) is None:
        shape = (texts.shape[1], PROJECTION_SIZE)
        words = np.random.default_rng(0).standard_normal(shape, dtype=np.float32)
    return np.vstack([texts @ words, words])


def _graph(task: Task, inputs: Artifacts) -> Artifact:
    settings = task.config.graph
    used = {key: getattr(settings, key) for key in ("min_count", "window", "word_edges")}

    def build(draft: Draft) -> Summary:
        tokens = task.all_items.tokens
        if "split" in inputs:
            tokens = tokens.take(np.append(task.rows.train, task.rows.unlabelled))
        graph = DocumentWordGraph.of(tokens, **used)
        graph.write(draft)
        return size_of(graph.adjacency) | {"words": len(graph.words)}

    return task.artifact("build-graph", task.named("document-word-graph"), build, used, inputs)


def _with_topics(task: Task, plain: Artifact) -> Artifact:
    """All seeds share the topics, as they share the rest of the graph."""
    count = task.config.graph.topics

    def build(draft: Draft) -> Summary:
        graph = DocumentWordGraph.read(plain)
        tokens = task.all_items.tokens.within(graph.vocabulary)
        adjacency = with_topics(graph.adjacency, tokens, BitermTopics.of(tokens, count, seed=0))
        replace(graph, adjacency=adjacency).write(draft)
        return plain.summary | size_of(adjacency)

    inputs = {"graph": plain, "tokens": task.text.tokens}
    return task.artifact("build-graph", task.named("topic-graph"), build, {"topics": count}, inputs)


def _pretrained(task: Task, graph: Artifact) -> Artifact:
    def pmi() -> sparse.csr_array:
        words = graph.summary["words"]
        return Links.read(graph).adjacency[-words:, -words:]

    vectors = vectors_for(task, graph, pmi)

    def build(draft: Draft) -> None:
        table = WordVectors([vectors]).look_up(WordList.read(graph).words)
        NodeFeatures(word_features(table, table.mean(axis=0))).write(draft)

    inputs = {"graph": graph, "vectors": vectors}
    return task.artifact("build-graph", task.named("word-features"), build, inputs=inputs)
