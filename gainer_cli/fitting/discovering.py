"""`discover` finds classes among unlabelled texts, and names them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from gainer_cli.datasets.copies import plain
from gainer_cli.datasets.dataset import UNLABELLED, Dataset
from gainer_cli.datasets.spellings import spelling
from gainer_cli.errors import InputError
from gainer_cli.fitting.config import FitConfig
from gainer_cli.limits import MAX_CLASSES
from gainer_cli.llm.client import Chat
from gainer_cli.llm.prompts import for_a_name, name_in
from gainer_cli.models.parts import Parts
from gainer_cli.progress import note, track
from gainer_cli.recipes.clustering import clusters_of, means_of
from gainer_cli.runtime.classifier import ROWS_AT_ONCE
from gainer_cli.runtime.ngrams import Ngrams
from gainer_cli.runtime.products import unit_rows
from gainer_cli.runtime.rows import Rows
from gainer_cli.runtime.text_scorer import shortened
from gainer_cli.saved.baseline import UNFAMILIAR_SHARE, WITH_FAMILIARITY
from gainer_cli.saved.model import SavedModel
from gainer_cli.stages.train import model_parts
from gainer_cli.text.keywords import distinctive_words

# A larger sample finds the same classes. The other texts join the class whose mean is nearest.
MOST_CLUSTERED, FEWEST_TEXTS = 20_000, 10
TYPICAL_TEXTS, WORDS_IN_A_NAME = 5, 3


@dataclass(frozen=True)
class FoundClass:
    name: str
    description: str
    size: int
    typical: list[str]


@dataclass(frozen=True)
class Discovery:
    """`classes` fall in size. `of_rows` names each row's, unless the row was not looked at."""

    classes: list[FoundClass]
    of_rows: list[str]

    def table(self) -> dict[str, list[object]]:
        return {
            "name": [each.name for each in self.classes],
            "description": [each.description for each in self.classes],
            "size": [each.size for each in self.classes],
            "example": [each.typical[0] for each in self.classes],
        }


def discover(
    dataset: Dataset, config: FitConfig, count: int | None, saved: SavedModel | None = None
) -> Discovery:
    """With a `saved` model, look only at the texts that it finds unfamiliar."""
    if config.run.model.graph != "text" or dataset.texts is None or dataset.features is not None:
        raise InputError("Classes are found in the graph of texts. Give texts, and no other model.")
    chat = Chat(config.workspace) if config.workspace.llm else None
    wanted = _unfamiliar(saved, dataset) if saved else ~Rows(dataset.texts).empty
    texts = [dataset.texts[row] for row in np.flatnonzero(wanted).tolist()]
    distinct = min(len(set(map(plain, texts))), MAX_CLASSES)
    if distinct < max(FEWEST_TEXTS, count or 0):
        raise InputError(
            f"There are {distinct:,} distinct {'unfamiliar ' * bool(saved)}texts, "
            f"too few for {count or 'several'} classes. Give more texts, or a smaller -k."
        )
    own = Dataset(np.full(len(texts), UNLABELLED), [], texts, source=dataset.source)
    clusters, nearness = _clustered(own, config.suited_to(own), count)
    members = np.split(np.lexsort((-nearness, clusters)), np.bincount(clusters).cumsum()[:-1])
    typical = [_distinct([texts[row] for row in each[:200].tolist()]) for each in members]
    words = distinctive_words(texts, clusters)
    named = [(" ".join(each[:WORDS_IN_A_NAME]), ", ".join(each)) for each in words]
    if chat:
        written = map(name_in, chat.ask(list(map(for_a_name, words, typical))))
        named = [new if new[0] else old for new, old in zip(written, named, strict=True)]
    names = _unique([name for name, _ in named], saved.classes if saved else ())
    of_rows = np.full(len(wanted), "", object)
    of_rows[wanted] = np.array(names, object)[clusters]
    found = zip(names, (about for _, about in named), map(len, members), typical, strict=True)
    classes = sorted((FoundClass(*each) for each in found), key=lambda each: -each.size)
    return Discovery(classes, of_rows.tolist())


def _clustered(
    dataset: Dataset, config: FitConfig, count: int | None
) -> tuple[np.ndarray, np.ndarray]:
    """Return each text's cluster, and its cosine to that cluster's mean."""
    from gainer_cli.models.plus.graph_of_texts import GraphOfTexts

    most = min(config.run.graph.max_texts or MOST_CLUSTERED, MOST_CLUSTERED)
    run = replace(config.run, graph=replace(config.run.graph, max_texts=most))
    with replace(config, run=run).task_on(dataset) as task:
        graph, items = GraphOfTexts(Parts(model_parts(task))), task.all_items
        config.announce("Clustering the texts")
        sampled = clusters_of(graph.own, graph.walk, graph.found.rows, count, run.seed)
        means, parts = unit_rows(means_of(graph.own, sampled)), []
        viewer = graph.viewer(Ngrams.of(items.tokens.take(graph.rows[:1]), False, False), None)
        for start in range(0, len(items), ROWS_AT_ONCE):
            part = items.take(np.arange(start, min(start + ROWS_AT_ONCE, len(items))))
            cosines, nodes = (
                viewer.own(part.tokens, part.encodings) @ means.T,
                graph.nodes_of(part.rows),
            )
            clusters = np.where(nodes >= 0, sampled[nodes], cosines.argmax(axis=1))
            parts.append((clusters, cosines[np.arange(len(part)), clusters]))
    clusters, nearness = map(np.concatenate, zip(*parts, strict=True))
    return clusters, nearness


def _unfamiliar(saved: SavedModel, dataset: Dataset) -> np.ndarray:
    saved.require_texts_or_nodes()
    if saved.on_nodes:
        raise InputError(f"{saved.name} classifies a graph's nodes. Name a model of texts.")
    rows, other, flags = (
        Rows(dataset.texts or [], list((dataset.cells or {}).values())),
        saved.answering.other,
        [],
    )
    for start in track(range(0, len(rows), ROWS_AT_ONCE), "Finding unfamiliar texts"):
        answers = saved.predictor.answer(rows[start : start + ROWS_AT_ONCE], WITH_FAMILIARITY)
        strange = np.asarray(answers.familiarity) < UNFAMILIAR_SHARE
        flags.append(
            (strange | (answers.given == other.index if other else False)) & ~answers.empty
        )
    wanted = np.concatenate(flags)
    note(
        f"{wanted.sum():,} of {len(rows):,} texts are unfamiliar to the model. About "
        f"{UNFAMILIAR_SHARE:.0%} of those in its own classes are expected to be."
    )
    return wanted


def _distinct(texts: list[str]) -> list[str]:
    return list(map(shortened, {plain(text): text for text in texts}.values()))[:TYPICAL_TEXTS]


def _unique(names: list[str], taken: Sequence[str]) -> list[str]:
    """Number the names that repeat, or that are empty, as `fit` would take them for one class."""
    used, unique = set(map(spelling, taken)), []
    for name in names:
        candidate, number = name or "other texts", 1
        while spelling(candidate) in used:
            number += 1
            candidate = f"{name or 'other texts'} {number}"
        used.add(spelling(candidate))
        unique.append(candidate)
    return unique
