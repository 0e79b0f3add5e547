"""The artifacts of SHINE's three graphs, which cover every row's text."""

from pathlib import Path

from gainer_cli.artifacts.store import Artifact, Draft, Summary
from gainer_cli.errors import InputError
from gainer_cli.graphs.adjacency import size_of
from gainer_cli.graphs.stored import Links, NodeFeatures
from gainer_cli.graphs.views import AnnotatedViews, View
from gainer_cli.tasks.builder import Artifacts
from gainer_cli.tasks.task import Task
from gainer_cli.tasks.word_vectors import vectors_for
from gainer_cli.text import spacy_model
from gainer_cli.text.annotation import annotate
from gainer_cli.text.vectors import WordList, WordVectors, at_unit_length, centre_of, centred


def view_parts(task: Task) -> Artifacts:
    words, tagger = _words(task), task.config.graph.tagger
    parts = {"graph": words, "word_features": _word_features(task, words)}
    return parts | {"annotated": _annotated(task, tagger)} if tagger else parts


def _words(task: Task) -> Artifact:
    settings = task.config.graph

    def build(draft: Draft) -> Summary:
        tokens = task.all_items.tokens
        vocabulary = tokens.vocabulary(settings.min_count)
        if not len(vocabulary):
            raise InputError(
                f"No word occurs {settings.min_count} time(s) in the texts. "
                "Check the text column, or set graph.min_count=1."
            )
        view = View.of_sequences(tokens.within(vocabulary), settings.window, settings.word_edges)
        view.write(draft)
        return size_of(view.adjacency)

    used = {key: getattr(settings, key) for key in ("min_count", "window", "word_edges")}
    inputs = {"tokens": task.text.tokens}
    return task.artifact("build-graph", task.named("word-view"), build, used, inputs)


def _word_features(task: Task, words: Artifact) -> Artifact:
    vectors = vectors_for(task, words, lambda: Links.read(words).adjacency)

    def build(draft: Draft) -> None:
        table = at_unit_length(WordVectors([vectors]).look_up(WordList.read(words).words))
        NodeFeatures(centred(table, centre_of(table))).write(draft)

    inputs = {"words": words, "vectors": vectors}
    return task.artifact("build-graph", task.named("word-features"), build, inputs=inputs)


def _annotated(task: Task, tagger: str) -> Artifact:
    graph = task.config.graph

    def build(draft: Draft) -> Summary:
        found = annotate(spacy_model.load(tagger), task.texts(), graph.entities)
        views = {"tags": View.of_sequences(found.tags, graph.window, word_edges=0)}
        if found.entities.words:
            views["entities"] = View.of_entities(found.entities, found.vectors, graph.neighbours)
        AnnotatedViews(views).write(draft)
        return {name: len(view.words) for name, view in views.items()}

    settings = {
        "tagger": [Path(tagger).name, spacy_model.revision(tagger)],
        **{key: getattr(graph, key) for key in ("window", "entities", "neighbours")},
    }
    inputs = {"dataset": task.stored.dataset}
    return task.artifact("build-graph", task.named("annotated-views"), build, settings, inputs)
