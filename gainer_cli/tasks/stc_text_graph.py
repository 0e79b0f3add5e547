"""The artifacts of the graph of texts, on an encoder's vectors or on LSA's.

They are keyed by the texts and not by the labels, so labelling more rows builds none of them anew.
"""

import hashlib

import numpy as np

from gainer_cli.artifacts.store import Artifact, Draft, Summary
from gainer_cli.datasets.meanings import meanings
from gainer_cli.datasets.other_columns import OtherColumns, described
from gainer_cli.graphs.adjacency import size_of
from gainer_cli.graphs.sampling import sampled_rows
from gainer_cli.graphs.stored import GraphRows
from gainer_cli.graphs.text_graph import TextGraph
from gainer_cli.progress import note
from gainer_cli.runtime.columns import Column
from gainer_cli.runtime.lsa import LSA
from gainer_cli.runtime.products import unit_rows
from gainer_cli.runtime.tokenizer import Tokenizer
from gainer_cli.runtime.tokens import Tokens
from gainer_cli.tasks import runtime_encodings
from gainer_cli.tasks.builder import Artifacts
from gainer_cli.tasks.task import Task
from gainer_cli.text.encodings import Encodings
from gainer_cli.text.kept import KeptEncoders
from gainer_cli.text.lsa_fitting import fit_lsa
from gainer_cli.text.stored import ClassNames

IN_A_SENTENCE = "This is about {}."


def embedded(task: Task) -> bool:
    """Whether the rows are the user's own embeddings, which then take an encoder's place."""
    return task.config.model.graph == "text" and task.stored.has("features")


def given_vectors(task: Task) -> Artifact:
    def build(draft: Draft) -> None:
        Encodings(unit_rows(np.asarray(task.stored.open().features))).write(draft)

    content = {"vectors": task.stored.checksum("features.npy")}
    return task.artifact("preprocess", task.named("embeddings"), build, content)


def text_graph_parts(task: Task) -> Artifacts:
    """Validation and test texts never enter the graph."""
    train, unlabelled, most = task.rows.train, task.rows.unlabelled, task.config.graph.max_texts
    rows = np.sort(np.append(train, unlabelled))
    if left_out := most and max(len(rows) - most, 0):
        rows = sampled_rows(train, task.dataset.strata[train], unlabelled, most)
    content = _texts(task) | {"rows": hashlib.sha256(rows.data).hexdigest()}
    lsa = {} if task.needs.encodings or embedded(task) else {"lsa": _lsa(task, rows, content)}
    neighbours = task.config.graph.neighbours

    def build(draft: Draft) -> Summary:
        if left_out:
            total = len(rows) + left_out
            note(f"The graph holds {len(rows):,} of {total:,} texts; graph.max_texts sets that.")
        items = task.all_items.take(rows)
        if items.encodings is None:
            graph = TextGraph.of(LSA.read(lsa["lsa"])(items.tokens), neighbours)
        else:
            widths = KeptEncoders.of(task.text_tools()).widths or [items.encodings.shape[1]]
            graph = TextGraph.of_encodings(items.encodings, widths, neighbours)
        graph.write(draft)
        GraphRows(rows, items.texts, left_out or None).write(draft)
        return size_of(graph.adjacency)

    inputs = (lsa | {"tokens": task.text.tokens}) if lsa else {"encodings": task.encodings}
    settings = content | {"neighbours": neighbours, "left_out": left_out}
    graph = task.artifact("build-graph", task.named("text-graph"), build, settings, inputs)
    columns = {"columns": _columns(task, rows)} if task.stored.has("cells") else {}
    return {"graph": graph, "class_names": _class_names(task, lsa)} | lsa | columns


def _columns(task: Task, rows: np.ndarray) -> Artifact:
    """Hold every row's cells. The graph's rows alone give a column's knots or categories."""

    def build(draft: Draft) -> None:
        cells = task.dataset.cells or {}
        columns = [described(Column(**k), cells[k["name"]], rows) for k in task.dataset.kinds or ()]
        OtherColumns(columns, list(cells.values())).write(draft)

    inputs = {"dataset": task.stored.dataset, "split": task.stored.split}
    return task.artifact("build-graph", task.named("columns"), build, inputs=inputs)


def _texts(task: Task) -> dict[str, object]:
    return {"texts": task.stored.checksum("texts.json")}


def _lsa(task: Task, rows: np.ndarray, content: dict[str, object]) -> Artifact:
    def build(draft: Draft) -> None:
        fit_lsa(task.all_items.tokens.take(rows)).write(draft)

    return task.artifact(
        "build-graph", task.named("lsa"), build, content, {"tokens": task.text.tokens}
    )


def _class_names(task: Task, lsa: Artifacts) -> Artifact:
    """An encoder also reads them inside a sentence, which is nearer to how the texts read."""
    texts, tools, other = meanings(task.dataset), task.text_tools(), task.dataset.other
    given = {"encodings": task.encodings} if embedded(task) else {}

    def build(draft: Draft) -> None:
        if given:
            vectors = np.zeros((len(texts), Encodings.open(task.encodings).encodings.shape[1]))
        elif lsa:
            tokens = Tokens.of(map(Tokenizer.read(task.text.tokenizer), texts))
            vectors = LSA.read(lsa["lsa"])(tokens)
        else:
            both = [*texts, *map(IN_A_SENTENCE.format, texts)]
            encoded = [
                runtime_encodings.encode(each.export, task.config.device, both)[:, each.places[0]]
                for each in KeptEncoders.of(tools)
            ]
            vectors = np.add(*np.split(np.hstack(encoded, dtype=np.float32), 2))
        informative = np.array(list(map(bool, texts)), bool)
        ClassNames(texts, unit_rows(vectors) * informative[:, None], other).write(draft)

    name, settings = task.named("class-names"), {"texts": texts, "other": other}
    return task.artifact("build-graph", name, build, settings, tools | lsa | given)
