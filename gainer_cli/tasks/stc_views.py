"""The artifacts of SHINE's three graphs, which cover every row's text."""

from pathlib import Path

from gainer_cli.artifacts.store import Artifact, Draft, Summary
from gainer_cli.errors import InputError
from gainer_cli.graphs.adjacency import size_of
from gainer_cli.graphs.views import View
from gainer_cli.tasks.task import Parts, Task
from gainer_cli.tasks.word_vectors import vectors_for
from gainer_cli.text import spacy_model
from gainer_cli.text.annotation import annotate
from gainer_cli.text.vectors import WordVectors, at_unit_length, centre_of, centred


def view_parts(task: Task) -> Parts:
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
        draft.put_fields(view)
        return size_of(view.adjacency)

    used = {key: getattr(settings, key) for key in ("min_count", "window", "word_edges")}
    inputs = {"tokens": task.tokens}
    return task.artifact("build-graph", task.named("word-view"), build, used, inputs)


def _word_features(task: Task, words: Artifact) -> Artifact:
    vectors = vectors_for(task, words, lambda: words.get("adjacency"))

    def build(draft: Draft) -> None:
        table = at_unit_length(WordVectors([vectors]).look_up(words.get("words")))
        draft.put("features", centred(table, centre_of(table)))

    inputs = {"words": words, "vectors": vectors}
    return task.artifact("build-graph", task.named("word-features"), build, inputs=inputs)


def _annotated(task: Task, tagger: str) -> Artifact:
    """Holds a folder for each view: `tags`, and `entities` if they are asked for and found."""
    graph = task.config.graph

    def build(draft: Draft) -> Summary:
        found = annotate(spacy_model.load(tagger), task.texts(), graph.entities)
        views = {"tags": View.of_sequences(found.tags, graph.window, word_edges=0)}
        if found.entities.words:
            views["entities"] = View.of_entities(found.entities, found.vectors, graph.neighbours)
        for name, view in views.items():
            draft.child(name).put_fields(view)
        draft.put("views", list(views))
        return {name: len(view.words) for name, view in views.items()}

    settings = {
        "tagger": [Path(tagger).name, spacy_model.revision(tagger)],
        **{key: getattr(graph, key) for key in ("window", "entities", "neighbours")},
    }
    inputs = {"dataset": task.dataset}
    return task.artifact("build-graph", task.named("annotated-views"), build, settings, inputs)
