"""The artifacts of gainer-plus's text graph, on an encoder's vectors or on LSA's."""

import re

import numpy as np

from gainer_cli.artifacts.store import Artifact, Draft, Summary
from gainer_cli.graphs.adjacency import size_of
from gainer_cli.graphs.text_graph import TextGraph
from gainer_cli.tasks.task import Parts, Task
from gainer_cli.text.lsa import LSA
from gainer_cli.text.tokenizer import Tokenizer
from gainer_cli.text.tokens import Tokens


def text_graph_parts(task: Task) -> Parts:
    """Validation and test texts never enter the graph."""
    neighbours, encoded = task.config.graph.neighbours, task.needs.encodings
    lsa = {} if encoded else {"lsa": _lsa(task)}

    def build(draft: Draft) -> Summary:
        items = task.all_items.take(_graph_rows(task))
        vectors = LSA.read(lsa["lsa"])(items.tokens) if items.encodings is None else items.encodings
        graph = TextGraph.of(vectors, neighbours)
        draft.put_fields(graph)
        draft.put("rows", items.rows)
        draft.put("texts", items.texts)
        return size_of(graph.adjacency)

    inputs = task.item_parts() | lsa | {"split": task.split}
    settings = {"neighbours": neighbours}
    graph = task.artifact("build-graph", task.named("text-graph"), build, settings, inputs)
    return {"graph": graph, "class_names": _class_names(task, lsa)} | lsa


def _graph_rows(task: Task) -> np.ndarray:
    return np.sort(np.append(task.rows.train, task.rows.unlabelled))


def _lsa(task: Task) -> Artifact:
    def build(draft: Draft) -> None:
        LSA.of(task.all_items.tokens.take(_graph_rows(task))).write(draft)

    inputs = {"tokens": task.tokens, "split": task.split}
    return task.artifact("build-graph", task.named("lsa"), build, inputs=inputs)


def _class_names(task: Task, lsa: Parts) -> Artifact:
    """A vector for each class's name. A name without letters, such as 7, says nothing."""

    def build(draft: Draft) -> None:
        names = [" ".join(re.findall(r"[^\W\d_]+", name)) for name in task.dataset.get("classes")]
        if lsa:
            tokens = Tokens.of(map(task.tokenizer.get_fields(Tokenizer), names))
            vectors = LSA.read(lsa["lsa"])(tokens)
        else:
            vectors = task.loaded_encoder.encode(names)
        named = np.array([len(name) > 1 for name in names])[:, None] & vectors.any(1, keepdims=True)
        mean = (vectors * named).sum(axis=0) / max(named.sum(), 1)
        draft.put("vectors", ((vectors - mean) * named).astype(np.float32))

    inputs = (lsa or {"encoder": task.encoder}) | {"dataset": task.dataset}
    return task.artifact("build-graph", task.named("class-names"), build, inputs=inputs)
